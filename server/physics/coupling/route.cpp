#include "server/physics/coupling/route.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

namespace tautline::physics {
namespace {

constexpr int max_strides = 10'000;     // In one move.
constexpr double deepest_stride = 0.5;  // Of a radius: how far a span may sink into a disc in one stride.
constexpr double widest_turn = 0.5;     // rad, of a span in one stride, so that no lap is miscounted.
constexpr double grazing = 1e-9;        // Of a radius: a span no deeper in a disc than this has not caught on it.
constexpr double tolerable_jump = 0.1;  // Of a radius: the length that a catch over one of the string's ends may add.

/// The time at which a quantity that went straight from `before` to `after` was zero.
double time_of_zero(double before, double after, double since, double now) {
    return before > 0 && before < never ? since + (now - since) * before / (before - after) : since;
}

}  // namespace

[[gnu::flatten]] void Route::load(const Frame& frame, std::uint32_t coupling) {
    const Coupling& own = frame.layout.couplings[coupling];
    const String& string = frame.state.strings.parts[own.part];
    points_.clear();
    points_.reserve(2 + frame.rigs[coupling].bodies.size());
    const auto add_point = [&](std::uint32_t body, Vec2 offset, double radius) {
        const Vec2 at = frame.state.motions[body].position + offset;
        const bool is_end = body == own.a || body == own.b;
        const auto index = static_cast<std::uint32_t>(points_.size());
        points_.push_back({.hook = {frame, body, offset},
                           .at = at,
                           .start = at,
                           .radius = radius,
                           .body = body,
                           .term = is_end ? (body == own.a ? 0U : 1U) : index,
                           .catches = string.wraps && radius > 0 && !is_end});
    };
    add_point(own.a, string.offset_a, 0);
    add_point(own.b, string.offset_b, 0);
    for (const std::uint32_t body : frame.rigs[coupling].bodies) add_point(body, {}, frame.layout.traits[body].radius);

    spend(60 + 20 * points_.size() + string.over.size() * string.over.size());
    bends_.assign(1, {.point = 0});
    for (const Wrap& wrap : string.over) {
        std::uint32_t point = 2;
        while (frame.state.bodies.ids[points_[point].body] != wrap.body) ++point;
        bends_.push_back({point, wrap.turn, wrap.angle});
    }
    bends_.push_back({.point = 1});
    for (std::size_t i = 0; i + 1 < bends_.size(); ++i)
        bends_[i].span = span_between(stop_of(bends_[i]), stop_of(bends_[i + 1]));
    time_ = sway_squared_ = 0;
    overflowed_ = false;
    revise(0);
}

[[gnu::flatten]] void Route::move_to_goals(double time) {
    for (int strides_left = max_strides; strides_left > 0; --strides_left) {
        Box moves = box_around(points_[0].goal - points_[0].at, points_[1].goal - points_[1].at);
        for (const Point& point : std::span(points_).subspan(2))
            moves = merged(moves, {point.goal - point.at, point.goal - point.at});
        const double spread = (moves.max.x - moves.min.x) + (moves.max.y - moves.min.y);
        const bool is_last = !(spread > stride_) || strides_left == 1;
        const double since = time_;
        if (is_last) {
            for (Point& point : points_) point.at = point.goal;
            time_ = time;
        } else {
            const double share = stride_ / spread;
            for (Point& point : points_) point.at += (point.goal - point.at) * share;
            time_ += (time - time_) * share;
        }
        turn_spans();
        revise(since);
        if (is_last) return;
    }
}

/// Each angle is a running total, which takes only small turns to keep up.
void Route::turn_spans() {
    double last_turn = 0;
    for (std::size_t i = 0; i + 1 < bends_.size(); ++i) {
        Bend& bend = bends_[i];
        double turn = 0;
        if (can_turn(i)) {
            const Vec2 before = bend.span.direction;
            bend.span = span_between(stop_of(bend), stop_of(bends_[i + 1]));
            if (bends_.size() > 2) turn = angle_between(before, bend.span.direction);
        }
        bend.last_angle = bend.angle;
        if (points_[bend.point].radius > 0) bend.angle += sign_of(bend.turn) * (turn - last_turn);
        last_turn = turn;
    }
}

/// Ends and begins the wraps that the stride since that time has called for, and measures the route.
void Route::revise(double since) {
    // Each change can call for another, but not without end.
    for (std::size_t changes = 0; changes < 4 * points_.size(); ++changes) {
        if (release_one(since)) continue;
        const Catch found = find_catch();
        if (found.depth == 0) break;
        catch_on(found, since);
    }
    length_ = 0;
    for (const Bend& bend : bends_) {
        const Point& point = points_[bend.point];
        length_ += point.radius * bend.angle + bend.span.length;
        sway_squared_ = std::max(sway_squared_, length_squared(point.at - point.start));
    }
}

[[gnu::noinline]] void Route::catch_on(const Catch& found, double since) {
    Point& point = points_[found.point];
    note_change(point, time_of_zero(point.clearance, -found.depth, since, time_));
    ++point.unreported;
    bends_.insert(bends_.begin() + static_cast<std::ptrdiff_t>(found.span + 1), {found.point, found.turn});
    respan(found.span, found.span + 2);
}

bool Route::release_one(double since) {
    for (std::size_t i = 1; i + 1 < bends_.size(); ++i) {
        const Bend& bend = bends_[i];
        Point& point = points_[bend.point];
        if (!(bend.angle < 0) || point.radius == 0) continue;
        note_change(point, time_of_zero(bend.last_angle, bend.angle, since, time_));
        take_out(i);
        // No span may run from a body to itself.
        while (bends_.size() > 2 && points_[bends_[i - 1].point].body == points_[bends_[i].point].body) {
            if (i + 1 == bends_.size()) --i;
            if (i > 1 && bends_[i - 1].turn == bends_[i].turn) bends_[i - 1].angle += bends_[i].angle;
            points_[bends_[i].point].changed_at = time_;
            take_out(i);
        }
        return true;
    }
    return false;
}

[[gnu::noinline]] void Route::take_out(std::size_t bend) {
    --points_[bends_[bend].point].unreported;
    bends_.erase(bends_.begin() + static_cast<std::ptrdiff_t>(bend));
    respan(bend - 1, bend);
}

/// Lays the spans from one bend to a later one afresh, and with them the angles at their ends.
[[gnu::noinline]] void Route::respan(std::size_t first, std::size_t last) {
    spend(300);
    for (std::size_t i = first; i < last; ++i)
        bends_[i].span = span_between(stop_of(bends_[i]), stop_of(bends_[i + 1]));
    for (std::size_t i = std::max<std::size_t>(first, 1); i <= last && i + 1 < bends_.size(); ++i) {
        Bend& bend = bends_[i];
        if (points_[bend.point].radius > 0)
            bend.angle = wrap_angle(bend.turn, bends_[i - 1].span, bend.span, bend.angle);
    }
}

/// Returns the deepest, and sets the stride.
Route::Catch Route::find_catch() {
    spend(15 * bends_.size() + 4 * bends_.size() * points_.size());
    stride_ = clearance_ = never;
    for (std::size_t i = 0; i + 1 < bends_.size() && bends_.size() > 2; ++i) {
        if (wider_radius(i) > 0 && can_turn(i)) stride_ = std::min(stride_, widest_turn * arm_of(i));
    }
    Catch deepest;
    for (std::uint32_t index = 2; index < points_.size(); ++index) {
        Point& point = points_[index];
        if (!point.catches) continue;
        double clearance = never;
        for (std::size_t i = 0; i + 1 < bends_.size(); ++i) {
            if (bends_[i].point == index || bends_[i + 1].point == index) continue;
            const Span& span = bends_[i].span;
            const Vec2 line = point.at - tangent_point(stop_of(bends_[i]), span.direction);
            const double along = dot(span.direction, line);
            const double height = cross(span.direction, line);
            const double gap = std::max({std::abs(height), -along, along - span.length}) - point.radius;
            clearance = std::min(clearance, gap);
            const Catch found{i, index, height > 0 ? Turn::ccw : Turn::cw, -gap};
            if (found.depth > std::max(deepest.depth, grazing * point.radius) && along > 0 && along < span.length) {
                if (bends_.size() - 2 >= keys::String::over.most()) {
                    overflowed_ = true;
                } else if (may_catch(found)) {
                    deepest = found;
                }
            }
        }
        if (clearance >= 0) point.clearance = clearance;
        clearance_ = std::min(clearance_, clearance);
        stride_ = std::min(stride_, std::max(clearance, 0.0) + deepest_stride * point.radius);
    }
    return deepest;
}

/// A string can end at a point that lies inside a disc, since a point collides with nothing. If that end is passing
/// through, the string catches when the end draws level with the centre, and is round the disc when the end comes out.
[[gnu::noinline]] bool Route::may_catch(const Catch& found) const {
    spend(150);
    const Point& point = points_[found.point];
    const Stop stop = stop_of({found.point, found.turn});
    const Span before = span_between(stop_of(bends_[found.span]), stop);
    const Span after = span_between(stop, stop_of(bends_[found.span + 1]));
    const double angle = wrap_angle(found.turn, before, after, 0);
    if (!(angle > 0) || (before.length == 0 && after.length == 0)) return false;
    if (before.length > 0 && after.length > 0) return true;
    const Point& inside = points_[bends_[before.length == 0 ? found.span : found.span + 1].point];
    const double jump = before.length + point.radius * angle + after.length - bends_[found.span].span.length;
    return (inside.hook.mover != 0 || point.hook.mover != 0) && std::abs(jump) < tolerable_jump * point.radius &&
           tautline::length(inside.at - point.at) > tolerable_jump * point.radius;
}

std::uint32_t Route::write_pulls(std::span<Term> terms) const {
    for (std::size_t i = 0; i < points_.size(); ++i) terms[i] = {points_[i].hook.mover, {}};
    for (std::size_t i = 0; i + 1 < bends_.size(); ++i) {
        terms[points_[bends_[i].point].term].direction += bends_[i].span.direction;
        terms[points_[bends_[i + 1].point].term].direction -= bends_[i].span.direction;
    }
    std::uint32_t count = 0;
    for (const Term& term : terms.first(points_.size())) {
        if (term.point != 0 && term.direction != Vec2{}) terms[count++] = term;
    }
    return count;
}

bool Route::may_pull_on_ground() const {
    return std::ranges::any_of(points_, [](const Point& point) { return point.hook.mover == 0; });
}

bool Route::may_change(double apart) const {
    for (std::size_t i = 1; i + 1 < bends_.size(); ++i) {
        const double turn = (can_turn(i - 1) ? apart / arm_of(i - 1) : 0) + (can_turn(i) ? apart / arm_of(i) : 0);
        if (points_[bends_[i].point].radius > 0 && bends_[i].angle < turn) return true;
    }
    return clearance_ < apart;
}

void Route::note_change(Point& point, double time) {
    point.changed_at = time;
    first_change_ = std::min(first_change_, time);
}

void Route::report(const Frame& frame, StringId string, Scratch<Event>& events) {
    for (Point& point : points_) {
        const BodyId body = frame.state.bodies.ids[point.body];
        const double time = frame.start + point.changed_at;
        for (; point.unreported > 0; --point.unreported) {
            if (frame.wants_more(events)) events.add({time, StringCaught{string, body}});
        }
        for (; point.unreported < 0; ++point.unreported) {
            if (frame.wants_more(events)) events.add({time, StringReleased{string, body}});
        }
    }
}

void Route::store(const State& state, CouplingOutcome& outcome) const {
    assert(bends_.size() - 2 <= keys::String::over.most() && "a string keeps to its limit of wraps");
    outcome.over.clear();
    for (const Bend& bend : std::span(bends_).subspan(1, bends_.size() - 2))
        outcome.over.push_back({state.bodies.ids[points_[bend.point].body], bend.turn, bend.angle});
    outcome.sway = std::sqrt(sway_squared_);
}

}  // namespace tautline::physics
