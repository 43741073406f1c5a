#include "server/physics/routing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "common/geometry/span.hpp"

namespace tautline::physics {
namespace {

/// rad short of a whole lap within which a file's string only grazes a body, since its numbers are rounded.
constexpr double grazing = 1e-6;

/// The stops of a string, from its `a` to its `b`.
class Stops {
public:
    Stops(const String& string, const CircleOf& circle_of) : string_(string), circle_of_(circle_of) {}

    [[nodiscard]] Stop at(std::size_t stop, Turn turn) const {
        if (stop == 0) return {circle_of_(string_.a).center + string_.offset_a};
        if (stop > string_.over.size()) return {circle_of_(string_.b).center + string_.offset_b};
        const Circle circle = circle_of_(string_.over[stop - 1].body);
        return {circle.center, circle.radius * sign_of(turn)};
    }

    [[nodiscard]] Stop at(std::size_t stop) const {
        return at(stop, stop > 0 && stop <= string_.over.size() ? string_.over[stop - 1].turn : Turn::cw);
    }

    /// The one that leads to `over[wrap]`, or past the last of those to `b`.
    [[nodiscard]] Span span(std::size_t wrap) const { return span_between(at(wrap), at(wrap + 1)); }

    [[nodiscard]] double radius(std::size_t wrap) const { return std::abs(at(wrap + 1).radius); }

