#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "server/room/edit/live_scene.hpp"

namespace tautline::room {

constexpr std::size_t max_hands = 4096;

struct Hand {
    BodyId body{};
    Vec2 target;
    double max_force = 0;  ///< N; 0 for no cap besides the acceleration's.
};

/// The bodies that people hold. A hand pulls with an ordinary, bounded force, so walls and strings stop it as they
/// stop any other.
class Hands {
public:
    [[nodiscard]] static bool can_hold(BodyId body, const physics::World& world) {
        return world.contains(body) && !world.body(body).fixed;
    }

    void grab(PersonId person, const Hand& hand);
    void let_go(PersonId person);

    /// Lets go of the bodies that are gone or have been fixed.
    void check(const physics::World& world);

    /// The forces for the next tick. Hands on one body share it equally.
    [[nodiscard]] std::vector<Pull> pulls(const physics::World& world) const;

    [[nodiscard]] const std::map<PersonId, Hand>& all() const { return hands_; }
    [[nodiscard]] std::uint64_t version() const { return version_; }  ///< Rises when who holds what changes.

private:
    std::map<PersonId, Hand> hands_;
    std::uint64_t version_ = 0;
};

}  // namespace tautline::room
