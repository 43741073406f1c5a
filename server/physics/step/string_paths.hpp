#pragma once

#include <cstdint>
#include <vector>

#include "server/physics/state.hpp"

namespace tautline::physics {

/// A string, turned to run along its path.
struct Tie {
    std::uint32_t string = 0;
    std::uint32_t a = 0;  ///< Body indices.
    std::uint32_t b = 0;
    bool continues_path = false;  ///< Its `a` is the previous tie's `b`.
    Vec2 offset;                  ///< Where it is tied to b, less where it is tied to a.
};

/// A run of ties.
struct Path {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t body = 0;  ///< One of its free bodies.
    bool alone = true;       ///< No other path meets its free bodies.
};

/// Cuts the strings into paths, by how they are joined and whatever order they were tied in. A path meets no free
/// body twice and ends at a fixed one. Routed strings, and those between two fixed bodies, are left out.
std::vector<Tie> cut_into_paths(const State& state);

}  // namespace tautline::physics
