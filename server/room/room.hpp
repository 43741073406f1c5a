#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "server/room/history.hpp"
#include "server/room/outcome.hpp"
#include "server/room/room_rules.hpp"

namespace tautline::room {

constexpr std::uint64_t max_ticks_per_step = 100'000'000;

constexpr std::size_t max_named_states = 1024;
constexpr std::size_t max_named_state_bytes = 256 * 1024 * 1024;  ///< Of all of a room's.

struct RoomOptions {
    int threads = 1;
    bool keeps_records = false;  ///< For `take_records`.
};

/// Called after each tick of a Step but the last. False cuts it short.
using BetweenTicks = std::function<bool()>;

/// A hosted world: commands go in, and replies, snapshots, news and records come out. It has no socket, clock or
/// thread.
class Room {
public:
    /// Throws Refusal if a setting is out of range.
    explicit Room(scene::Scene scene, const v1::RoomSettings& settings = {}, const RoomOptions& options = {});

    /// Carries on from stored records: the origin, the settings, and the log from any checkpoint on. Throws BadRecord.
    Room(std::span<const v1::Record> records, const RoomOptions& options);

    /// Applies a command at the present tick's instant, or refuses it and changes nothing. The actor's role must have
    /// passed `check_role`, and a person is named by id.
    [[nodiscard]] Outcome apply(const v1::Command& command, const Actor& actor = {}, const BetweenTicks& between = {});

    /// Applies the edits of each Step in turn and then steps once for them all, or refuses them all. They ask for the
    /// same number of ticks, and need not be from hosts.
    [[nodiscard]] std::vector<Outcome> step_together(std::span<const Request> steps, const BetweenTicks& between = {});

    /// Moves the world on by a tick, and returns how many bodies it lost.
    std::size_t step(const scene::Witness& also_tell = {});

    void let_go(PersonId person);

    /// Snapshots share one Structure until it changes.
    [[nodiscard]] std::shared_ptr<const Snapshot> snapshot();

    /// Whether a snapshot now would have another structure than `earlier`.
    [[nodiscard]] bool has_new_structure(const Snapshot& earlier) const;

    /// What snapshots say of how fast the room is being stepped.
    void set_clock_speed(double speed) { clock_speed_ = speed; }

    /// All that anyone in the room has subscribed to.
    void set_interest(const v1::Subscription& interest) { interest_ = interest; }

    [[nodiscard]] std::vector<v1::Event> take_events() { return std::exchange(events_, {}); }
    [[nodiscard]] std::size_t waiting_events() const { return events_.size(); }
    [[nodiscard]] std::optional<v1::Readings> readings() const;  ///< Empty if nobody wants them.
    [[nodiscard]] std::optional<v1::RoomInfo> take_info();       ///< Empty if it is as when last taken.

    /// Once these are stored, so is every command that has applied.
    [[nodiscard]] std::vector<v1::Record> take_records() { return std::exchange(records_, {}); }

    /// Records the tick reached, unless that has been done.
    void record_progress();

    /// Records a checkpoint, from which the room can carry on exactly even with another solver.
    void record_checkpoint();

    [[nodiscard]] const Sandbox& sandbox() const { return sandbox_; }
    [[nodiscard]] const RoomRules& rules() const { return rules_; }
    [[nodiscard]] std::uint64_t tick() const { return sandbox_.world().tick(); }
    [[nodiscard]] double tick_rate() const { return sandbox_.world().settings().tick_rate; }

private:
    /// Fills in what the answer holds for that kind of command. Throws Refusal.
    void carry_out(const v1::Command& command, const Permit& permit, Outcome& outcome);
    void stamp(const v1::Command& command, Outcome& outcome) const;

    void do_deed(const v1::Command& command, const Permit& permit, v1::Reply& reply);
    void edit_together(std::span<const Request> steps, std::vector<Outcome>& outcomes);

    /// Returns the events on the way that `wanted` asks for.
    std::vector<v1::Event> step_by(std::uint64_t ticks, const v1::Subscription& wanted, const BetweenTicks& between);
    void save(const std::string& name);
    void restore(const std::string& name);
    void rewind(const v1::Rewind& command);
    void reset();
    void load(scene::Scene scene);
    void set_rules(const v1::Rules& rules);
    void give(const v1::Give& command);
    void pause();

    /// Goes on in a new epoch from a world of the past, in which nobody holds anything.
    void go_back(v1::SavedWorld world, v1::Checkpoint::Cause cause);
    void take_over(Sandbox sandbox);
    void let_go_if(const std::function<bool(PersonId, const Hand&)>& condition);

    void record_start();
    void record_checkpoint(v1::SavedWorld world, v1::Checkpoint::Cause cause);
    void record_settings();
    void log(v1::Record record);

    RoomOptions options_;
    RoomRules rules_;
    History history_;
    Sandbox sandbox_;
    std::string origin_;                         ///< A serialised SavedWorld.
    std::map<std::string, std::string> states_;  ///< Likewise, by name.
    std::uint64_t epoch_ = 1;
    std::uint64_t recorded_tick_ = 0;
    std::vector<v1::Record> records_;

    v1::Subscription interest_;
    std::vector<v1::Event> events_;
    bool info_changed_ = true;
    std::tuple<std::uint64_t, std::uint64_t, bool> told_;  ///< The hands' version, the oldest tick, and being rewound.

    std::shared_ptr<const Structure> structure_;
    std::pair<std::uint64_t, std::uint64_t> described_;  ///< The epoch, and the scene's version within it.
    std::uint64_t sequence_ = 0;
    double clock_speed_ = 1;
    std::vector<physics::Motion> motions_;
};

}  // namespace tautline::room
