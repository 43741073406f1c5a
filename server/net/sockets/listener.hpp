#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <tautline/server_options.hpp>

#include "server/net/rooms/room_output.hpp"
#include "server/net/session/session.hpp"
#include "server/net/sockets/listen_error.hpp"

namespace tautline::net {

struct Line;

/// The server's sockets and sessions, on threads of their own. Any other thread may call any method, and none waits
/// for a socket.
class Listener {
public:
    /// Takes the ports. `options` needs a log. Throws ListenError, or std::invalid_argument for a bad option or file.
    explicit Listener(const ServerOptions& options);
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;

    /// Tells the clients that the server is stopping, and gives them up to a second to hang up.
    ~Listener();

    /// Begins to let clients in. Both are called on the network's threads, under the lobby's lock.
    void start(SubmitRequest submit_to_manager, OpenMatch open_match = {});

    /// Call before the start, or in a visit. `usher` then gets each new connection, and gives back those that are for
    /// this server.
    void screen_with(std::function<void(Line)> usher);
    void admit(Line line);

    /// Does that on a thread of the network, under the lobby's lock and after all that was given to this before.
    void visit(std::function<void(Lobby&, Stirred&)> work);

    /// For whoever holds its lock, and stirs no session.
    [[nodiscard]] const std::shared_ptr<Lobby>& lobby() const;

    // A room belongs to the lobby once it is open. To others it is only a handle.
    void open(std::shared_ptr<ServedRoom> room);
    void close(std::shared_ptr<ServedRoom> room, room::Answer last_answer);

    /// The snapshot replaces any that the network has not picked up yet.
    void publish(const std::shared_ptr<ServedRoom>& room, std::vector<room::Answer> answers, RoomUpdate update);

    /// An answer is kept for a player that is away, and dropped if that has gone for good.
    void deliver(room::Answer answer);

    void report_storage(const std::string& trouble);
    void serve_file(const std::string& name, WebFile file);

    [[nodiscard]] Metrics& metrics();
    [[nodiscard]] std::optional<std::uint16_t> web_port() const;
    [[nodiscard]] std::uint16_t port() const;
    [[nodiscard]] bool loopback_only() const;
    [[nodiscard]] std::size_t client_count() const;  ///< Those that were welcomed and have not gone.

private:
    class Inside;
    std::unique_ptr<Inside> inside_;
};

}  // namespace tautline::net
