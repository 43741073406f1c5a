#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>

#include <tautline/network_thread.hpp>

#include "client/sdk/src/client_session.hpp"
#include "common/protocol/address.hpp"

namespace tautline {

/// A session that the network's thread and the user's threads both touch.
struct SharedSession {
    ClientSession session;
    std::mutex mutex;
    std::condition_variable changed;
};

/// Carries a session over a TCP and a UDP socket, runs its timer, and dials again when the session asks. The
/// sockets close when the session ends.
class SocketDriver {
public:
    /// Starts to connect, sharing the timeout among the host's addresses. Throws std::invalid_argument for bad options.
    SocketDriver(const Address& address, const ClientOptions& options, std::shared_ptr<SharedSession> shared);

    /// Call after changing the session from another thread.
    void wake();

private:
    struct Line;
    class Sockets;

    NetworkThread thread_;  // First, so that it outlives the sockets.
    std::shared_ptr<Line> line_;
};

}  // namespace tautline
