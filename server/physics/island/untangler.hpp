#pragma once

#include <cstdint>
#include <vector>

#include "server/physics/geometry/disjoint_sets.hpp"
#include "server/physics/island/island.hpp"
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
    struct Error {
        double squares = 0;  ///< m^2, summed over the links.
        double worst = 0;    ///< As a share of that link's size.
        bool past_slop = false;
    };

    /// Sums over bodies that lie deep in each other.
    struct Crowd {
        double count = 0;
        double mass = 0;
        Vec2 moment;
        double radii_squared = 0;
        double spread_squared = 0;
    };

    [[nodiscard]] Gap gap_of(const Link& link) const;
    Error measure();
    bool solve_together(Error& error, double& budget);
    void build_rows();
    bool spread_crowds(Error& error);
    bool push_apart(Error& error, std::size_t sweeps);
    bool keep_if_better(Error& error);
    void remember_positions();
    void restore_positions();

    Island& island_;
    Solver& solver_;
    Problem problem_;
    std::vector<Vec2> origins_;  ///< By mover: where the present attempt started.
    std::vector<std::uint32_t> near_;
    DisjointSets crowds_;
    std::vector<Crowd> crowd_sums_;  ///< By root.
};

}  // namespace tautline::physics
