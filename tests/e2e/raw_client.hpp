#pragma once

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "common/protocol/framing.hpp"
#include "common/protocol/limits.hpp"
#include "common/protocol/wire.hpp"

namespace tautline::testing {

/// A bare TCP connection to a server on loopback, for what the SDK would never do.
class RawClient {
public:
    explicit RawClient(std::uint16_t port) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
        const sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
        if (connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
            throw std::system_error(errno, std::generic_category(), "connect");
        }
    }

    RawClient(const RawClient&) = delete;
    RawClient& operator=(const RawClient&) = delete;

    /// With a reset and no farewell, as when a process dies.
    ~RawClient() {
        const linger at_once{.l_onoff = 1, .l_linger = 0};
        setsockopt(socket_, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
        close(socket_);
    }

    void send_bytes(std::string_view bytes) const { send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL); }

    void say_hello(std::uint32_t version = protocol_version, const std::string& host_token = "") const {
        v1::ClientMessage message;
        message.mutable_hello()->set_protocol_version(version);
        message.mutable_hello()->set_host_token(host_token);
        std::string stream;
        append_frame(stream, message.SerializeAsString());
        send_bytes(stream);
    }

    /// Empty once the server has hung up.
    [[nodiscard]] std::string read_some() const {
        std::array<char, 4096> buffer{};
        const ssize_t size = recv(socket_, buffer.data(), buffer.size(), 0);
        return {buffer.data(), size > 0 ? static_cast<std::size_t>(size) : 0};
    }

    [[nodiscard]] std::string read_all() const {
        std::string bytes;
        for (std::string more; !(more = read_some()).empty();) bytes += more;
        return bytes;
    }

    /// Reads until the server hangs up, and returns the reason that it gave.
    [[nodiscard]] v1::Close read_to_end() const {
        FrameReader frames(limits::max_server_message_bytes);
        frames.feed(read_all());
        v1::ServerMessage last;
        while (const auto message = frames.next()) (void)parse(*message, last);
        return last.close();
    }

private:
    int socket_;
};

}  // namespace tautline::testing
