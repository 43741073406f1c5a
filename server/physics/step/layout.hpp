#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/physics/geometry/box_grid.hpp"
#include "server/physics/geometry/wall_shapes.hpp"
#include "server/physics/state.hpp"
#include "server/physics/step/coupling.hpp"
#include "server/physics/step/string_paths.hpp"

namespace tautline::physics {

/// A body's constants, in the form that the step reads.
struct alignas(64) Traits {
    Vec2 acceleration;  ///< From gravity and its own force.
    double radius = 0;
    double inverse_mass = 0;  ///< 0 if fixed.
    double mass = 0;          ///< 0 if driven, which keeps it out of sums of energy and momentum.
    double restitution = 0;
    double friction = 0;
    float pull = 0;             ///< m/s^2: the size of `acceleration`.
    std::uint16_t strings = 0;  ///< That a free body is tied to, up to the most that this can count.
    bool resisted = false;      ///< By drag or deceleration.
    bool driven = false;

    [[nodiscard]] bool moves() const { return inverse_mass > 0 || driven; }
};

/// The same for a plain string.
struct StringTraits {
    double length = 0;
    double restitution = 0;
};

/// What the step works out from a State and keeps until that changes. It holds nothing that a State does not.
class Layout {
public:
    std::vector<Traits> traits;
    std::vector<StringTraits> string_traits;  ///< By string, but kept up to date only for the ties.
    std::vector<Tie> ties;
    std::vector<Path> paths;
    std::vector<Coupling> couplings;   ///< The drives come first.
    std::vector<std::uint32_t> reels;  ///< The strings that have one.
    WallShapes walls;
    std::vector<std::uint32_t> dormant_bodies;
    std::vector<std::uint32_t> awake_bodies;
    std::vector<std::uint32_t> awake_discs;  ///< Those with a radius; the next has the rest.
    std::vector<std::uint32_t> awake_points;
    std::vector<std::uint32_t> awake_paths;
    BoxGrid dormant;          ///< The things that stay put: walls, fixed bodies and sleeping ones.
    bool has_passes = false;  ///< Some body or wall passes a group.

    /// Whether a body's groups let it touch a thing.
    [[nodiscard]] bool meet(const State& state, std::uint32_t body, std::uint32_t thing) const {
        return !has_passes || state.groups_meet(body, thing);
    }

    [[nodiscard]] std::span<const Tie> ties_of(const Path& path) const {
        return std::span(ties).subspan(path.first, path.count);
    }

    /// A driven body always is.
    [[nodiscard]] bool is_awake(const State& state, std::uint32_t body) const {
        return traits[body].moves() && state.naps[body] == 0;
    }

    void note_bodies_changed() { bodies_stale_ = true; }
    void note_ties_changed() { ties_stale_ = true; }
    void note_walls_changed() { walls_stale_ = true; }
    void note_sleep_changed() { sleep_stale_ = true; }

    /// For a change to a free body that is still free, and still a disc or still a point.
    void note_traits_changed(const State& state, std::uint32_t body);

    /// For a change to no more than the length and restitution of a plain string.
    void note_string_changed(const State& state, std::uint32_t string);

    /// Wakes the bodies that share one of these numbers in `State::naps`.
    void wake(State& state, std::span<const std::uint64_t> sorted_naps);
    void wake_all(State& state);

    void refresh(const State& state);

private:
    void find_traits(const State& state);
    void find_walls(const State& state);
    void find_paths(const State& state);
    void find_couplings(const State& state);
    void sort_by_sleep(const State& state);

    std::vector<BoxGrid::Entry> entries_;
    Groups passed_by_bodies_;
    Groups passed_by_walls_;
    bool bodies_stale_ = true;
    bool ties_stale_ = true;
    bool walls_stale_ = true;
    bool sleep_stale_ = true;
};

}  // namespace tautline::physics
