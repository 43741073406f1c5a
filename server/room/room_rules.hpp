#pragma once

#include <cstddef>
#include <cstdint>

#include <tautline/v1/journal.pb.h>

#include "server/physics/world.hpp"
#include "server/room/edit/permit.hpp"
#include "server/room/roles.hpp"
#include "server/room/room_values.hpp"

namespace tautline::room {

constexpr double min_clock_speed = 0.01;
constexpr std::size_t max_owned_bodies = 4096;
constexpr std::uint64_t default_max_parts = 250'000;

/// What the hosts have decided for a room: its rules, clock and values, and who has which body. A rewind leaves it
/// alone.
class RoomRules {
public:
    /// What `settings` leaves out has its default. Throws Refusal, as all that change it do.
    explicit RoomRules(const v1::RoomSettings& settings = {});

    /// Throws Refusal if this actor's command is not allowed at all.
    void check(const v1::Command& command, const Actor& actor) const;

    /// What its edits are held to.
    [[nodiscard]] Permit permit(const Actor& actor, ImpulseCap& impulses) const;

    void change(const v1::Rules& rules);
    void change(const v1::ClockSetting& clock);
    void change(const v1::Values& values) { values_.change(values.values()); }

    /// To nobody, which is to everyone, if `person` is 0.
    void give(BodyId body, PersonId person, const physics::World& world);

    /// The owners and the values mean nothing in another scene.
    void forget_scene() {
        owners_.clear();
        values_ = {};
    }

    // Every field of these is present.
    [[nodiscard]] const v1::Rules& players() const { return rules_; }
    [[nodiscard]] const v1::ClockSetting& clock() const { return clock_; }

    [[nodiscard]] bool clock_runs() const { return !clock_.manual() && !clock_.paused(); }
    [[nodiscard]] v1::RoomSettings save() const;

private:
    v1::Rules rules_;
    v1::ClockSetting clock_;
    Owners owners_;
    RoomValues values_;
};

}  // namespace tautline::room
