#include "client/viewer/route_curve.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "client/viewer/outlines.hpp"
#include "client/viewer/string_curve.hpp"
#include "tests/viewer/sketch.hpp"

namespace tautline::viewer {
namespace {

using std::numbers::pi;

/// From (-2, 1) over the top of a wheel of radius 1 at the origin, and down to (1, -4).
std::vector<Vec2> over_a_wheel(double slack, int laps = 0) {
    Sketch sketch;
    const BodyId wheel = sketch.add({.radius = 1}, {0, 0});
    const double angle = pi / 2 + 2 * pi * laps;
    const StringInfo string{
        .id = StringId{1}, .a = sketch.add({}, {-2, 1}), .b = sketch.add({}, {1, -4}), .length = 6 + angle + slack};
    sketch.structure.strings = {string};
    sketch.routes = {{string.id, string.length, {{wheel, Turn::cw, angle}}}};
    return route_curve(sketch.snapshot(), string, {.chord_error = 1e-4});
}

TEST(RouteCurve, RunsAlongTangentsAndTheRim) {
    const std::vector<Vec2> points = over_a_wheel(0);
    EXPECT_THAT(points[1], IsNear(Vec2{0, 1}, 1e-12));
    EXPECT_THAT(points[points.size() - 2], IsNear(Vec2{1, 0}, 1e-12));
    for (std::size_t i = 1; i + 1 < points.size(); ++i) EXPECT_NEAR(length(points[i]), 1, 1e-12);
    EXPECT_NEAR(length_along(points), 6 + pi / 2, 1e-3);
}

TEST(RouteCurve, DrawsOneLapForMany) { EXPECT_NEAR(length_along(over_a_wheel(0, 1000)), 6 + 2.5 * pi, 1e-3); }

TEST(RouteCurve, SharesSlackAmongSpansByTheirLength) {
    const std::vector<Vec2> points = over_a_wheel(0.6);
    const auto on_top = std::ranges::find_if(points, [](Vec2 point) { return length(point - Vec2{0, 1}) < 1e-9; });
    ASSERT_NE(on_top, points.end());
    EXPECT_NEAR(length_along({points.begin(), on_top + 1}), 2.2, 2.2 * 2 * hidden_slack);
    EXPECT_NEAR(length_along(points), 6.6 + pi / 2, 8.2 * 2 * hidden_slack);
}

TEST(Outlines, AnArcWallGoesTheWayOfItsThirdPoint) {
    for (const auto& [through, angle] : {std::pair{Vec2{1.2, 1.6}, pi / 2}, std::pair{Vec2{-2, 0}, 1.5 * pi}}) {
        const std::vector<Vec2> points = wall_points({.a = {2, 0}, .b = {0, 2}, .through = through}, 1e-4);
        for (const Vec2 point : points) EXPECT_NEAR(length(point), 2, 1e-12);
        EXPECT_NEAR(length_along(points), 2 * angle, 1e-3);
    }
}

TEST(Outlines, ASlackStringLiesInABowlAndNotOnItsChord) {
    const std::vector<WallInfo> bowl{{.a = {-1, 0}, .b = {1, 0}, .through = Vec2{0, -1}}};
    std::vector<Vec2> points = string_curve({-0.5, 0.1}, {0.5, 0.1}, 5, {0, -10});
    rest_on_walls(points, bowl, 0.01);
    EXPECT_NEAR(std::ranges::min(points, {}, &Vec2::y).y, -0.99, 0.006);
}

TEST(Outlines, ACoilKeepsItsTurnsAndWidthAsItStretches) {
    const std::vector<Vec2> rest = coil_points({0, 0}, {1, 0}, 1);
    EXPECT_GT(length_along(rest), 2);
    for (const double reach : {0.01, 3.0}) {
        const std::vector<Vec2> points = coil_points({0, 0}, {reach, 0}, 1);
        EXPECT_TRUE(std::ranges::equal(points, rest, {}, &Vec2::y, &Vec2::y));
        EXPECT_TRUE(std::ranges::all_of(points, [&](Vec2 point) { return point.x >= 0 && point.x <= reach; }));
    }
}

}  // namespace
}  // namespace tautline::viewer
