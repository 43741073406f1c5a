#pragma once

#include <cstdint>
#include <span>

#include "server/physics/geometry/disjoint_sets.hpp"
#include "server/physics/island/island.hpp"
#include "server/physics/scratch.hpp"
#include "server/physics/solver/problem.hpp"

namespace tautline::physics {

/// A link that is closing at the instant of an impact.
struct Hit {
    std::uint32_t link = 0;
    Vec2 normal;
    Material material;
    double speed = 0;    ///< m/s at which it closes.
    double impulse = 0;  ///< N s that it was given; 0 if it has to wait its turn.
};

/// Gives their impulses to the hits of one instant. Those that share a body are solved together, so that neither is
/// favoured: the impulses that would just stop them all, times 1 + e.
class WaveSolver {
public:
    void solve(Island& island, std::span<Hit> hits);

private:
    void gather(Island& island, std::span<const Hit> hits);
    void stop(std::span<Row> rows);
    void bounce(std::span<const Hit> hits, std::span<Row> rows);
    void rub(std::span<Row> rows);

    Problem problem_;                ///< A row's `source` is the index of its hit.
    Scratch<std::uint32_t> movers_;  ///< By particle.
    Scratch<double> fastest_;
    DisjointSets clusters_;
};

}  // namespace tautline::physics
