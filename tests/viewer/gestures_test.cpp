#include "client/viewer/gestures.hpp"

#include "client/viewer/flick.hpp"
#include "tests/viewer/sketch.hpp"

namespace tautline::viewer {
namespace {

class Gesture : public ::testing::Test {
protected:
    /// Presses at one world point and moves to another.
    void drag(Vec2 from, Vec2 to) {
        const Vec2 end = camera.to_screen(to);
        gestures.press(camera.to_screen(from), sketch.snapshot(), camera);
        gestures.move(end, camera);
    }

    std::optional<Flick> release() { return gestures.release(sketch.snapshot(), camera); }

    Sketch sketch;
    BodyId ball = sketch.add({.radius = 0.5, .mass = 2}, {0, 0});
    Camera camera = square_camera();
    Gestures gestures;
};

TEST_F(Gesture, FlicksTowardThePointerOnce) {
    drag({0.2, 0}, {3, 4});
    const Flick flick = release().value();
    EXPECT_EQ(flick.body, ball);
    EXPECT_THAT(flick.impulse / length(flick.impulse), IsNear(Vec2{0.6, 0.8}, 1e-9));
    EXPECT_FALSE(release());
}

TEST_F(Gesture, GivesLightAndHeavyBodiesTheSameSpeed) {
    sketch.add({.radius = 0.5, .mass = 2000}, {2, 0});
    drag({0, 0}, {0, 1});
    const Vec2 light = release().value().impulse;
    drag({2, 0}, {2, 1});
    EXPECT_THAT(release().value().impulse / 2000, IsNear(light / 2, 1e-9));
}

TEST_F(Gesture, AimsFromWhereTheBodyHasMovedTo) {
    drag({0, 0}, {1, 1});
    sketch.states[0].position = {1, 3};
    const Vec2 impulse = release().value().impulse;
    EXPECT_THAT(impulse / length(impulse), IsNear(Vec2{0, -1}, 1e-9));
}

TEST_F(Gesture, AClickOrACancelledDragFlicksNothing) {
    drag({0.3, 0}, {0.32, 0});
    EXPECT_FALSE(release());
    drag({0, 0}, {1, 1});
    gestures.cancel();
    EXPECT_FALSE(release());
}

TEST_F(Gesture, ABodyRemovedWhileHeldIsLetGo) {
    drag({0, 0}, {1, 1});
    sketch = {};
    EXPECT_FALSE(gestures.focus(sketch.snapshot(), camera));
    EXPECT_FALSE(release());
}

TEST_F(Gesture, DraggingEmptySpaceOrAFixedBodyPans) {
    sketch.add({.radius = 0.5, .fixed = true}, {3, 3});
    for (const Vec2 start : {Vec2{-3, 0}, Vec2{3, 3}}) {
        const Vec2 end = camera.to_screen(start + Vec2{1, 0});
        drag(start, start + Vec2{1, 0});
        EXPECT_THAT(camera.to_screen(start), IsNear(end, 1e-9));
        EXPECT_FALSE(release());
    }
}

TEST_F(Gesture, HoverFollowsThePointerUntilItLeavesTheWindow) {
    gestures.move(camera.to_screen({0, 0}), camera);
    EXPECT_EQ(gestures.focus(sketch.snapshot(), camera), ball);
    gestures.leave();
    EXPECT_FALSE(gestures.focus(sketch.snapshot(), camera));
}

TEST_F(Gesture, PicksAPointMassFromNearbyAndTheNearerOfTwo) {
    const BodyId left = sketch.add({.radius = 0, .mass = 1}, {2, 0});
    const BodyId right = sketch.add({.radius = 0, .mass = 1}, {2.1, 0});
    const auto pick = [&](double points) {
        return pick_body(sketch.snapshot(), camera, camera.to_screen({2, 0}) + Vec2{points, 0});
    };
    EXPECT_EQ(pick(-pick_tolerance - 1), std::nullopt);
    EXPECT_EQ(pick(-pick_tolerance + 1), left);
    EXPECT_EQ(pick(4), left);
    EXPECT_EQ(pick(6), right);
}

TEST(FlickVelocity, HalfAViewOfArrowThrowsABodyAtLeastAViewHigh) {
    for (const double height : {0.01, 1.0, 1000.0}) {
        const double speed = flick_velocity({0, height / 2}, height, {0, -9.81}).y;
        EXPECT_GE(speed * speed / (2 * 9.81), height * (1 - 1e-12));
    }
}

TEST(FlickVelocity, WithoutGravityLooksTheSameAtAnyScale) {
    const Vec2 small = flick_velocity({0.1, 0}, 1, {0, 0});
    EXPECT_GT(small.x, 0);
    EXPECT_THAT(flick_velocity({100, 0}, 1000, {0, 0}), IsNear(small * 1000, 1e-9));
}

}  // namespace
}  // namespace tautline::viewer
