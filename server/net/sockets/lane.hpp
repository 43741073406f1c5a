#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <thread>
#include <unordered_map>
#include <vector>

#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>

#include "server/net/sockets/tcp_connection.hpp"
#include "server/net/sockets/udp_writer.hpp"

namespace tautline::net {

/// One of the network's threads, and the connections that it carries. It alone touches their sessions, and holds the
/// lobby's lock only while those speak with the lobby. So lanes read, encrypt and write side by side.
///
/// Any thread may call any method, but not `flush` or `receive` with that lock.
class Lane {
public:
    explicit Lane(std::mutex& lobby_mutex) : lobby_mutex_(lobby_mutex) {}
    Lane(const Lane&) = delete;
    Lane& operator=(const Lane&) = delete;
    ~Lane() { join(); }

    [[nodiscard]] asio::io_context& io() { return io_; }

    /// Throws ListenError, or std::system_error if there is no thread to be had.
    void start(const std::vector<int>& udp_sockets);

    /// For a line whose socket is one of its `io`. Of the hooks, `flush` is the lane's own.
    void hand_over(Line line, Session session, TcpConnection::Hooks hooks);
    [[nodiscard]] std::size_t load() const { return load_; }  ///< Connections.

    /// Sends what those sessions have: the `urgent` first, and the rest in turns between other work.
    void flush(std::vector<SessionId> urgent, std::vector<SessionId> rest);
    void flush_soon(SessionId id);

    void receive(std::vector<ArrivedDatagram> datagrams);

    /// Tells the clients that the server is stopping. The thread ends once they have gone.
    void stop();
    void join();

private:
    [[nodiscard]] TcpConnection* find(SessionId id) const;
    void give_turn(SessionId id) { give_turns({&id, 1}); }
    void give_turns(std::span<const SessionId> ids);
    void schedule_turns();
    void take_turns();

    /// Sends what the first few of those sessions have, and returns how many that was.
    std::size_t serve(std::span<const SessionId> ids);

    std::mutex& lobby_mutex_;
    asio::io_context io_{1};
    asio::executor_work_guard<asio::io_context::executor_type> work_{io_.get_executor()};
    std::optional<UdpWriter> udp_;
    std::unordered_map<SessionId, std::shared_ptr<TcpConnection>> connections_;
    std::atomic<std::size_t> load_ = 0;
    std::atomic<std::size_t> waiting_datagrams_ = 0;
    std::vector<SessionId> turns_;        ///< This round.
    std::vector<SessionId> later_turns_;  ///< The next round, which may name a session many times.
    std::size_t next_turn_ = 0;
    bool has_turns_scheduled_ = false;
    std::thread thread_;
};

}  // namespace tautline::net
