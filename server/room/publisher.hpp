#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include <tautline/snapshot.hpp>

#include "server/room/journal/recorded_world.hpp"
#include "server/room/room_rules.hpp"
#include "server/room/structure_cache.hpp"

namespace tautline::room {

/// Makes what a room's clients see of it: snapshots with their structure, events, readings and the room's info. It is
/// told what changes, so that it remakes only that.
class Publisher {
public:
    void note_edit(const v1::Edit& edit) { structure_.note(edit); }
    void note_losses() { structure_.note_losses(); }
    void note_settings() { info_changed_ = true; }
    void note_new_world();

    /// Call before the first snapshot, whose sequence is then above this.
    void count_from(std::uint64_t sequence) { sequence_ = sequence; }

    /// All that anyone in the room has subscribed to.
    void set_interest(const v1::Subscription& interest) { interest_ = interest; }
    [[nodiscard]] bool wants_world_events() const;

    /// Keeps what is wanted of the events of the tick that the scene has just made.
    void note_tick(const scene::Scene& scene, std::uint64_t epoch);
    [[nodiscard]] std::vector<v1::Event> take_events() { return std::exchange(events_, {}); }
    [[nodiscard]] std::size_t waiting_events() const { return events_.size(); }

    /// Snapshots share one Structure until it changes.
    [[nodiscard]] std::shared_ptr<const Snapshot> snapshot(const LiveScene& live, std::uint64_t epoch,
                                                           double clock_speed);

    /// Whether a snapshot now would have another structure than `earlier`.
    [[nodiscard]] bool has_new_structure(const Snapshot& earlier) const {
        return structure_.differs_from(earlier.structure);
    }

    /// Empty if nobody wants them.
    [[nodiscard]] std::optional<v1::Readings> readings(const physics::World& world, std::uint64_t epoch) const;

    /// Empty if it is as when last taken.
    [[nodiscard]] std::optional<v1::RoomInfo> take_info(const RoomRules& rules, const RecordedWorld& world);

private:
    StructureCache structure_;
    std::uint64_t sequence_ = 0;

    v1::Subscription interest_;
    std::vector<v1::Event> events_;
    bool info_changed_ = true;

    /// The hands' version, the oldest tick, the run's start, being rewound, and being built on.
    std::tuple<std::uint64_t, std::uint64_t, std::uint64_t, bool, bool> told_;
};

}  // namespace tautline::room
