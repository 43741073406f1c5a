#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "server/app/gauge.hpp"
#include "server/app/inbox.hpp"
#include "server/app/outbox.hpp"
#include "server/app/tally.hpp"
#include "server/room/lock_step.hpp"
#include "server/room/pacer.hpp"

namespace tautline::app {

/// Runs one room on a thread of its own, so that the system shares the cores out and a slow room slows no other.
class Runner {
public:
    /// Opens the room to clients. `first_answers` leave once it is stored.
    Runner(const std::string& name, room::Room room, const Services& services,
           std::vector<room::Answer> first_answers = {});
    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;

    /// Answers the commands that it has taken, cutting any long step short, and records a checkpoint.
    ~Runner();

    /// Begins that without waiting, so that many rooms can stop at once.
    void stop() { inbox_->close(); }

    struct Likeness {
        v1::SavedWorld world;
        v1::RoomSettings settings;
    };

    /// Waits for the present tick to end.
    [[nodiscard]] Likeness copy();

    [[nodiscard]] const std::shared_ptr<net::ServedRoom>& served_room() const { return served_room_; }
    [[nodiscard]] double snapshot_rate() const { return snapshot_rate_; }

private:
    [[nodiscard]] std::shared_ptr<net::ServedRoom> make_served_room(const std::string& name);
    void run();
    void do_chores(const Inbox::Chores& chores);

    /// `later` are the requests that left the inbox with it, and follow it.
    void take(const room::Request& request, std::span<const room::Request> later);
    void log_warning();
    void add_answers(std::vector<room::Answer> answers);

    /// Keeps the clients and the manager served during a long step. False if that should end.
    bool between_ticks(const room::Request& step);

    /// Starts, stops or changes the pacer to suit the room's clock and who is there.
    void set_pace(Time now);

    // Each is true if a snapshot is due.
    [[nodiscard]] bool take_turn();
    [[nodiscard]] bool tick(Time now);

    /// When the next snapshot is due that the pacer will not call for.
    [[nodiscard]] Time next_heartbeat() const;
    [[nodiscard]] bool feed_lacks_edits() const { return edits_due_ != Time::max(); }
    [[nodiscard]] std::shared_ptr<const Snapshot> present_snapshot();
    void send(bool on_beat, Time now);

    Services services_;
    room::Room room_;
    room::LockStep lock_step_;
    double snapshot_rate_;
    std::shared_ptr<const Snapshot> published_;
    std::shared_ptr<Inbox> inbox_ = std::make_shared<Inbox>();
    std::shared_ptr<Gauge> gauge_ = std::make_shared<Gauge>();
    std::shared_ptr<net::ServedRoom> served_room_;
    std::shared_ptr<Outbox> outbox_;

    std::vector<room::Answer> answers_;
    std::size_t clients_ = 0;
    std::optional<room::Pacer> pacer_;  ///< Empty while the world stands still.
    double pace_ = 0;                   ///< Ticks a second of real time.
    bool feed_is_stale_ = false;        ///< A joiner could not wait for the next beat to put it right.
    Time edits_due_ = Time::max();      ///< When edits that wait for a snapshot get one at the latest.
    Duration last_cost_{};
    Duration expected_cost_{};  ///< The lesser of the last two, since the system may have held one up.
    Time last_beat_;
    Time next_progress_;
    Tally<Duration> dropped_time_;
    Tally<std::size_t> lost_bodies_;
    std::thread thread_;
};

}  // namespace tautline::app
