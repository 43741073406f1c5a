#pragma once

#include <algorithm>

#include <tautline/snapshot.hpp>

// How a body got from one known state to the next, `span` (s) later. Each function gives its state `elapsed` into that.
namespace tautline {

/// The cubic that has both ends' positions and velocities. A parabola comes out exact.
///
/// The velocity goes evenly from end to end. The cubic's slope would be the positions' rounding over the span, which is
/// more than a slow body's speed.
inline BodyState smooth_path(const BodyState& from, const BodyState& to, double span, double elapsed) {
    const Vec2 mean_velocity = (to.position - from.position) / span;
    const Vec2 square = 3 * mean_velocity - 2 * from.velocity - to.velocity;
    const Vec2 cube = from.velocity + to.velocity - 2 * mean_velocity;
    const double s = elapsed / span;
    return {from.id, from.position + (from.velocity + (square + cube * s) * s) * elapsed,
            from.velocity + (to.velocity - from.velocity) * s};
}

/// For a body that nothing is tied to, and that falls with `weight` (m/s^2) unless it touches something.
///
/// A smooth path cuts through a bounce. But the parabola forward from one end and the one back from the other differ by
/// a straight line, and cross at the instant of the impact. So one bounce comes out exact with no word of it from the
/// server, and however many snapshots were lost round it.
inline BodyState loose_path(const BodyState& from, const BodyState& to, Vec2 weight, double span, double elapsed) {
    constexpr double bearing = 1.25;  // Times its weight: a steadier push than this is something that it lies on.
    constexpr double stray = 0.25;    // Of the kick times the span; parabolas that miss by more had several impacts.
    const Vec2 kick = to.velocity - from.velocity - weight * span;
    const double kick_squared = length_squared(kick);
    if (kick_squared <= bearing * bearing * length_squared(weight * span)) return smooth_path(from, to, span, elapsed);

    const auto flown = [&](const BodyState& start, double time) {
        return BodyState{start.id, start.position + (start.velocity + weight * (time / 2)) * time,
                         start.velocity + weight * time};
    };
    const Vec2 apart = flown(to, -span).position - from.position;
    const double impact = std::clamp(-dot(apart, kick) / kick_squared, 0.0, span);
    const Vec2 miss = apart + kick * impact;
    if (length_squared(miss) > stray * stray * kick_squared * span * span) return smooth_path(from, to, span, elapsed);

    const bool after = elapsed > impact;
    BodyState state = after ? flown(to, elapsed - span) : flown(from, elapsed);
    state.position += miss * (elapsed / span - (after ? 1 : 0));
    return state;
}

}  // namespace tautline