    [[nodiscard]] double angle(std::size_t wrap) const {
        const Wrap& own = string_.over[wrap];
        return wrap_angle(own.turn, span(wrap), span(wrap + 1), own.angle);
    }

private:
    const String& string_;
    const CircleOf& circle_of_;
};

/// rad, short of a whole lap.
double first_part(Turn turn, const Span& before, const Span& after) {
    return wrap_angle(turn, before, after, full_turn / 2 - grazing);
}

/// A wrap's angle depends on its neighbours' turns too, so this keeps the shortest way to each pair of turns.
std::vector<Turn> shortest_turns(const Stops& stops, std::span<const WrittenWrap> written) {
    struct Way {
        double length = std::numeric_limits<double>::infinity();
        std::vector<Turn> turns;  // By stop.
    };
    const auto choices = [&](std::size_t stop) -> std::vector<Turn> {
        if (stop > written.size()) return {Turn::cw};
        const std::optional<Turn> given = written[stop - 1].turn;
        return given ? std::vector{*given} : std::vector{Turn::cw, Turn::ccw};
    };
    std::array<Way, 4> ways{Way{0, {Turn::cw}}};
    for (std::size_t stop = 1; stop <= written.size() + 1; ++stop) {
        for (const Way& way : std::exchange(ways, {})) {
            if (way.turns.empty()) continue;
            const Turn last = way.turns.back();
            const Stop from = stops.at(stop - 1, last);
            for (const Turn turn : choices(stop)) {
                const Span span = span_between(from, stops.at(stop, turn));
                double length = way.length + span.length;
                if (stop > 1) {
                    const Span before = span_between(stops.at(stop - 2, way.turns[stop - 2]), from);
                    length += std::abs(from.radius) * first_part(last, before, span);
                }
                Way& best = ways[(last == Turn::cw ? 0 : 2) + (turn == Turn::cw ? 0 : 1)];
                if (length >= best.length) continue;
                best = {length, way.turns};
                best.turns.push_back(turn);
            }
        }
    }
    return std::ranges::min(ways, {}, &Way::length).turns;
}

/// Takes out one wrap, and any that this leaves next to an end or a wrap on the same body.
void take_out(String& string, std::size_t wrap, const CircleOf& circle_of) {
    std::vector<Wrap>& over = string.over;
    const Stops stops(string, circle_of);
    for (bool again = true; again;) {
        const Span before = stops.span(wrap);
        const Span after = stops.span(wrap + 1);
        over.erase(over.begin() + static_cast<std::ptrdiff_t>(wrap));
        const bool is_first = wrap == 0;
        const bool is_last = wrap == over.size();
        again = (is_first ? string.a : over[wrap - 1].body) == (is_last ? string.b : over[wrap].body);
        if (again && is_first && is_last) return;
        if (again && !is_first && !is_last) {
            // The loop that went out to the body draws tight on the one that it left and came back to.
            Wrap& kept = over[wrap - 1];
            double both = sign_of(kept.turn) * kept.angle + sign_of(over[wrap].turn) * over[wrap].angle;
            if (kept.turn == over[wrap].turn)
                both +=
                    nearest_lap(angle_between(before.direction, after.direction), sign_of(kept.turn) * full_turn / 2);
            kept = {kept.body, both < 0 ? Turn::cw : Turn::ccw, std::abs(both)};
            over.erase(over.begin() + static_cast<std::ptrdiff_t>(wrap));
            return;
        }
        const Vec2 direction = stops.span(wrap).direction;
        if (!is_first)
            over[wrap - 1].angle += sign_of(over[wrap - 1].turn) * angle_between(before.direction, direction);
        if (!is_last) over[wrap].angle += sign_of(over[wrap].turn) * angle_between(direction, after.direction);
        if (is_last && again) --wrap;
    }
}

/// The string less the bodies that it has come away from, with its angles as they are now.
String settled(String string, const CircleOf& circle_of) {
    const Stops stops(string, circle_of);
    for (std::size_t wrap = 0; wrap < string.over.size();) {
        string.over[wrap].angle = stops.angle(wrap);
        if (stops.radius(wrap) > 0 && string.over[wrap].angle < -grazing) {
            take_out(string, std::exchange(wrap, 0), circle_of);
        } else {
            ++wrap;
        }
    }
    return string;
}

}  // namespace

std::vector<Wrap> read_wraps(const String& string, std::span<const WrittenWrap> written, const CircleOf& circle_of) {
    String laid = string;
    laid.over.clear();
    for (const WrittenWrap& wrap : written) laid.over.push_back({wrap.body});
    const Stops stops(laid, circle_of);
    const std::vector<Turn> turns = shortest_turns(stops, written);
    for (std::size_t i = 0; i < written.size() && !turns.empty(); ++i) laid.over[i].turn = turns[i + 1];
    for (std::size_t i = 0; i < written.size(); ++i)
        laid.over[i].angle =
            first_part(laid.over[i].turn, stops.span(i), stops.span(i + 1)) + full_turn * written[i].laps;
    return laid.over;
}

std::vector<WrittenWrap> write_wraps(const String& string, const CircleOf& circle_of) {
    const String now = settled(string, circle_of);
    const Stops stops(now, circle_of);
    std::vector<WrittenWrap> written;
    written.reserve(now.over.size());
    for (const Wrap& wrap : now.over) {
        const std::size_t i = written.size();
        const double laps =
            std::round((wrap.angle - first_part(wrap.turn, stops.span(i), stops.span(i + 1))) / full_turn);
        written.push_back(
            {wrap.body, wrap.turn, static_cast<std::uint32_t>(stops.radius(i) > 0 ? std::max(laps, 0.0) : 0)});
    }
    return written;
}

double route_length(const String& string, const CircleOf& circle_of) {
    const String now = settled(string, circle_of);
    const Stops stops(now, circle_of);
    double length = stops.span(0).length;
    for (std::size_t i = 0; i < now.over.size(); ++i)
        length += stops.radius(i) * now.over[i].angle + stops.span(i + 1).length;
    return length;
}

void refresh_angles(String& string, const CircleOf& circle_of) {
    // A running total keeps its own rounding, so that a restored world has the same bits.
    constexpr double rounding = 1e-9;  // rad
    const Stops stops(string, circle_of);
    for (std::size_t i = 0; i < string.over.size(); ++i) {
        if (stops.radius(i) > 0 && std::abs(stops.angle(i) - string.over[i].angle) > rounding)
            string.over[i].angle = stops.angle(i);
    }
}

String without(String string, BodyId body, const CircleOf& circle_of) {
    for (auto found = string.over.begin();
         (found = std::ranges::find(string.over, body, &Wrap::body)) != string.over.end();)
        take_out(string, static_cast<std::size_t>(found - string.over.begin()), circle_of);
    return string;
}

void follow_move(String& string, BodyId body, const Circle& old, const CircleOf& circle_of) {
    const CircleOf old_circle_of = [&](BodyId id) { return id == body ? old : circle_of(id); };
    const Stops before(string, old_circle_of);
    const Stops after(string, circle_of);
    const auto turn_of = [&](std::size_t span) {
        const Vec2 from = before.span(span).direction;
        const double turn = angle_between(from, after.span(span).direction);
        // A span that is reversed must turn back the way that it came, and rounding would pick either way each time.
        constexpr Vec2 off_any_grid{1, std::numbers::sqrt2};
        return std::abs(turn) > full_turn / 2 - grazing ? std::copysign(turn, cross(from, off_any_grid)) : turn;
    };
    for (std::size_t i = 0; i < string.over.size(); ++i) {
        // An eye that is given a radius takes the way that the string bends there.
        if (before.radius(i) > 0 || after.radius(i) == 0) continue;
        const double bend = angle_between(before.span(i).direction, before.span(i + 1).direction);
        string.over[i] = {body, bend < 0 ? Turn::cw : Turn::ccw, std::abs(bend)};
    }
    for (std::size_t i = 0; i < string.over.size(); ++i)
        string.over[i].angle += sign_of(string.over[i].turn) * (turn_of(i + 1) - turn_of(i));
    refresh_angles(string, circle_of);
}

}  // namespace tautline::physics
