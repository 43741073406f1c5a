#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "server/group/errands.hpp"

namespace tautline::group {

/// Takes each new connection, and reads as far as its hello. It then gives it to this server's sessions, sends it to
/// the server that has its room, or passes its bytes on to that one.
class Usher {
public:
    Usher(Context& context, Peers& peers, Finder& finder, Errands& errands)
        : context_(context), peers_(peers), finder_(finder), errands_(errands) {}

    /// For any thread.
    void receive(net::Line line);

private:
    class Handshake;
    class Relay;

    Task<> usher(net::Line line);

    /// Returns the link to pass the client on by. If that is null, `referral` says what its session here must know.
    Task<std::shared_ptr<PeerLink>> direct(const v1::Hello& hello, bool has_secrets, net::Referral& referral);
    Task<> pass_on(std::shared_ptr<Channel> client, std::shared_ptr<PeerLink> link,
                   const asio::ip::tcp::endpoint& from);

    /// Leaves all that it has read to be read again. Empty if the first message is no hello.
    [[nodiscard]] Task<std::optional<v1::Hello>> read_hello(Channel& client) const;

    Context& context_;
    Peers& peers_;
    Finder& finder_;
    Errands& errands_;
    std::size_t relays_ = 0;
};

}  // namespace tautline::group
