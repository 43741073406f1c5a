#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "server/app/crews.hpp"
#include "server/app/outbox.hpp"
#include "server/app/pool.hpp"
#include "server/app/runner.hpp"

namespace tautline::app {

/// What runs a server's rooms, and what they speak through. Each outlives their turns.
struct Wiring {
    Services services;
    net::Listener& listener;
    Pool& pool;
    Crews& crews;
};

/// What a room begins with.
struct Opening {
    std::string name;
    Runner::Opener opener;
    std::shared_ptr<net::StoredPlayers> players = std::make_shared<net::StoredPlayers>();  ///< The opener may fill it.
    std::int64_t term = 0;                                                                 ///< As for the Journal.
    std::vector<room::Answer> first_answers;  ///< They leave once it is stored.
};

/// Ties a room's Runner to the pool, the network and the disk. Any thread may call any method.
class HostedRoom final : public Pool::Job {
public:
    /// Opens it to clients at once.
    [[nodiscard]] static std::shared_ptr<HostedRoom> open(Opening opening, const Wiring& wiring);

    /// The same for a room whose rules are known, and which takes its first turn only after `start`.
    [[nodiscard]] static std::shared_ptr<HostedRoom> open_unstarted(Opening opening, const Wiring& wiring,
                                                                    const v1::Rules& rules);
    static void start(const std::shared_ptr<HostedRoom>& room) { room->wiring_.pool.add(room); }

    [[nodiscard]] const std::shared_ptr<net::ServedRoom>& served() const { return served_; }

    /// Use `open`.
    HostedRoom(Opening& opening, const Wiring& wiring);

    struct FirstLook {
        std::string title;
        double snapshot_rate = 0;
    };

    /// Ready once it has its world, or has failed. Call it once.
    [[nodiscard]] std::future<FirstLook> first_look() { return first_look_.get_future(); }

    /// For when it next has its world between two ticks. False if it is closing.
    bool add_task(Inbox::Task task);

    /// Has it answer what it has taken, store what is due, and leave the pool.
    void stop();

    /// Likewise, and then calls `done`, after which it stores nothing. That happens after a moment even if its turn has
    /// not ended.
    void hand_over(std::function<void()> done);

    /// It leaves the pool as soon as it can, and stores nothing more.
    void abandon();

    /// As `hand_over`, but it is erased and its clients are dismissed.
    void close(room::Answer last_answer, std::function<void()> done);

private:
    Next run() noexcept override;
    void watch(bool must_yield) noexcept override;

    [[nodiscard]] static net::RoomHooks hooks_for(const std::shared_ptr<HostedRoom>& room);
    static void serve(const std::shared_ptr<HostedRoom>& room, const Opening& opening, v1::RoomInfo info);
    bool submit(room::Request request);
    void wake(bool is_urgent);
    void end(bool is_for_good, std::function<void()> then);
    void finish_closing(Time asked_by);

    const Wiring& wiring_;
    Runner runner_;
    std::shared_ptr<net::ServedRoom> served_;
    std::shared_ptr<net::StoredPlayers> players_;  ///< `served_` drops its own on another thread.
    std::shared_ptr<Outbox> outbox_;
    std::optional<Output> unsent_;  ///< Between turns, only if there was no memory to send it.
    std::promise<FirstLook> first_look_;
    bool has_first_look_ = false;
    std::atomic<bool> stirred_ = false;  ///< Something has come since its turn began.
    std::atomic<bool> runs_ = false;
    std::atomic<bool> is_crowded_ = false;

    std::mutex closing_mutex_;
    std::function<void()> finish_closing_;
    Time closing_since_;
};

}  // namespace tautline::app
