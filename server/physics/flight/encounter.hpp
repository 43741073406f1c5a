#pragma once

#include <cstdint>

#include "server/physics/island/links/contacts.hpp"
#include "server/physics/island/links/walls.hpp"
#include "server/physics/island/rest_speed.hpp"

/// What Contacts and Walls tell of a link, for a disc in flight that has none.
namespace tautline::physics {

/// A disc's path from now on, and its constants.
struct FlyingDisc {
    Parabola path;
    const Traits& traits;
};

/// A disc b and another, a, which may be fixed. Swapping them changes no bit of the time that they take to meet.
class DiscEncounter {
public:
    DiscEncounter(const FlyingDisc& a, const FlyingDisc& b)
        : a_(a.traits),
          b_(b.traits),
          line_(line_between(a.path, b.path, {})),
          touch_(rest::touch_between(a.path.position, b.path.position, shape().size)) {}

    [[nodiscard]] const Parabola& line() const { return line_; }
    [[nodiscard]] Material material() const { return Touching::lesser_material(a_, b_); }
    [[nodiscard]] Vec2 normal() const { return line_.position * (1 / length(line_.position)); }
    [[nodiscard]] double pressing(Vec2 normal) const { return -dot(normal, line_.acceleration); }

    [[nodiscard]] bool overlaps() const { return shape().overlaps(line_.position, Contacts::law.slop); }

    [[nodiscard]] double time_to_close(double horizon) const {
        return time_to_circle(line_, shape().span, side_of(Contacts::law.boundary), touch_, horizon);
    }

private:
    [[nodiscard]] LinkShape shape() const { return Contacts::shape_of(a_.radius, b_.radius); }

    const Traits& a_;
    const Traits& b_;
    Parabola line_;
    double touch_;  ///< m
};

/// A disc and a piece of wall.
class WallEncounter {
public:
    WallEncounter(const State& state, const Layout& layout, std::uint32_t thing, const FlyingDisc& disc)
        : walls_(layout.walls), part_(state.walls.parts[index_of_thing(thing)]), thing_(thing), disc_(disc) {}

    [[nodiscard]] const Parabola& line() const { return disc_.path; }
    [[nodiscard]] Material material() const { return Touching::lesser_material(part_, disc_.traits); }

    [[nodiscard]] Vec2 normal() const {
        return walls_.visit(thing_, [&](const auto& wall) { return wall.gap(line().position, radius()).normal; });
    }

    [[nodiscard]] double pressing(Vec2 normal) const {
        return Walls::pressing_on(walls_, thing_, radius(), normal, line());
    }

    [[nodiscard]] bool overlaps() const {
        const Vec2 away = walls_.visit(thing_, [&](const auto& wall) { return wall.separation(line().position); });
        return Walls::shape_of(radius()).overlaps(away, Walls::law.slop);
    }

    [[nodiscard]] double time_to_close(double horizon) const {
        const double touch = rest::touch_between({}, line().position, radius());
        return walls_.visit(thing_,
                            [&](const auto& wall) { return wall.time_of_impact(line(), radius(), touch, horizon); });
    }

private:
    [[nodiscard]] double radius() const { return disc_.traits.radius; }

    const WallShapes& walls_;
    const Wall& part_;
    std::uint32_t thing_;
    FlyingDisc disc_;
};

}  // namespace tautline::physics
