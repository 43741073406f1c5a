#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "common/geometry/span.hpp"
#include "server/physics/routing.hpp"
#include "server/physics/world.hpp"

namespace tautline::physics {

inline CircleOf circles_of(const World& world) {
    return [&world](BodyId id) { return Circle{world.body(id).position, world.body(id).radius}; };
}

/// The ends of each straight part of a string's route.
inline std::vector<std::pair<Vec2, Vec2>> spans_of(const World& world, const String& string) {
    std::vector<Stop> stops{{world.body(string.a).position + string.offset_a}};
    for (const Wrap& wrap : string.over)
        stops.push_back({world.body(wrap.body).position, world.body(wrap.body).radius * sign_of(wrap.turn)});
    stops.push_back({world.body(string.b).position + string.offset_b});
    std::vector<std::pair<Vec2, Vec2>> spans;
    for (std::size_t i = 1; i < stops.size(); ++i) {
        const Span span = span_between(stops[i - 1], stops[i]);
        if (span.length > 0)
            spans.emplace_back(tangent_point(stops[i - 1], span.direction), tangent_point(stops[i], span.direction));
    }
    return spans;
}

/// Whether a span lies more than `depth` of a radius inside a disc, other than the string's own ends. A span that ends
/// inside the disc does not count, since a point collides with nothing.
inline bool cuts_a_body(const World& world, const String& string, double depth) {
    for (const auto& [from, to] : spans_of(world, string)) {
        for (const BodyId id : world.body_ids()) {
            const Body body = world.body(id);
            const double share = std::clamp(dot(body.position - from, to - from) / length_squared(to - from), 0.0, 1.0);
            const double ends = std::min(length(body.position - from), length(body.position - to));
            if (id != string.a && id != string.b && (depth == 0 || ends > body.radius) &&
                length(from + (to - from) * share - body.position) < body.radius * (1 - depth - 1e-9))
                return true;
        }
    }
    return false;
}

}  // namespace tautline::physics
