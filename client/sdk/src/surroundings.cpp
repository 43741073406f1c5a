#include "client/sdk/src/surroundings.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <tautline/groups.hpp>

#include "common/hand.hpp"

namespace tautline {
namespace {

constexpr double barrier_skin = 1e-4;  // Of a barrier's distance; it may be broken by so much.
constexpr int max_pushes_back = 8;     // Passes over the barriers in one step.
constexpr int max_slide_steps = 128;
constexpr double least_headway = 0.01;      // Of a step; a slide that makes less is stuck.
constexpr std::size_t max_obstacles = 256;  // The nearest. A guess stays short of the others.

constexpr double free_end_leash = 0.5;   // Of a tie's length, if its far end is free and will not stay where it is.
constexpr double max_wrapping = 0.2;     // rad that a guess may wind a string on, which makes it 0.1% of a radius long.
constexpr double max_spring_rate = 0.7;  // In 1/tick. A stiffer spring needs a solver.

Vec2 nearest_on_segment(Vec2 point, Vec2 a, Vec2 b) {
    const Vec2 along = b - a;
    return a == b ? a : a + along * std::clamp(dot(point - a, along) / length_squared(along), 0.0, 1.0);
}

Vec2 nearest_on_arc(Vec2 point, const Arc& arc) {
    const Vec2 slope = arc.slope(point);
    if (!arc.faces(point) || slope == Vec2{}) return arc.nearer_end(point);
    return point - slope * (arc.height(point) / length(slope));
}

}  // namespace

Barrier::Gap Barrier::gap_at(Vec2 point) const {
    const Vec2 away = point - (arc ? nearest_on_arc(point, *arc) : nearest_on_segment(point, a, b));
    const double far = length(away);
    const Vec2 outward = far > 0 ? away / far : Vec2{};
    return tethers ? Gap{distance - far, -outward} : Gap{far - distance, outward};
}

bool Barrier::is_broken_by(const Gap& gap) const { return gap.size < -barrier_skin * distance; }

double Bystander::gap_at(Vec2 point, double seconds) const {
    const Vec2 nearest = nearest_on_segment(point, position, position + velocity * seconds);
    return length(point - nearest) - (1 - barrier_skin) * distance;
}

Surroundings::Surroundings(const Snapshot& world, std::size_t index, double range)
    : info_(world.structure->bodies[index]), state_(world.bodies[index]), leash_(range) {
    add_ties(world);
    if (info_.radius > 0) add_obstacles(world);
    leash_ = std::max(leash_, 0.0);
}

void Surroundings::add(Barrier barrier) {
    const double broken_by = std::max(-barrier.gap_at(state_.position).size, 0.0);
    barrier.distance += barrier.tethers ? broken_by : -broken_by;
    barriers_.push_back(barrier);
}

BodyState Surroundings::anchor_of(const Snapshot& world, const auto& tie) {
    const bool is_a = tie.a == info_.id;
    BodyState anchor = world.body(is_a ? tie.b : tie.a);
    anchor.position += is_a ? tie.offset_b - tie.offset_a : tie.offset_a - tie.offset_b;
    if (!world.structure->find_body(anchor.id)->fixed) leash_ = std::min(leash_, free_end_leash * tie.length);
    return anchor;
}

void Surroundings::add_ties(const Snapshot& world) {
    const Structure& structure = *world.structure;
    const auto is_own = [this](const auto& tie) { return tie.a == info_.id || tie.b == info_.id; };
    for (const StringInfo& string : structure.strings) {
        const StringRoute* route = world.find_route(string.id);
        if (route != nullptr && std::ranges::count(route->over, info_.id, &Wrap::body) > 0) {
            leash_ = 0;  // It is a pulley.
        } else if (is_own(string)) {
            add_string(world, string);
        } else if (string.wraps && info_.radius > 0) {
            keep_off(path_of(world, string));
        }
    }
    for (const RodInfo& rod : structure.rods) {
        if (!is_own(rod)) continue;
        const BodyState end = anchor_of(world, rod);
        for (const bool tethers : {false, true})
            add({end.position, end.position, std::nullopt, rod.length, tethers, end.velocity});
    }
    for (const SpringInfo& spring : structure.springs) {
        if (!is_own(spring)) continue;
        const BodyState end = anchor_of(world, spring);
        const Tug tug{end.position, end.velocity, spring.length, spring.stiffness / info_.mass,
                      spring.damping / info_.mass};
        if (std::max(std::sqrt(tug.stiffness), tug.damping) > max_spring_rate * structure.tick_rate) {
            leash_ = 0;
        } else {
            tugs_.push_back(tug);
        }
    }
}

/// Only the span that ends on the body moves, and it may take up all the slack.
void Surroundings::add_string(const Snapshot& world, const StringInfo& string) {
    const RoutePath path = path_of(world, string);
    const bool is_a = string.a == info_.id;
    const RouteSpan span = is_a ? RouteSpan{path.spans.front().to, path.spans.front().from} : path.spans.back();
    const double reach = length(span.to - span.from);
    const double most = reach + std::max(world.length_of(string) - path.length, 0.0);
    BodyState anchor{.position = state_.position + span.from - span.to, .velocity = state_.velocity};
    if (path.arcs.empty()) {
        anchor = anchor_of(world, string);
    } else {
        const RouteArc& arc = is_a ? path.arcs.front() : path.arcs.back();
        anchor.id = arc.wrap.body;
        if (arc.radius > 0) leash_ = std::min(leash_, reach * std::min(arc.wrap.angle, max_wrapping));
    }
    // A free end gives way, so a snap does not throw this one back.
    const double restitution = world.structure->find_body(is_a ? string.b : string.a)->fixed ? string.restitution : 0;
    add({anchor.position, anchor.position, std::nullopt, most, true, anchor.velocity, restitution});
    if (string.wraps) keep_off_discs(world, string, span, anchor.id);
}

/// A guess must not swing the span, which runs to the body from `start`, into anything that it would catch on.
void Surroundings::keep_off_discs(const Snapshot& world, const StringInfo& string, RouteSpan span, BodyId start) {
    const double reach = length(span.to - span.from);
    for (std::size_t i = 0; i < world.bodies.size(); ++i) {
        const BodyInfo& disc = world.structure->bodies[i];
        if (disc.radius == 0 || disc.id == start || disc.id == string.a || disc.id == string.b) continue;
        const Vec2 center = world.bodies[i].position;
        const double clearance = length(center - nearest_on_segment(center, span.from, span.to)) - disc.radius;
        // Near its start the span moves less than its end does.
        const double leverage = std::max(reach / (length(center - span.from) + disc.radius + clearance), 1.0);
        leash_ = std::min(leash_, clearance * leverage);
    }
}

void Surroundings::keep_off(const RoutePath& path) {
    for (const RouteSpan& span : path.spans) {
        const Vec2 nearest = nearest_on_segment(state_.position, span.from, span.to);
        leash_ = std::min(leash_, length(state_.position - nearest) - info_.radius);
    }
}

void Surroundings::add_obstacles(const Snapshot& world) {
    struct Obstacle {
        Barrier barrier;
        bool is_fixed = true;
        double gap = 0;
    };
    std::vector<Obstacle> near;
    const auto consider = [&](const auto& part, Barrier barrier, bool is_fixed, double sweep) {
        const double gap = barrier.gap_at(state_.position).size;
        if (gap > leash_ + sweep || !groups_meet(info_, part)) return;
        barrier.restitution = std::min(info_.restitution, part.restitution);
        barrier.friction = std::min(info_.friction, part.friction);
        near.push_back({barrier, is_fixed, gap});
    };
    for (const WallInfo& wall : world.structure->walls) {
        const std::optional<Arc> arc = wall.through ? Arc::through(wall.a, *wall.through, wall.b) : std::nullopt;
        consider(wall, {wall.a, wall.b, arc, info_.radius}, true, 0);
    }
    for (std::size_t i = 0; i < world.bodies.size(); ++i) {
        const BodyInfo& other = world.structure->bodies[i];
        if (other.radius == 0 || other.id == info_.id) continue;
        const auto& [id, center, velocity] = world.bodies[i];
        consider(other, {center, center, std::nullopt, info_.radius + other.radius, false, velocity}, other.fixed,
                 length(velocity) * max_guess_time);
    }

    if (near.size() > max_obstacles) {
        std::ranges::stable_sort(near, {}, &Obstacle::gap);
        leash_ = std::min(leash_, near[max_obstacles].gap);
        near.resize(max_obstacles);
    }
    for (const auto& [barrier, is_fixed, gap] : near) {
        if (is_fixed) {
            add(barrier);
        } else {
            bystanders_.push_back({barrier.a, barrier.velocity, barrier.distance + std::min(gap, 0.0)});
        }
    }
}

Vec2 Surroundings::leashed(Vec2 point) const {
    const Vec2 way = point - state_.position;
    return length(way) > leash_ ? state_.position + no_longer_than(way, leash_) : point;
}

double Surroundings::room_at(Vec2 point) const {
    double room = std::numeric_limits<double>::infinity();
    for (const Barrier& barrier : barriers_) {
        if (!barrier.tethers) room = std::min(room, barrier.gap_at(point).size + barrier.distance);
    }
    return room;
}

std::optional<Vec2> Surroundings::step(Vec2 from, Vec2 to) const {
    for (int pass = 0; pass < max_pushes_back; ++pass) {
        bool was_pushed = false;
        for (const Barrier& barrier : barriers_) {
            const Barrier::Gap gap = barrier.gap_at(to);
            if (!barrier.is_broken_by(gap)) continue;
            to -= gap.normal * gap.size;
            was_pushed = true;
        }
        if (!was_pushed) return length(to - from) < room_at(from) ? std::optional(to) : std::nullopt;
    }
    return std::nullopt;
}

Vec2 Surroundings::slide(Vec2 from, Vec2 to) const {
    for (int left = max_slide_steps; left > 0 && from != to; --left) {
        const double way = length(to - from);
        const double stride = std::min(way, room_at(from) / 2);
        const std::optional<Vec2> next = step(from, stride < way ? from + (to - from) * (stride / way) : to);
        if (!next || length(to - *next) > way - least_headway * stride) break;
        from = *next;
    }
    return from;
}

}  // namespace tautline
