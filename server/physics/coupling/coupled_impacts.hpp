#pragma once

#include <cstdint>
#include <span>

#include "server/physics/coupling/rods.hpp"
#include "server/physics/geometry/disjoint_sets.hpp"
#include "server/physics/island/simultaneous_impacts.hpp"
#include "server/physics/solver/block_cholesky.hpp"

namespace tautline::physics {

/// Does what SimultaneousImpacts does, for an instant at which a routed string snaps or a body on a rod is struck.
///
/// Rods are rigid, so a blow on one body of a *frame*, which is bodies that rods join, moves them all at once. Each
/// hit's *response* is the change of their velocities for a unit impulse, which DirectSolver's equation gives. With
/// that in place of two inverse masses, the law of impact is the same.
class CoupledImpacts {
public:
    CoupledImpacts(const FrameClock& clock, Movers& movers, const Links& links, const Rows& rows, const Rods& rods)
        : clock_(clock), movers_(movers), links_(links), rows_(rows), rods_(rods) {}

    /// Call once the rods are loaded.
    void find_frames();

    [[nodiscard]] bool strikes_a_frame(std::span<const Hit> hits) const;

    /// A snap's `link` is the number of its coupled row. Those that the rods do not let close are given a speed of 0.
    void solve(std::span<Hit> hits, std::span<Hit> snaps);

    /// The movers whose velocities `solve` may have changed. Their clocks are up to now.
    [[nodiscard]] std::span<const std::uint32_t> moved() const { return mover_of_; }

    /// A run of `terms_`.
    struct Run {
        std::size_t first = 0;
        std::size_t count = 0;
    };

    /// A row of `impact_law`, which calls the members that follow.
    struct Blow {
        Hit* hit = nullptr;
        Run pushes;
        Run response;
        Run side_response;
        double first_slip = 0;  ///< m/s
        double mass = 0;
        double side_mass = 1;
        double friction = 0;
        double weight = 0;
        double impulse = 0;
        double side_impulse = 0;
    };

    static const Hit& hit(const Blow& blow) { return *blow.hit; }
    static double side_mass(const Blow& blow) { return blow.side_mass; }
    [[nodiscard]] double shortfall(const Blow& blow) const;
    [[nodiscard]] double slip(const Blow& blow) const;
    void set_impulses(Blow& blow, double impulse, double side_impulse);

private:
    [[nodiscard]] std::span<const Term> terms_of(const Run& run) const {
        return std::span(terms_).subspan(run.first, run.count);
    }
    [[nodiscard]] std::span<const std::uint32_t> rods_of_frame(std::uint32_t mover) const;
    void add_blow(Hit& hit, std::span<const Term> pushes, double slip);
    std::uint32_t particle_for(std::uint32_t mover);
    void take_in_frames();
    void factorise();
    void make_frames_rigid();
    void solve_frames(std::span<const Term> pushes, bool sideways, std::span<const double> stretching);
    void take_changes();
    double respond(const Run& pushes, bool sideways, Run& response);

    const FrameClock& clock_;
    Movers& movers_;
    const Links& links_;
    const Rows& rows_;
    const Rods& rods_;

    DisjointSets sets_;
    std::span<const std::uint32_t> frame_of_;  ///< By mover; empty if there are no rods.
    Scratch<std::uint32_t> rods_by_frame_;
    Scratch<std::uint32_t> frame_starts_;  ///< In that list, by frame.

    // The instant in hand. Its particles are free movers, numbered from 0.
    std::uint32_t first_mark_ = 0;
    Scratch<std::uint32_t> mover_of_;
    Scratch<Blow> blows_;
    Scratch<Term> terms_;
    Scratch<Vec2> changes_;  ///< Of velocity, by particle.
    Scratch<std::uint32_t> frames_;
    Scratch<BlockCholesky::Edge> edges_;  ///< One for each of their rods, as are the next three.
    Scratch<Vec2> directions_;
    Scratch<double> stretching_;
    Scratch<double> rod_impulses_;
    Scratch<double> masses_;
    Scratch<Vec2> answer_;
    BlockCholesky matrix_;
    double stiffness_ = 0;
};

}  // namespace tautline::physics
