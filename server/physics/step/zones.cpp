#include "server/physics/step/zones.hpp"

#include "server/physics/budget.hpp"

namespace tautline::physics {
namespace {

// Work; see Budget.
constexpr std::size_t waypoint_work = 80;
constexpr std::size_t box_work = 2;
constexpr std::size_t crossing_work = 250;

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

/// Whether a box lies inside a zone by far more than any rounding.
bool is_well_inside(const Zone& zone, const Box& box) {
    const auto [min, max] = widened(box, 1e-6);
    return is_inside(zone, min) && is_inside(zone, max) && is_inside(zone, {min.x, max.y}) &&
           is_inside(zone, {max.x, min.y});
}

/// A body's way from one waypoint to the next.
struct Leg {
    Leg(const Waypoint& first, const Waypoint& last) : from(first), to(last), duration(to.time - from.time) {
        const Vec2 bend = to.acceleration * (duration * duration);
        path = {from.position, to.position - from.position - bend / 2, bend};
        swept = merged(path.box_until(1), {to.position, to.position});
    }

    const Waypoint& from;
    const Waypoint& to;
    double duration;
    Parabola path;  ///< Timed from 0 to 1.
    Box swept;
};

void report_leg(const State& state, double start, const Leg& leg, std::uint32_t index, Scratch<Event>& events) {
    const Zone& zone = state.zones.parts[index];
    bool inside = is_inside(zone, leg.from.position);
    const auto pass = [&](double share, Vec2 point) {
        if (is_inside(zone, point) == inside) return;
        inside = !inside;
        const double time = start + leg.from.time + share * leg.duration;
        const BodyId body = state.bodies.ids[leg.to.body];
        events.add(inside ? Event{time, ZoneEntered{body, state.zones.ids[index]}}
                          : Event{time, ZoneLeft{body, state.zones.ids[index]}});
    };
    const Crossings crossings(zone, leg.path);
    double previous = 0;
    for (const double share : crossings.shares()) {
        if (share > previous) pass(previous, leg.path.position_at((previous + share) / 2));
        previous = share;
    }
    pass(1, leg.to.position);
}

/// Takes as much of `amount` as there is, and returns whether there was enough.
template <class Count>
bool draw(Count& left, std::size_t amount) {
    const bool enough = amount <= left;
    left = enough ? left - amount : 0;
    return enough;
}

}  // namespace

bool is_inside(const Zone& zone, Vec2 point) {
    const auto* circle = std::get_if<Circle>(&zone);
    if (circle == nullptr) return encloses(std::get<Box>(zone), point);
    return length_squared(point - circle->center) <= circle->radius * circle->radius;
}

bool ZoneWatcher::report(const State& state, const Paths& paths, Limits& limits, Scratch<Event>& events) {
    if (!draw(limits.zone_work, waypoint_work * paths.waypoints.size() + 2 * box_work * state.zones.size()))
        return false;
    boxes_.clear();
    for (const Zone& zone : state.zones.parts) boxes_.push_back(box_of(zone));
    std::ranges::sort(paths.waypoints, stoppable(), [](const Waypoint* it) { return std::pair(it->body, it); });
    auto next = paths.waypoints.begin();
    for (const std::uint32_t body : paths.bodies) {
        abandon_if_stopped();
        const auto first = next;
        while (next != paths.waypoints.end() && (*next)->body == body) ++next;
        if (state.bodies.parts[body].fixed) continue;
        if (!report_body(state, paths, body, {first, next}, limits, events)) return false;
    }
    return true;
}

bool ZoneWatcher::report_body(const State& state, const Paths& paths, std::uint32_t body,
                              std::span<const Waypoint*> waypoints, Limits& limits, Scratch<Event>& events) {
    const Waypoint origin{body, 0, state.motions[body].position, {}};
    const Waypoint end{body, paths.duration, paths.ends[body].position, {}};
    const std::size_t legs = waypoints.size() + 1;
    const auto leg_at = [&](std::size_t i) {
        return Leg(i == 0 ? origin : *waypoints[i - 1], i + 1 == legs ? end : *waypoints[i]);
    };

    Box whole = leg_at(0).swept;
    for (std::size_t i = 1; i < legs; ++i) whole = merged(whole, leg_at(i).swept);
    near_.clear();
    for (std::uint32_t zone = 0; zone < boxes_.size(); ++zone) {
        if (overlap(whole, boxes_[zone])) near_.push_back(zone);
    }
    if (!draw(limits.zone_work, box_work * (boxes_.size() + 2 * near_.size()))) return false;
    std::erase_if(near_, [&](std::uint32_t zone) { return is_well_inside(state.zones.parts[zone], whole); });

    for (std::size_t i = 0; i < legs && !near_.empty(); ++i) {
        const Leg leg = leg_at(i);
        const std::size_t known = events.size();
        std::size_t work = box_work * near_.size();
        for (const std::uint32_t zone : near_) {
            if (!overlap(leg.swept, boxes_[zone])) continue;
            report_leg(state, paths.start, leg, zone, events);
            work += crossing_work;
        }
        if (!draw(limits.events, events.size() - known) || !draw(limits.zone_work, work)) return false;
    }
    return true;
}

}  // namespace tautline::physics
