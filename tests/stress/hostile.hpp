#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "server/physics/world.hpp"

/// Scenes that are built to make a tick as dear as it can be. Each is in a box of 16 by 9 m whose walls are also its
/// bounds, so a disc that is lost has gone through a wall.
namespace tautline::stress {

struct HostileScene {
    std::string_view name;
    physics::World (*build)(int size);
    int size = 0;  ///< For the benchmark: how many there are of whatever makes it hard.
};

std::span<const HostileScene> hostile_scenes();

/// A few hard things at once, of about `parts` parts in all.
physics::World random_hostile_scene(std::uint32_t seed, int parts);

std::size_t count_parts(const physics::World& world);

}  // namespace tautline::stress
