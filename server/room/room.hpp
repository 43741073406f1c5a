#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "server/room/journal/journal.hpp"
#include "server/room/outcome.hpp"
#include "server/room/publisher.hpp"
#include "server/room/room_rules.hpp"

namespace tautline::room {

constexpr std::uint64_t max_ticks_per_step = 100'000'000;

struct RoomOptions {
    int threads = 1;
    bool keeps_records = false;  ///< For `take_records`.
};

/// Called after each tick of a Step but the last. False cuts it short.
using BetweenTicks = std::function<bool()>;

/// Throws Refusal. It never reads the disk.
[[nodiscard]] scene::Scene load_scene(const v1::SceneSource& source);

/// A hosted world. It carries out commands on its Sandbox, within its RoomRules, and tells its Journal and its
/// Publisher what they did. It has no socket, clock or thread.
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
    std::size_t step(const TickObserver& observer = {});

    /// What snapshots say of how fast the room is being stepped.
    void set_clock_speed(double speed) { clock_speed_ = speed; }

    // For its clients; see Publisher.
    [[nodiscard]] Publisher& publisher() { return publisher_; }
    [[nodiscard]] std::shared_ptr<const Snapshot> snapshot();
    [[nodiscard]] std::optional<v1::Readings> readings() const { return publisher_.readings(world(), epoch_); }
    [[nodiscard]] std::optional<v1::RoomInfo> take_info();

    // For its store; see Journal.
    [[nodiscard]] std::vector<v1::Record> take_records() { return journal_.take_records(); }
    void record_progress() { journal_.record_progress(tick()); }

    /// Records a checkpoint, from which the room can carry on exactly even with another solver.
    void record_checkpoint();

    /// For the log: what could not be done again when the room last opened or rewound.
    [[nodiscard]] std::optional<std::string> take_warning() { return std::exchange(redo_, {}).warning(); }

    [[nodiscard]] const Sandbox& sandbox() const { return sandbox_; }
    [[nodiscard]] const physics::World& world() const { return sandbox_.world(); }
    [[nodiscard]] const RoomRules& rules() const { return rules_; }
    [[nodiscard]] std::uint64_t tick() const { return world().tick(); }
    [[nodiscard]] double tick_rate() const { return world().settings().tick_rate; }

private:
    /// Fills in what the answer holds for that kind of command. Throws Refusal.
    void carry_out(const v1::Command& command, const Actor& actor, const BetweenTicks& between, Outcome& outcome);
    void stamp(const v1::Command& command, Outcome& outcome) const;

    void edit(const v1::Command& command, const Permit& permit, v1::Reply& reply);
    void edit_together(std::span<const Request> steps, std::vector<Outcome>& outcomes);
    void commit(v1::Edit edit);
    void let_go(PersonId person);
    void let_go_if(const std::function<bool(PersonId, const Hand&)>& condition);

    /// Returns the events on the way that `wanted` asks for.
    std::vector<v1::Event> step_by(std::uint64_t ticks, const v1::Subscription& wanted, const BetweenTicks& between);
    void rewind(const v1::Rewind& command);
    void load(scene::Scene scene);
    void give(const v1::Give& command);
    void pause();
    void note_settings();

    /// Goes on in a new epoch from a world of the past, in which nobody holds anything.
    void go_back(v1::SavedWorld world, v1::Checkpoint::Cause cause);
    void take_over(Sandbox sandbox);

    int threads_;
    RoomRules rules_;
    Journal journal_;
    Redo redo_;
    Sandbox sandbox_;
    Publisher publisher_;
    std::uint64_t epoch_ = 1;
    double clock_speed_ = 1;
};

}  // namespace tautline::room
