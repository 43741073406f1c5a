#pragma once

#include <span>
#include <string_view>

#include "server/physics/world.hpp"

/// Scenes that are hard on a solver, for the tests that they end well and the benchmark of their slowest ticks.
namespace tautline::stress {

struct NamedScene {
    std::string_view name;
    physics::World (*build)();
};

/// What a person might build: up to 300 bodies, from a valid start.
std::span<const NamedScene> ordinary_scenes();

physics::World hammock();
physics::World loaded_net();
physics::World hourglass();
physics::World rubber_pile();
physics::World chandelier();
physics::World whip();

/// Scenes that have no end in exact mechanics, or no valid start, or that span the supported ratios.
std::span<const NamedScene> extreme_scenes();

physics::World inelastic_collapse();
physics::World wedged_in_a_v();
physics::World crowd_on_one_spot();
physics::World overfull_box();
physics::World boulder_on_gravel();
physics::World million_to_one_stack();
physics::World million_to_one_snap();
physics::World impossible_strings();

constexpr double v_half_angle = 0.02;  ///< rad

}  // namespace tautline::stress
