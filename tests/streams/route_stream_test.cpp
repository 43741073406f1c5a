// Strings that wrap, from a real room to a replica.

#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

#include <tautline/route_path.hpp>

#include "tests/streams/stream.hpp"

namespace tautline::testing {
namespace {

constexpr double galileos_peg_radius = 0.05;

/// Each has a hook, a peg half a metre below it, and a bob on 1 m of string, in that order.
physics::World galileos_pendulums(int count) {
    physics::World world;
    for (int i = 0; i < count; ++i) {
        const Vec2 top{3.0 * i, 0};
        const double angle = 0.5 + 0.4 * i / count;
        const BodyId hook = world.add(physics::Body{.position = top, .radius = 0, .fixed = true});
        world.add(physics::Body{.position = top + Vec2{0.05, -0.5}, .radius = galileos_peg_radius, .fixed = true});
        const BodyId bob =
            world.add(physics::Body{.position = top - Vec2{std::sin(angle), std::cos(angle)}, .radius = 0.05});
        world.add(physics::String{.a = hook, .b = bob, .length = 1, .wraps = true});
    }
    return world;
}

double distance_to(const RouteSpan& span, Vec2 point) {
    const Vec2 line = span.to - span.from;
    return length(span.from + line * std::clamp(dot(point - span.from, line) / length_squared(line), 0.0, 1.0) - point);
}

TEST(RouteStream, NoStringIsDrawnThroughItsPegOrOffItsLengthOnBadWifi) {
    // At their busiest the routes take more than one datagram.
    Stream stream(galileos_pendulums(300), bad_wifi);
    stream.run_for(0.3);
    std::size_t most_wrapped = 0;
    std::vector<double> errors;
    int through_a_peg = 0;
    stream.run_for(4, [&] {
        const Snapshot frame = stream.frame();
        most_wrapped = std::max(most_wrapped, frame.routes.size());
        for (std::size_t i = 0; i < frame.structure->strings.size(); ++i) {
            const RoutePath path = path_of(frame, frame.structure->strings[i]);
            errors.push_back(std::abs(path.length - 1));
            for (const RouteSpan& span : path.spans)
                through_a_peg +=
                    distance_to(span, frame.bodies[3 * i + 1].position) < galileos_peg_radius - 1e-3 ? 1 : 0;
        }
    });
    std::ranges::sort(errors);
    RecordProperty("error", std::to_string(errors[errors.size() * 99 / 100]));
    EXPECT_EQ(most_wrapped, 300);
    EXPECT_EQ(through_a_peg, 0);
    EXPECT_LT(errors[errors.size() * 99 / 100], 0.01);
}

}  // namespace
}  // namespace tautline::testing
