#include "client/viewer/region.hpp"

#include <numbers>

#include "tests/viewer/sketch.hpp"

namespace tautline::viewer {
namespace {

void expect_region(const Sketch& sketch, Vec2 min, Vec2 max) {
    const Extent region = region_to_show(sketch.snapshot());
    EXPECT_THAT(region.min, IsNear(min, 1e-12));
    EXPECT_THAT(region.max, IsNear(max, 1e-12));
}

/// Two strings of 1 m hang straight down from the origin, ending in a bob of radius 0.25 m.
Sketch double_pendulum() {
    Sketch sketch;
    const BodyId pivot = sketch.add({.fixed = true}, {0, 0});
    const BodyId knot = sketch.add({}, {0, -1});
    const BodyId bob = sketch.add({.radius = 0.25}, {0, -2});
    sketch.structure.strings = {{.a = pivot, .b = knot, .length = 1}, {.a = bob, .b = knot, .length = 1}};
    return sketch;
}

TEST(Region, HoldsBodiesWallsAndZones) {
    Sketch sketch;
    sketch.add({.radius = 1}, {0, 5});
    sketch.structure.walls = {{.a = {-4, 0}, .b = {2, 0}}};
    sketch.structure.zones = {{.shape = Disc{{3, 0}, 0.5}}, {.shape = Rect{{0, -2}, {1, -1}}}};
    expect_region(sketch, {-4, -2}, {3.5, 6});
}

TEST(Region, LeavesRoomForAHangingBodyToSwing) { expect_region(double_pendulum(), {-2.25, -2.25}, {2.25, 0.25}); }

TEST(Region, WithoutGravityLeavesRoomAllRound) {
    Sketch sketch = double_pendulum();
    sketch.structure.gravity = {0, 0};
    expect_region(sketch, {-2.25, -2.25}, {2.25, 2.25});
}

TEST(Region, KeepsToWallsThatEncloseTheSwing) {
    Sketch sketch = double_pendulum();
    sketch.structure.walls = {{.a = {-1, 0}, .b = {-1, -3}}, {.a = {1, 0}, .b = {1, -3}}};
    expect_region(sketch, {-1, -3}, {1, 0});
}

TEST(Region, ShowsABodyFallingInButNotOneFallingAway) {
    Sketch sketch;
    sketch.structure.walls = {{.a = {-5, 0}, .b = {5, 0}}};
    sketch.add({.radius = 1}, {0, 100}, {0, -3});
    sketch.add({.radius = 1}, {6, -900}, {0, -130});
    expect_region(sketch, {-5, 0}, {5, 101});
}

TEST(Region, HoldsAnArcsBulgeAndADrivesPath) {
    Sketch sketch;
    sketch.add({.radius = 0.5, .fixed = true, .drive = DriveInfo{.sine = {0, 2}, .origin = {0, 1}}}, {0, 1});
    sketch.structure.walls = {{.a = {-3, 0}, .b = {3, 0}, .through = Vec2{0, -3}}};
    const Extent region = region_to_show(sketch.snapshot());
    EXPECT_THAT(region.min, IsNear(Vec2{-3, -3}, 2e-3));
    EXPECT_THAT(region.max, IsNear(Vec2{3, 3.5}, 2e-3));
}

TEST(Region, LeavesRoomForRodsToSwingAndSpringsToStretch) {
    Sketch sketch = double_pendulum();
    sketch.structure.gravity = {0, -10};
    sketch.structure.strings.clear();
    for (BodyInfo& body : sketch.structure.bodies) body.mass = 1;
    sketch.structure.rods = {{.a = BodyId{1}, .b = BodyId{2}, .length = 1}};
    sketch.structure.springs = {{.a = BodyId{2}, .b = BodyId{3}, .length = 1, .stiffness = 40}};  // 2 m g / k is 0.5 m.
    expect_region(sketch, {-2.75, -2.75}, {2.75, 0.25});
}

TEST(Region, LeavesRoomForAWeightOverAPulleyToFall) {
    Sketch sketch;
    const BodyId wheel = sketch.add({.radius = 1, .fixed = true}, {0, 0});
    const double half_turn = std::numbers::pi;
    sketch.structure.strings = {
        {.id = StringId{1}, .a = sketch.add({}, {-1, -2}), .b = sketch.add({}, {1, -3}), .length = 5 + half_turn}};
    sketch.routes = {{StringId{1}, 5 + half_turn, {{wheel, Turn::cw, half_turn}}}};
    expect_region(sketch, {-1, -5}, {1, 1});
}

TEST(Region, OfAnEmptyWorldHoldsTheOrigin) { EXPECT_TRUE(region_to_show(Sketch{}.snapshot()).contains({0, 0})); }

}  // namespace
}  // namespace tautline::viewer
