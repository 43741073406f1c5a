#pragma once

#include <cstdint>
#include <vector>

#include "server/physics/island/island.hpp"
#include "server/physics/solver/solver.hpp"

namespace tautline::physics {

/// How many times too long a sub-step was, by its worst string and its worst contact. Up to 1 is good.
struct Excess {
    double strings = 0;
    double contacts = 0;
};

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

    /// Sorts the watched links into bound and not, and aims the held movers. With `steady_ropes`, a body too light
    /// for its strings' tension at this sub-step is given the inertia that keeps it from shaking.
    void begin(bool steady_ropes);

    /// The direct solver's work comes out of `budget`.
    Excess finish(double& budget);

    /// Whether `steady_ropes` has changed a mass since this was last asked.
    bool take_steadied() { return std::exchange(steadied_, false); }

private:
    void sort(Link& link);
    void add_inertia();
    void temper_expectations();
    void measure_new_links();
    void enlist_new_holds();
    bool choose_rows();
    void build_rows();
    double aim_rows();
    void move_holds();
    double hold_positions(double& budget);
    void keep_inside_walls();
    double hold_velocities(double& budget);
    void note_forces(bool converged);
    [[nodiscard]] double room_of(const Link& link) const;

    Island& island_;
    Solver& solver_;
    Problem problem_;
    std::vector<Vec2> moved_at_;  ///< By particle: the mean velocity that its position reflects.
    std::vector<double> inertia_;
    std::vector<std::uint32_t> strings_;
    std::vector<std::uint32_t> contacts_;
    std::vector<std::uint32_t> walls_;
    std::vector<Vec2> carried_;
    std::size_t measured_ = 0;  ///< How many of the watched links have their floor.
    double length_ = 0;         ///< s
    Excess excess_;
    bool steadied_ = false;
};

}  // namespace tautline::physics
