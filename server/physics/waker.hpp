#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "server/physics/step/layout.hpp"

namespace tautline::physics {

/// Wakes what edits disturb. Finding the sleepers takes a pass over the bodies, so it is done once, for all the edits
/// between two steps. When that is makes no difference, since a body that an edit moves is woken by that edit.
class Waker {
public:
    Waker(State& state, Layout& layout) : state_(state), layout_(layout) {}

    /// The body, and those that fell asleep with it.
    void wake(std::uint32_t body);

    /// Whatever touches a fixed thing that comes, goes or changes: all within `radius` (m) of the segment from a to b.
    void wake_near(Vec2 a, Vec2 b, double radius);

    /// The same for a wall.
    void wake_near(const Wall& wall);

    void wake_all() { wakes_all_ = true; }

    /// Carries out the calls so far.
    void flush();

    /// How many calls wait for that.
    [[nodiscard]] std::size_t backlog() const { return naps_.size() + capsules_.size(); }

    /// Until this is called, no body has lain still for any time, and loading has nothing to wake.
    void note_stepped() { has_stepped_ = true; }

    /// Makes `wake_near` wake everything.
    bool is_coarse = false;

private:
    struct Capsule {
        Vec2 a;
        Vec2 b;
        double radius = 0;
        std::optional<Arc> arc;  ///< In place of the segment.

        [[nodiscard]] Box box() const { return widened(arc ? box_around(*arc) : box_around(a, b), radius); }
        [[nodiscard]] double distance_to(Vec2 point) const;
    };

    struct Disc {
        Vec2 center;
        double reach = 0;  ///< m within which it touches.
        std::uint32_t body = 0;
    };

    void add(const Capsule& capsule);
    void wake_near_capsules();
    void wake_strings_across(const Box& all);
    void wake_touching(std::span<Disc> discs, std::span<Capsule> capsules);

    State& state_;
    Layout& layout_;
    std::vector<std::uint64_t> naps_;
    std::vector<Capsule> capsules_;
    bool wakes_all_ = false;
    bool has_stepped_ = false;
};

}  // namespace tautline::physics
