#include "server/scene/built_in.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "server/scene/load.hpp"

namespace tautline::scene {
namespace {

std::vector<std::string> built_in_names() {
    std::vector<std::string> names;
    for (const BuiltIn& built_in : built_ins()) names.emplace_back(built_in.name);
    return names;
}

class BuiltInScene : public testing::TestWithParam<std::string> {
protected:
    void run_for(double seconds) {
        while (world.time() < seconds) world.step();
    }

    Scene scene = load_built_in(GetParam());
    physics::World& world = scene.world;
};

TEST_P(BuiltInScene, HasATitleAndMovesInItsFirstSecond) {
    EXPECT_NE(scene.title, "");
    run_for(0.5);
    EXPECT_GT(world.kinetic_energy(), 0);
}

TEST_P(BuiltInScene, StartsWithNoBodiesOverlapping) {
    std::vector<physics::Body> earlier;
    for (const BodyId id : world.body_ids()) {
        const physics::Body body = world.body(id);
        for (const physics::Body& other : earlier) {
            EXPECT_GE(length(body.position - other.position), body.radius + other.radius - 1e-9) << number(id);
        }
        earlier.push_back(body);
    }
}

TEST_P(BuiltInScene, KeepsItsBodiesWhenTheyAreFlickedHard) {
    constexpr double flick_speed = 20;  // m/s: enough to carry a ball that got out far beyond any of the scenes.
    constexpr double scene_reach = 15;
    const std::vector<BodyId> ids(world.body_ids().begin(), world.body_ids().end());
    Vec2 direction{0.6, 0.8};
    for (const BodyId id : ids) {
        const physics::Body body = world.body(id);
        if (!body.fixed) world.apply_impulse(id, direction * (flick_speed * body.mass));
        direction = perpendicular(direction);
    }
    run_for(2);
    for (const BodyId id : ids) EXPECT_LT(length(world.body(id).position), scene_reach) << number(id);
}

INSTANTIATE_TEST_SUITE_P(All, BuiltInScene, testing::ValuesIn(built_in_names()), [](const auto& scene) {
    std::string name = scene.param;
    std::ranges::replace(name, '-', '_');
    return name;
});

TEST(GaltonBoard, SortsItsBallsIntoABell) {
    constexpr double bin_width = 0.5;  // m
    constexpr double bin_height = 2.45;
    Scene scene = load_built_in("galton-board");
    while (scene.world.time() < 30) scene.world.step();

    std::vector<double> bins;  // Each ball's, counted from the middle one.
    for (const BodyId id : scene.world.body_ids()) {
        const physics::Body body = scene.world.body(id);
        if (body.fixed) continue;
        ASSERT_LT(body.position.y, bin_height) << "ball " << number(id) << " is stuck";
        bins.push_back(std::round(body.position.x / bin_width));
    }
    const auto balls_in = [&bins](int first, int last) {
        return std::ranges::count_if(bins, [=](double bin) { return bin >= first && bin <= last; });
    };
    for (const auto& [flank, tail] :
         {std::pair{balls_in(-4, -2), balls_in(-7, -5)}, {balls_in(2, 4), balls_in(5, 7)}}) {
        EXPECT_GT(balls_in(-1, 1), flank);
        EXPECT_GT(flank, tail);
    }
}

}  // namespace
}  // namespace tautline::scene
