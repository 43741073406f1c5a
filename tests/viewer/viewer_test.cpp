#include "client/viewer/sdl/viewer.hpp"

#include <tautline/testing/test_server.hpp>
#include "client/viewer/theme.hpp"
#include "tests/viewer/picture.hpp"
#include "tests/viewer/sketch.hpp"

namespace tautline::viewer {
namespace {

constexpr const char* two_balls = R"({
  "gravity": [0, 0],
  "bodies": [
    {"name": "ball", "position": [0, 0], "mass": 2, "color": "#ffffff"},
    {"name": "other", "position": [8, -4], "color": "#ffffff"}
  ]
})";

bool is_trouble(Color color) { return color == theme::trouble; }

/// The window on a real server, driven through SDL's event queue.
class OpenViewer : public ::testing::Test {
protected:
    static void SetUpTestSuite() { setenv("SDL_VIDEODRIVER", "offscreen", 1); }

    void send(SDL_Event event) {
        ASSERT_EQ(SDL_PushEvent(&event), 1);
        open = viewer.handle_input();
    }

    void move_to(Vec2 world) {
        const Vec2 screen = viewer.camera().to_screen(world);
        pointer = {static_cast<int>(std::lround(screen.x)), static_cast<int>(std::lround(screen.y))};
        send({.motion = {.type = SDL_MOUSEMOTION, .x = pointer.x, .y = pointer.y}});
    }

    void drag(Vec2 from, Vec2 to) {
        move_to(from);
        send({.button = {.type = SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_LEFT, .x = pointer.x, .y = pointer.y}});
        move_to(to);
        send({.button = {.type = SDL_MOUSEBUTTONUP, .button = SDL_BUTTON_LEFT, .x = pointer.x, .y = pointer.y}});
    }

    void press(SDL_Keycode key) { send({.key = {.type = SDL_KEYDOWN, .keysym = {.sym = key}}}); }

    void scroll(float notches) { send({.wheel = {.type = SDL_MOUSEWHEEL, .preciseY = notches}}); }

    bool shows_trouble() {
        viewer.draw();
        const Picture picture;
        viewer.window().save_png(picture.file());
        return picture.find(is_trouble).area > 0;
    }

    testing::TestServer server{two_balls};
    Client client = server.join();
    Viewer viewer{client};
    SDL_Point pointer{};
    bool open = true;
};

TEST_F(OpenViewer, ADragFlicksTheBallForEveryone) {
    const Client onlooker = server.join();
    drag({0, 0}, {4, -3});
    const Snapshot seen = onlooker.wait_until([](const Snapshot& world) { return world.body("ball").velocity.x != 0; });
    const Vec2 velocity = seen.body("ball").velocity;
    EXPECT_THAT(velocity / length(velocity), IsNear(Vec2{0.8, -0.6}, 0.01));
}

TEST_F(OpenViewer, TheWheelZoomsAboutThePointerAndFFitsAgain) {
    const Camera fitted = viewer.camera();
    move_to({2, -1});
    scroll(3);
    EXPECT_GT(viewer.camera().points_per_metre(), fitted.points_per_metre());
    EXPECT_THAT(viewer.camera().to_screen({2, -1}), IsNear(fitted.to_screen({2, -1}), 1));
    press(SDLK_f);
    EXPECT_THAT(viewer.camera().to_screen({8, -4}), IsNear(fitted.to_screen({8, -4}), 1e-9));
}

TEST_F(OpenViewer, ShowsARefusal) {
    EXPECT_FALSE(shows_trouble());
    move_to({0, 0});
    scroll(-100);
    drag({0, 0}, {-1e7, 0});  // Far outside the window, and far too fast.
    EXPECT_TRUE(testing::eventually([&] { return shows_trouble(); }));
    EXPECT_EQ(client.state().body("ball").velocity, Vec2{});
}

TEST_F(OpenViewer, ShowsALostConnectionAndStaysOpenUntilAsked) {
    server.stop();
    EXPECT_TRUE(testing::eventually([&] { return shows_trouble(); }));
    drag({0, 0}, {1, 1});
    EXPECT_TRUE(open);
    press(SDLK_q);
    EXPECT_FALSE(open);
}

}  // namespace
}  // namespace tautline::viewer
