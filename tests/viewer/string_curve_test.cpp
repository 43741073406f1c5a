#include "client/viewer/string_curve.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tests/viewer/sketch.hpp"

namespace tautline::viewer {
namespace {

constexpr Vec2 gravity{0, -9.81};

double reach_along(const std::vector<Vec2>& points, Vec2 direction) {
    return dot(std::ranges::max(points, {}, [&](Vec2 point) { return dot(point, direction); }), direction);
}

TEST(StringCurve, IsStraightWhenTautOrStretched) {
    for (const double string_length : {5.0, 4.9, 5 * (1 + hidden_slack / 2)}) {
        EXPECT_THAT(string_curve({0, 0}, {3, 4}, string_length, gravity),
                    ::testing::ElementsAre(Vec2{0, 0}, Vec2{3, 4}));
    }
}

TEST(StringCurve, HangsAsTheUnitCatenary) {
    // y = cosh x from x = -1 to 2 has the length sinh 2 + sinh 1.
    const double string_length = (std::sinh(2) + std::sinh(1)) / (1 - hidden_slack);
    const std::vector<Vec2> points = string_curve({-1, std::cosh(1)}, {2, std::cosh(2)}, string_length, gravity);
    ASSERT_GT(points.size(), 10U);
    for (const Vec2 point : points) EXPECT_NEAR(point.y, std::cosh(point.x), 1e-9);
}

TEST(StringCurve, IsTrueToItsLengthAtEveryAngleAndSlackness) {
    for (const Vec2 pull : {gravity, Vec2{3, 4}, Vec2{0, 0}}) {
        for (int degrees = 0; degrees < 360; degrees += 15) {
            for (const double distance : {0.0, 1e-9, 0.01, 0.5, 1.9, 2 * (1 - 1.001 * hidden_slack)}) {
                const double angle = degrees * std::numbers::pi / 180;
                const Vec2 a{7, -3};
                const Vec2 b = a + Vec2{std::cos(angle), std::sin(angle)} * distance;
                const std::vector<Vec2> points = string_curve(a, b, 2, pull);
                SCOPED_TRACE(::testing::Message() << degrees << " degrees, " << distance << " m apart");
                EXPECT_EQ(points.front(), a);
                EXPECT_EQ(points.back(), b);
                EXPECT_NEAR(length_along(points), 2, 2 * 2 * hidden_slack);
            }
        }
    }
}

TEST(StringCurve, FoldsBelowEndsThatArePlumb) {
    // Of 3 m, one spans the ends and the other two go down and back up.
    EXPECT_NEAR(reach_along(string_curve({0, 1}, {0, 0}, 3, gravity), {0, -1}), 1, 0.01);
}

TEST(StringCurve, SagsAlongGravityWhereverThatPoints) {
    // A shallow catenary is a parabola, whose sag is sqrt(3 w (L - w) / 8).
    const std::vector<Vec2> points = string_curve({0, 0}, {0, 1}, 1.02 / (1 - hidden_slack), {5, 0});
    EXPECT_NEAR(reach_along(points, {1, 0}), std::sqrt(3 * 0.02 / 8), 1e-3);
    EXPECT_NEAR(reach_along(points, {-1, 0}), 0, 1e-12);
}

TEST(StringCurve, LiesOnTheNearestFloorBelowIt) {
    const std::vector<WallInfo> floors{{.a = {-5, -0.1}, .b = {5, -0.1}}, {.a = {5, 0}, .b = {-5, 0}}};
    std::vector<Vec2> points = string_curve({0, 0.25}, {0.5, 0.25}, 1.2, gravity);
    ASSERT_GT(reach_along(points, {0, -1}), 0.1);
    rest_on_walls(points, floors, 0.01);
    EXPECT_NEAR(reach_along(points, {0, -1}), -0.01, 1e-12);
    EXPECT_EQ(points.front(), (Vec2{0, 0.25}));
    EXPECT_EQ(points.back(), (Vec2{0.5, 0.25}));
}

TEST(StringCurve, HangsFreelyPastTheEndOfAShelfAndUnderACeiling) {
    const std::vector<WallInfo> walls{{.a = {-5, 0}, .b = {0.92, 0}}, {.a = {-5, 0.2}, .b = {5, 0.2}}};
    const std::vector<Vec2> free = string_curve({0, 0.1}, {2, 0.15}, 4, gravity);
    std::vector<Vec2> points = free;
    rest_on_walls(points, walls, 0);
    for (std::size_t i = 1; i + 1 < points.size(); ++i) {
        const Vec2 expected{free[i].x, free[i].x <= 0.92 ? std::max(free[i].y, 0.0) : free[i].y};
        EXPECT_THAT(points[i], IsNear(expected, 1e-12));
    }
}

}  // namespace
}  // namespace tautline::viewer
