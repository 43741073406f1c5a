#pragma once

#include <atomic>
#include <utility>

#include <tautline/client.hpp>

#include "client/sdk/src/bounded.hpp"
#include "client/sdk/src/socket_driver.hpp"

namespace tautline {

inline bool is_refusal(ErrorCode code) {
    return code == ErrorCode::version_mismatch || code == ErrorCode::server_full || code == ErrorCode::refused ||
           code == ErrorCode::wrong_password || code == ErrorCode::too_many_attempts ||
           code == ErrorCode::tls_required || code == ErrorCode::wrong_token || code == ErrorCode::unknown_room ||
           code == ErrorCode::kicked || code == ErrorCode::invalid || code == ErrorCode::locked ||
           code == ErrorCode::moved || code == ErrorCode::room_full || code == ErrorCode::wrong_code;
}

/// How long after its welcome a host waits for the world to begin to come. It may have joined to free a stuck room.
constexpr std::chrono::milliseconds host_patience{100};

struct Client::Inside {
    /// Keeps snapshots coming while it lives, even of a world that stands still.
    class RepeatWatcher {
    public:
        explicit RepeatWatcher(Inside& inside) : inside_(inside) { inside_.watch_repeats(1); }
        RepeatWatcher(const RepeatWatcher&) = delete;
        RepeatWatcher& operator=(const RepeatWatcher&) = delete;
        ~RepeatWatcher() {
            const std::scoped_lock lock(inside_.shared->mutex);
            --inside_.shared->session.repeat_watchers;
        }

    private:
        Inside& inside_;
    };

    Inside(const Address& address, const ClientOptions& options)
        : timeout(bounded(options.timeout)),
          shared(new SharedSession{ClientSession(address.text(), options)}),
          sockets(address, options, shared) {}

    Inside(const Inside&) = delete;
    Inside& operator=(const Inside&) = delete;
    // NOLINTNEXTLINE(bugprone-exception-escape): only for lack of memory, and the thread could then never be joined.
    ~Inside() { close(); }

    /// Reads the session under its lock. Take only handles here, and copy large things after.
    template <class Read>
    auto read(const Read& reader) const {
        const std::scoped_lock lock(shared->mutex);
        return reader(shared->session);
    }

    /// Waits until `reader` returns something true, or the deadline passes. Throws if the session ends first.
    template <class Read>
    auto wait(Time deadline, const Read& reader) const {
        const ClientSession& session = shared->session;
        std::unique_lock lock(shared->mutex);
        shared->changed.wait_until(lock, deadline, [&] { return reader(session) || session.status().ended; });
        auto result = reader(session);
        if (!result && session.status().ended) throw ConnectionError(*session.status().ended);
        return result;
    }

    template <class Submit>
    auto send(const Submit& submit) {
        auto future = read([&](ClientSession& session) { return submit(session.commands()); });
        sockets.wake();
        return future;
    }

    /// Sends a command whose effect may be drawn ahead.
    template <class Submit>
    std::future<Receipt> play(const Submit& submit) {
        const Commands::Ticketer ticketer = [this](const v1::Command& command) {
            return shared->session.guess_at(command, Clock::now());
        };
        return send([&](Commands& commands) { return submit(commands, ticketer); });
    }

    void note_drawing() {
        if (read([](ClientSession& session) { return session.note_drawing(Clock::now()); })) sockets.wake();
    }

    template <class Result>
    Result answer(std::future<Result> future) const {
        if (future.wait_for(timeout) != std::future_status::ready) throw timed_out("the server did not answer");
        return future.get();
    }

    /// Sends a command and waits for its answer.
    template <class Result = Receipt>
    Result ask(v1::Command command, Result (*convert)(Answer&&) = receipt_of) {
        return answer(send([&](Commands& commands) { return commands.send(std::move(command), convert); }));
    }

    template <class Item>
    [[nodiscard]] Item of_room(Item RoomReplica::* item) const {
        return read([item](const ClientSession& session) { return session.room().*item; });
    }

    [[nodiscard]] TimedOut timed_out(const std::string& what) const {
        const auto milliseconds = std::chrono::duration_cast<std::chrono::milliseconds>(timeout).count();
        return TimedOut(what + " within " + std::to_string(milliseconds) + " ms");
    }

    /// The newest snapshot, once there is one.
    [[nodiscard]] std::shared_ptr<const Snapshot> world() const {
        auto latest =
            wait(Clock::now() + timeout, [](const ClientSession& session) { return session.replica().latest(); });
        if (!latest) throw timed_out("the room did not show its world");
        return latest;
    }

    [[nodiscard]] Snapshot wait_until(const std::function<bool(const Snapshot&)>& condition) const;

    /// Asks for a repeat, and adds that many watchers.
    void watch_repeats(int watchers) {
        const bool asked = read([watchers](ClientSession& session) {
            session.repeat_watchers += watchers;
            return session.ask_for_repeat();
        });
        if (asked) sockets.wake();
    }

    void join(bool waits_for_world) {
        ClientSession& session = shared->session;
        const Time deadline = Clock::now() + timeout;
        std::unique_lock lock(shared->mutex);
        const auto reaches = [&](bool (ClientSession::*stage)() const, Time by) {
            return shared->changed.wait_until(lock, by, [&] { return (session.*stage)() || session.status().ended; });
        };
        if (reaches(&ClientSession::welcomed, deadline) && !session.status().ended) {
            const bool is_host = session.room().me.role == Role::host;
            if (!waits_for_world ||
                (is_host && !reaches(&ClientSession::world_has_begun, Clock::now() + host_patience))) {
                session.join_without_world();
            }
            reaches(&ClientSession::joined, deadline);
        }
        if (session.joined()) return;
        session.give_up_joining();
        const ConnectionError& error = *session.status().ended;
        if (is_refusal(error.code())) throw Refused(error.code(), error.what());
        throw ConnectionError(error);
    }

    void close() {
        read([](ClientSession& session) { session.end(ErrorCode::closed, "the client was closed"); });
        sockets.wake();
    }

    Duration timeout;
    std::atomic<bool> counts_snapshots = false;
    std::atomic<std::uint64_t> last_copies_id = 0;
    std::shared_ptr<SharedSession> shared;
    SocketDriver sockets;
};

}  // namespace tautline
