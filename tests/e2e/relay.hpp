#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace tautline::testing {

/// Stands between one client and a server on loopback, as a port mapping does, and can lose datagrams.
class Relay {
public:
    explicit Relay(std::uint16_t server_port, const std::string& server_address = "127.0.0.1");
    Relay(const Relay&) = delete;
    Relay& operator=(const Relay&) = delete;
    ~Relay();

    [[nodiscard]] std::string address() const;

    /// 1 blocks UDP, and 0 loses nothing.
    void lose_every(int nth_datagram);

    /// Breaks the present connection, and takes the next.
    void cut_tcp();

    [[nodiscard]] std::size_t longest_datagram() const;

private:
    struct Inside;
    std::unique_ptr<Inside> inside_;
};

}  // namespace tautline::testing
