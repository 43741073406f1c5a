#include "server/physics/island/island.hpp"

namespace tautline::physics {
namespace {

constexpr double touching = 0.01;  // Of a link's size.

/// (1 - e^-x) / x from the series of e^x, since the library's exponential differs between processors.
double mean_decay(double x) {
    const double tail = 1 + x / 2 * (1 + x / 3 * (1 + x / 4 * (1 + x / 5)));
    return tail / (1 + x * tail);
}

}  // namespace

void Island::hold(std::uint32_t mover) {
    to_hold_.assign(1, mover);
    while (!to_hold_.empty()) {
        const std::uint32_t index = to_hold_.back();
        to_hold_.pop_back();
        if (index == 0 || movers[index].held()) continue;
        invite(index);
        movers[index].role = Role::held;
        ++held_count;
        // A push on one end of a row of touching bodies must reach the other end in the same solve.
        for_each_link_of(index, [&](std::uint32_t i) {
            if (!links[i].watched() && watch(i) < touching * shape(links[i]).size)
                to_hold_.push_back(links[i].other_than(index));
        });
    }
}

void Island::invite(std::uint32_t index) {
    if (index == 0 || movers[index].role != Role::free) return;
    allocate_points();
    movers[index].role = Role::guest;
    guests.push_back(index);
    regions[rows.region_of(index)].active.push_back(index);
    rows.total_mass += 1 / movers[index].inverse_mass;
    advance(movers[index], now);
    extremes_ += start_hold(index, traits(movers[index]).acceleration);
    present(index);
}

/// Gives a link its row in the course of a frame, and returns its gap.
double Island::watch(std::uint32_t index) {
    Link& link = links[index];
    invite(link.a);
    invite(link.b);
    link.section = rows.section_for(link.kind, link.a, link.b);
    ++rows.count;
    const RowRef own = make_row(index);
    const Parabola line = line_of(link);
    const Gap gap = gap_of(link, line.position);
    own.set_normal(gap.normal);
    own[&Batch::floor] = std::min(gap.distance, 0.0);
    own.set(&Batch::rest_speed, rest_speed(link, own[&Batch::restitution], gap.normal, line));
    own.set(&Batch::pressing, std::max(movers[link.a].pull, movers[link.b].pull));
    return gap.distance;
}

/// Under drag and deceleration a mover takes the steady acceleration that ends in the right velocity.
void Island::resist(Mover& mover, double duration) const {
    if (duration <= 0) return;
    const Body& body = frame_->state.bodies.parts[mover.body];
    const Vec2 velocity = mover.path.velocity;
    const double share = mean_decay(body.drag * duration);
    const Vec2 dragged = (mover.path.acceleration - velocity * body.drag) * share;
    mover.path.acceleration = dragged;
    if (body.deceleration == 0) return;
    const Vec2 unbraked = velocity + dragged * duration;
    const double braking = body.deceleration * share;
    if (length(unbraked) <= braking * duration && dot(velocity, unbraked) >= 0) {
        mover.path.acceleration = -velocity / duration;
        return;
    }
    // Against the mean velocity and never past stopping that, it does no work even where the body turns round.
    const Vec2 mean = (velocity + unbraked) / 2;
    mover.path.acceleration -= mean * std::min(braking / length(mean), 2 / duration);
}

void Island::note_waypoint(const Mover& mover, double time) {
    waypoints.push_back({mover.body, time, mover.path.position, mover.path.acceleration});
}

/// Bodies on one spot part in a direction that depends on the pair, so that a crowd spreads every way.
Vec2 Island::parting_direction(const Link& link) const {
    const std::uint64_t mixed = ((std::uint64_t{link.source} << 32U) + movers[link.b].body + 1) * 0x9E3779B97F4A7C15U;
    const std::uint64_t bits = (mixed ^ (mixed >> 29U)) * 0xBF58476D1CE4E5B9U;
    const Vec2 direction{static_cast<double>(bits >> 48U) - 32767.5,
                         static_cast<double>((bits >> 32U) & 0xFFFFU) - 32767.5};
    return direction / length(direction);
}

void Island::check_overlap(std::uint32_t index, Vec2 line) {
    const Link& link = links[index];
    if (link.kind == LinkKind::wall) line -= wall(link).nearest_point(line);
    const LinkShape own = shape(link);
    const double nearest = own.span - slop_of(link.kind) * own.size;
    if (length_squared(line) >= nearest * nearest) return;
    overlapping.push_back(index);
    tangled = true;
}

void Island::set_taut(const Link& link, bool taut, double impulse) {
    Tether& tether = tethers[link.source];
    if (std::exchange(tether.taut, taut) == taut || !frame_->reports_events) return;
    const StringId id = frame_->state.strings.ids[tether.string];
    events.push_back(taut ? Event{frame_->start + now, StringTaut{id, impulse}}
                          : Event{frame_->start + now, StringSlack{id}});
}

}  // namespace tautline::physics
