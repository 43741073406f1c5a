// Routes in a timeline, on a string from (-2, 0) to (2, 0) that pegs of radius 0.25 push against.

#include "client/sdk/src/routes_between.hpp"

#include <cmath>
#include <numbers>

#include <gmock/gmock.h>

#include <tautline/route_path.hpp>

#include "client/sdk/src/timeline.hpp"
#include "tests/common/falling_world.hpp"

namespace tautline::testing {
namespace {

using std::numbers::pi;

constexpr double peg_radius = 0.25;
constexpr BodyId first_peg{3};
constexpr BodyId second_peg{4};

/// rad that the string lies on a peg at (0, y) which pushes it upward: twice the slope of the tangent from an end.
double angle_on_peg(double y) { return 2 * (std::atan2(y, 2) + std::asin(peg_radius / std::hypot(2, y))); }

class RoutesBetween : public ::testing::Test {
protected:
    RoutesBetween() {
        structure->gravity = {};
        for (BodyInfo& body : structure->bodies) body.radius = peg_radius;
        structure->strings = {{.id = StringId{1}, .name = "cord", .a = BodyId{1}, .b = BodyId{2}, .length = 5}};
    }

    /// A tenth of a second after the one before.
    Snapshot next(std::vector<Wrap> over, double string_length = 5) {
        Snapshot snapshot{.sequence = tick + 1, .tick = tick, .time = tick / tick_rate, .structure = structure};
        for (BodyState body : start) {
            body.position += body.velocity * snapshot.time;
            snapshot.bodies.push_back(body);
        }
        if (!over.empty() || structure->strings[0].reel)
            snapshot.routes = {{StringId{1}, string_length, std::move(over)}};
        tick += 6;
        return snapshot;
    }

    [[nodiscard]] std::vector<Wrap> wraps_at(double time) const {
        const Snapshot world = timeline.sample(time);
        const StringRoute* route = world.find_route("cord");
        return route != nullptr ? route->over : std::vector<Wrap>{};
    }

    void expect_only(double time, BodyId body, double angle) const {
        const std::vector<Wrap> over = wraps_at(time);
        ASSERT_EQ(over.size(), 1) << "at " << time;
        EXPECT_EQ(over[0].body, body) << "at " << time;
        EXPECT_NEAR(over[0].angle, angle, 1e-12) << "at " << time;
    }

