#include "server/physics/step/zones.hpp"

#include "server/physics/abandon.hpp"

namespace tautline::physics {
namespace {

/// The shares of the way along a path at which it might cross an edge, and its end.
class Crossings {
public:
    Crossings(const Zone& zone, const Parabola& path) {
        if (const auto* circle = std::get_if<Circle>(&zone)) {
            add(Parabola{path.position - circle->center, path.velocity, path.acceleration}.beyond(circle->radius));
        } else {
            const Box& box = std::get<Box>(zone);
            for (const Vec2 corner : {box.min, box.max}) {
                add({path.position.x - corner.x, path.velocity.x, path.acceleration.x / 2, 0, 0});
                add({path.position.y - corner.y, path.velocity.y, path.acceleration.y / 2, 0, 0});
            }
        }
        shares_[count_++] = 1;
        std::ranges::sort(std::span(shares_).first(count_));
    }

    [[nodiscard]] std::span<const double> shares() const { return std::span(shares_).first(count_); }

private:
    void add(const Quartic& f) {
        const Roots roots = sign_changes(f, 1);
        for (std::size_t i = 0; i < roots.count; ++i) shares_[count_++] = roots.times[i];
    }

    std::array<double, 17> shares_{};
    std::size_t count_ = 0;
};

Box box_of(const Zone& zone) {
    const auto* circle = std::get_if<Circle>(&zone);
    return circle != nullptr ? widened({circle->center, circle->center}, circle->radius) : std::get<Box>(zone);
}

void report_leg(const State& state, double start, const Waypoint& from, const Waypoint& to,
                std::vector<Event>& events) {
    const double duration = to.time - from.time;
    const Vec2 bend = to.acceleration * (duration * duration);
    const Parabola path{from.position, to.position - from.position - bend / 2, bend};  // Timed from 0 to 1.
    const Box swept = merged(path.box_until(1), {to.position, to.position});
    for (std::uint32_t i = 0; i < state.zones.size(); ++i) {
        const Zone& zone = state.zones.parts[i];
        if (!overlap(swept, box_of(zone))) continue;
        bool inside = is_inside(zone, from.position);
        const auto pass = [&](double share, Vec2 point) {
            if (is_inside(zone, point) == inside) return;
            inside = !inside;
            const double time = start + from.time + share * duration;
            const BodyId body = state.bodies.ids[to.body];
            events.push_back(inside ? Event{time, ZoneEntered{body, state.zones.ids[i]}}
                                    : Event{time, ZoneLeft{body, state.zones.ids[i]}});
        };
        const Crossings crossings(zone, path);
        double previous = 0;
        for (const double share : crossings.shares()) {
            if (share > previous) pass(previous, path.position_at((previous + share) / 2));
            previous = share;
        }
        pass(1, to.position);
    }
}

}  // namespace

bool is_inside(const Zone& zone, Vec2 point) {
    const auto* circle = std::get_if<Circle>(&zone);
    if (circle == nullptr) return encloses(std::get<Box>(zone), point);
    return length_squared(point - circle->center) <= circle->radius * circle->radius;
}

void report_zone_crossings(const State& state, double start, std::span<const Waypoint> waypoints,
                           std::vector<Event>& events) {
    for (std::size_t i = 0; i < waypoints.size(); ++i) {
        abandon_if_stopped();
        const Waypoint& to = waypoints[i];
        const bool first = i == 0 || waypoints[i - 1].body != to.body;
        report_leg(state, start, first ? Waypoint{to.body, 0, state.motions[to.body].position, {}} : waypoints[i - 1],
                   to, events);
    }
}

}  // namespace tautline::physics
