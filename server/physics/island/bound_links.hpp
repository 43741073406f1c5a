#pragma once

#include "server/physics/island/island.hpp"
#include "server/physics/island/substep_kernels.hpp"
#include "server/physics/scratch.hpp"
#include "server/physics/solver/solver.hpp"

namespace tautline::physics {

/// Takes the held movers through a sub-step of length h by RATTLE, which is what keeps a pendulum's energy:
///
///     u  = v0 + h/2 (a + F0 n0 / m)     with F0 such that every gap holds at x1 = x0 + h u
///     v1 = u  + h/2 (a + F1 n1 / m)     with F1 such that no closed link is still closing
///
/// where n0 and n1 are the normals at the start and the end. Meanwhile the movers follow the parabolas that the last
/// F1 would give, so that impacts can be found on them; `finish` then corrects that guess.
class BoundLinks {
public:
    BoundLinks(Island& island, Solver& solver) : island_(island), solver_(solver) {}

    /// Sorts the rows into bound and not, and steers the held movers. `at_cap` says that there can be no more
    /// sub-steps, so that a body too light for its load must be steadied another way.
    void begin(bool at_cap);

    /// The solver's work comes out of `budget`.
    Excess finish(double& budget);

private:
    /// Of a radius. More could carry a body past another's centre.
    static constexpr double max_correction = 0.4;

    /// What the rows reported, for the strings and for the rest.
    struct Reports {
        RowReport strings;
        RowReport contacts;

        void operator+=(const Reports& other) {
            strings += other.strings;
            contacts += other.contacts;
        }
    };

    template <class Kernel>
    Reports run(Kernel kernel);
    void measure_walls();
    void aim_walls(bool first_round);
    void add_inertia();
    void expect(std::uint32_t index, const Mover& mover);
    double hold_positions(double& budget);
    void move();
    void keep_inside_walls();
    [[nodiscard]] bool has_blown_up() const;
    void stand_still();
    double hold_velocities(double& budget);
    void hold_pushed_guests();
    [[nodiscard]] Excess excess() const;

    Island& island_;
    Solver& solver_;
    SubstepSettings settings_;
    Reports reports_;
    double correction_ = 0;  ///< The farthest that the solver moved a body, as a share of its radius.
    Scratch<double> inertia_;
    Scratch<std::uint32_t> pushed_;
    Scratch<std::uint32_t> escaped_;
};

}  // namespace tautline::physics
