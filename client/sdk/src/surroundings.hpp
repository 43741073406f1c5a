#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <tautline/route_path.hpp>
#include <tautline/snapshot.hpp>

#include "common/geometry/arc.hpp"

namespace tautline {

/// The farthest (s of world time) that a body is drawn ahead.
constexpr double max_guess_time = 1;

/// What a body's centre keeps a distance from: a wall, a fixed body, or the far end of a string or rod.
struct Barrier {
    struct Gap {
        double size = 0;  ///< m; negative if the barrier is broken.
        Vec2 normal;      ///< The way in which it grows.
    };

    Vec2 a;
    Vec2 b;  ///< The same as `a` for a point.
    std::optional<Arc> arc{};
    double distance = 0;
    bool tethers = false;  ///< The distance is the most, and not the least.
    Vec2 velocity{};
    double restitution = 0;
    double friction = 0;

    [[nodiscard]] Gap gap_at(Vec2 point) const;
    [[nodiscard]] bool is_broken_by(const Gap& gap) const;
};

/// A free body, which a guess may touch but cannot move.
struct Bystander {
    Vec2 position;
    Vec2 velocity;
    double distance = 0;  ///< m between the centres when they touch.

    /// m to all that it sweeps in the next `seconds`. So a guess meets it where it will be, and keeps out of its way.
    [[nodiscard]] double gap_at(Vec2 point, double seconds) const;
};

/// A spring whose far end stays where it is drawn. Its constants are for each kg of the body.
struct Tug {
    Vec2 anchor;
    Vec2 velocity;
    double length = 0;
    double stiffness = 0;
    double damping = 0;
};

/// Where one body may be drawn while all else stays as it is in a frame. Nothing asks more of a guess than the frame's
/// own position meets, since that is rounded and interpolated.
class Surroundings {
public:
    /// For `world.bodies[index]`, which will go no farther than `range` (m).
    Surroundings(const Snapshot& world, std::size_t index, double range);

    [[nodiscard]] const std::vector<Barrier>& barriers() const { return barriers_; }
    [[nodiscard]] const std::vector<Bystander>& bystanders() const { return bystanders_; }
    [[nodiscard]] const std::vector<Tug>& tugs() const { return tugs_; }

    /// The nearest point to `point` of those at which it is safe to guess.
    [[nodiscard]] Vec2 leashed(Vec2 point) const;

    /// m from a point to the nearest thing that it could pass through. A step of half that passes through nothing.
    [[nodiscard]] double room_at(Vec2 point) const;

    /// Where a short step ends once the barriers have pushed it back. Empty if they leave it no place.
    [[nodiscard]] std::optional<Vec2> step(Vec2 from, Vec2 to) const;

    /// How far it gets by heading for `to` and sliding along what is in the way. It is `to` itself if it arrives.
    [[nodiscard]] Vec2 slide(Vec2 from, Vec2 to) const;
    [[nodiscard]] bool joins(Vec2 from, Vec2 to) const { return slide(from, to) == to; }

private:
    void add_ties(const Snapshot& world);
    void add_string(const Snapshot& world, const StringInfo& string);
    void add_obstacles(const Snapshot& world);
    void add(Barrier barrier);
    void keep_off_discs(const Snapshot& world, const StringInfo& string, RouteSpan span, BodyId start);
    void keep_off(const RoutePath& path);

    /// The state of the point that a straight tie holds the body's centre to.
    [[nodiscard]] BodyState anchor_of(const Snapshot& world, const auto& tie);

    const BodyInfo& info_;
    BodyState state_;
    double leash_;  ///< m that a guess may be from the frame's position.
    std::vector<Barrier> barriers_;
    std::vector<Bystander> bystanders_;
    std::vector<Tug> tugs_;
};

}  // namespace tautline