    std::shared_ptr<Structure> structure = std::make_shared<Structure>(falling_structure(4));
    std::vector<BodyState> start{{BodyId{1}, {-2, 0}}, {BodyId{2}, {2, 0}}, {first_peg, {0, -9}}, {second_peg, {0, 9}}};
    std::uint64_t tick = 0;
    Timeline timeline;
};

TEST_F(RoutesBetween, ACatchShowsFromTheInstantOfTouching) {
    start[2] = {first_peg, {0, -0.55}, {0, 10}};  // It touches at 0.03 s.
    timeline.add(next({}), {});
    timeline.add(next({{first_peg, Turn::cw, angle_on_peg(0.45)}}), {});
    EXPECT_TRUE(wraps_at(0.0299).empty());
    for (const double time : {0.0301, 0.07, 0.15}) expect_only(time, first_peg, angle_on_peg(10 * time - 0.55));
}

TEST_F(RoutesBetween, OnePegLeavesAndAnotherCatchesWithinAnInterval) {
    start[2] = {first_peg, {0, 0.05}, {0, -10}};   // It leaves at 0.03 s.
    start[3] = {second_peg, {0, 0.85}, {0, -10}};  // It touches from above at 0.06 s.
    timeline.add(next({{first_peg, Turn::cw, angle_on_peg(0.05)}}), {});
    timeline.add(next({{second_peg, Turn::ccw, angle_on_peg(0.15)}}), {});
    expect_only(0.0299, first_peg, angle_on_peg(0.05 - 0.299));
    EXPECT_TRUE(wraps_at(0.0301).empty());
    EXPECT_TRUE(wraps_at(0.0599).empty());
    expect_only(0.0601, second_peg, angle_on_peg(0.601 - 0.85));
}

TEST_F(RoutesBetween, APegBeyondTheStringsEndIsNotWrappedEarly) {
    start[2] = {first_peg, {2.8, 0.6}, {-28, -6}};
    timeline.add(next({}), {});
    timeline.add(next({{first_peg, Turn::cw, angle_on_peg(0)}}), {});
    EXPECT_TRUE(wraps_at(0.001).empty());
}

TEST_F(RoutesBetween, RoundedAnglesGiveOnlyTheLaps) {
    start[2].position = {0, 1};
    for (int i = 0; i < 2; ++i) {
        Snapshot rounded = next({{first_peg, Turn::cw, 6 * pi + 1}});
        rounded.exact = false;
        timeline.add(rounded, {});
    }
    for (const double time : {0.0, 0.05}) expect_only(time, first_peg, 6 * pi + angle_on_peg(1));
}

TEST_F(RoutesBetween, AReelsLengthAndACatchAreBridgedOverLostRoutes) {
    structure->strings[0].reel = ReelInfo{1, 2};
    start[2] = {first_peg, {0, -0.55}, {0, 10}};
    const std::vector<bool> all_bodies(4, true);
    timeline.add(next({}, 7), {});
    Snapshot lacking = next({});
    lacking.routes.clear();
    ASSERT_TRUE(timeline.add(lacking, all_bodies, SIZE_MAX, /*has_routes=*/false));
    timeline.add(next({{first_peg, Turn::cw, angle_on_peg(1.45)}}, 6.6), {});
    for (const double time : {0.05, 0.1, 0.15}) {
        expect_only(time, first_peg, angle_on_peg(10 * time - 0.55));
        EXPECT_NEAR(timeline.sample(time).length_of(structure->strings[0]), 7 - 2 * time, 1e-12);
    }

    structure = std::make_shared<Structure>(*structure);
    EXPECT_FALSE(timeline.add(next({}), all_bodies, SIZE_MAX, /*has_routes=*/false));
}

TEST_F(RoutesBetween, AWheelThatAnEditAddsShowsOnlyWithItsStructure) {
    timeline.add(next({}), {});
    structure = std::make_shared<Structure>(*structure);
    structure->bodies.push_back({.id = BodyId{5}, .radius = peg_radius});
    start.push_back({BodyId{5}, {0, 1}});
    timeline.add(next({{BodyId{5}, Turn::cw, angle_on_peg(1)}}), {});
    EXPECT_TRUE(wraps_at(0.099).empty());
    expect_only(0.1, BodyId{5}, angle_on_peg(1));
}

TEST_F(RoutesBetween, APathRunsAlongTangentsAndThroughEyes) {
    start = {{BodyId{1}, {-peg_radius, -1}}, {BodyId{2}, {3, -2}}, {first_peg, {0, 0}}, {second_peg, {peg_radius, -2}}};
    structure->bodies[3].radius = 0;
    const Snapshot world = next({{first_peg, Turn::cw, 3}, {second_peg, Turn::cw, -1}});
    const RoutePath path = path_of(world, structure->strings[0]);
    ASSERT_EQ(path.spans.size(), 3);
    EXPECT_LT(length(path.spans[0].to - Vec2{-peg_radius, 0}), 1e-12);
    EXPECT_LT(length(path.spans[1].from - Vec2{peg_radius, 0}), 1e-12);
    EXPECT_EQ(path.spans[2].from, (Vec2{peg_radius, -2}));
    EXPECT_NEAR(path.arcs.at(0).wrap.angle, pi, 1e-12);
    EXPECT_NEAR(path.length, 1 + pi * peg_radius + 2 + (3 - peg_radius), 1e-12);
}

}  // namespace
}  // namespace tautline::testing
