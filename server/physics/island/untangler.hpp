#pragma once

#include <cstdint>

#include "server/physics/geometry/disjoint_sets.hpp"
#include "server/physics/island/island.hpp"
#include "server/physics/island/untangle_kernels.hpp"
#include "server/physics/scratch.hpp"
#include "server/physics/solver/solver.hpp"

namespace tautline::physics {

/// Mends overlap and excess length by moving bodies, never through their velocities. A move that does not help is
/// undone, so demands that cannot all be met end in a compromise and stay there.
class Untangler {
public:
    Untangler(Island& island, Solver& solver) : island_(island), solver_(solver) {}

    /// Every mover's clock must be at the end of the frame. Returns whether anything moved enough to see.
    bool run();

private:
    /// Sums over bodies that lie deep in each other.
    struct Crowd {
        double count = 0;
        double mass = 0;
        Vec2 moment;
        double radii_squared = 0;
        double spread_squared = 0;
    };

    void measure_walls();
    Tangle measure();
    bool solve_together(double& budget);
    bool spread_crowds();
    double push_apart();
    void start_move();
    void finish_move();
    bool keep_if_better();

    Island& island_;
    Solver& solver_;
    Tangle tangle_;
    Scratch<Vec2> step_;  ///< By mover.
    DisjointSets crowds_;
    Scratch<Crowd> crowd_sums_;  ///< By root.
};

}  // namespace tautline::physics
