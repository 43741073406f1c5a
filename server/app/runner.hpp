#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/app/gauge.hpp"
#include "server/app/inbox.hpp"
#include "server/app/services.hpp"
#include "server/app/snapshot_timer.hpp"
#include "server/app/tally.hpp"
#include "server/app/ticker.hpp"
#include "server/app/work_in_hand.hpp"
#include "server/room/copies/copy_sets.hpp"
#include "server/room/lock_step.hpp"

namespace tautline::app {

/// What one turn of a room has for the disk and the network.
struct Output {
    bool starts_afresh = false;  ///< What was stored before these records is to go.
    std::vector<v1::Record> records;
    std::vector<room::Answer> answers;
    std::vector<room::Answer> answers_if_lost;  ///< To steps that are stored in part. They are stored, and not sent.
    net::RoomUpdate update;
};

/// A room's policy: what it does next, and when. It has no thread, socket or disk, and its clock is that of its
/// Services, so a test can run it on a fake one.
class Runner {
public:
    /// Makes the room, in the first turn. If it throws, the room has failed.
    using Opener = std::function<room::Room()>;
    [[nodiscard]] static Opener opener_of(room::Room room);

    /// `first_answers` leave with the first turn's output.
    Runner(const std::string& name, Opener opener, const Services& services,
           std::vector<room::Answer> first_answers = {});

    /// One short piece of work: some commands, some ticks, or a recovery. The physics may use any `workers`. If it
    /// throws std::bad_alloc, its output comes with the next.
    [[nodiscard]] Output take_turn(physics::Workers* workers = nullptr);

    /// Unless something comes to the inbox first.
    [[nodiscard]] Time next_turn() const;
    [[nodiscard]] bool has_urgent_work() const { return !round_ && inbox_.has_urgent(); }
    [[nodiscard]] bool has_just_stepped() const { return has_just_stepped_; }

    /// Whether the next turn could have enough physics for several threads.
    [[nodiscard]] bool wants_workers() const { return is_large() || copies_.are_many(); }
    [[nodiscard]] bool runs() const { return ticker_.runs(); }
    [[nodiscard]] double snapshot_rate() const { return snapshots_.rate(); }

    /// Once the inbox is closed, it has answered what it had taken, and stored what is due.
    [[nodiscard]] bool is_finished() const { return is_finished_; }

    // Any thread may call these, also during a turn.
    [[nodiscard]] Inbox& inbox() { return inbox_; }
    [[nodiscard]] v1::RoomStatus status() const;

    /// Abandons the turn's work if that holds up what must not wait, and logs it if it is stuck. For one thread.
    void watch(bool must_yield);

private:
    void attempt(void (Runner::*part)());
    void work();
    void do_chores();
    void open();
    void recover();
    void begin(const room::Request* command);
    void fail(const std::string& cause);
    void forget_failure();
    void pause_for_lack_of_memory();
    void finish();

    void take_commands();
    void take(Inbox::Waiting waiting);
    void carry_out(const room::Request& request);
    void carry_out_without_room(const room::Request& request);
    void add_answers(std::vector<room::Answer> answers);
    void advance_round();
    void take_records();
    [[nodiscard]] bool is_round_resent() const;
    void cut_round_short(const std::string& cause = "the room was stopped");
    void end_round(std::vector<room::Answer> answers);
    void advance_copies();

    /// Suits the ticker to the room's clock and who is there.
    void set_pace();

    void publish();
    void add_snapshot(net::RoomUpdate& update);
    [[nodiscard]] std::shared_ptr<const Snapshot> present_snapshot();
    [[nodiscard]] bool is_large() const;
    [[nodiscard]] bool has_world() const { return room_ && room_->has_world(); }
    [[nodiscard]] bool must_recover() const { return room_ && !room_->has_world() && failure_.empty(); }

    std::string quoted_name_;
    const Services& services_;
    Inbox inbox_;
    WorkInHand work_;
    Gauge gauge_;

    Opener opener_;
    std::optional<room::Room> room_;  ///< Empty until it is open, and if its records cannot be read.
    std::string failure_;
    std::optional<Inbox::Closing> closing_;
    bool is_finished_ = false;
    v1::Subscription interest_;
    std::vector<Inbox::Task> tasks_;
    physics::Workers* workers_ = nullptr;
    Output output_;

    room::LockStep lock_step_;
    std::optional<room::Round> round_;
    std::optional<Time> round_held_since_;  ///< While none of its records has been given out.
    bool has_dropped_round_ = false;        ///< And with it the room, as the server stops.
    bool has_just_stepped_ = false;
    room::CopySets copies_{services_.budget, services_.now};

    Ticker ticker_{quoted_name_, services_, gauge_};
    bool ticks_are_next_ = false;  ///< If commands wait too.
    Ticker::Pick pick_ = Ticker::Pick::nothing;
    bool wants_every_tick_ = false;

    SnapshotTimer snapshots_;
    std::shared_ptr<const Snapshot> published_;
    Tally<std::size_t> memory_failures_;
    Tally<std::size_t> times_stuck_;
};

}  // namespace tautline::app
