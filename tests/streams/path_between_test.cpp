#include "client/sdk/src/path_between.hpp"

#include <cmath>

#include "client/sdk/src/timeline.hpp"
#include "tests/common/falling_world.hpp"

namespace tautline::testing {
namespace {

TEST(PathBetween, FindsTheInstantOfABounce) {
    for (const double impact : {0.001, 0.025, 0.04, 0.099}) {
        const auto truth = [&](double time) {
            const double since = time - impact;
            const Vec2 launch = since > 0 ? Vec2{0.5, 4} : Vec2{1, -7};
            return BodyState{{}, (launch + gravity * (since / 2)) * since, launch + gravity * since};
        };
        for (const double time : {0.0005, 0.02, 0.03, 0.07, 0.0995}) {
            const BodyState drawn = loose_path(truth(0), truth(0.1), gravity, 0.1, time);
            EXPECT_LT(length(drawn.position - truth(time).position), 1e-12);
            EXPECT_LT(length(drawn.velocity - truth(time).velocity), 1e-12);
        }
    }
}

TEST(PathBetween, DoesNotHopABallThatSlidesOnTheFloor) {
    const BodyState drawn = loose_path({{}, {0, 0}, {2, 0}}, {{}, {0.185, 0}, {1.7, 0}}, gravity, 0.1, 0.05);
    EXPECT_EQ(drawn.position.y, 0);
    EXPECT_NEAR(drawn.position.x, 2 * 0.05 - 3 * 0.05 * 0.05 / 2, 1e-12);
    EXPECT_NEAR(drawn.velocity.x, 2 - 3 * 0.05, 1e-12);
}

TEST(PathBetween, KeepsASlowBallsSpeedThoughItsPositionsAreRounded) {
    constexpr double speed = 0.024;  // m/s, so two ticks in five move it to the next millimetre.
    const auto known = [](int tick) {
        return BodyState{{}, {std::round(1000 * speed * tick / tick_rate) / 1000, 0}, {speed, 0}};
    };
    for (int tick = 0; tick < 5; ++tick) {
        const BodyState drawn = loose_path(known(tick), known(tick + 1), {}, 1 / tick_rate, 0.5 / tick_rate);
        EXPECT_NEAR(drawn.velocity.x, speed, 1e-12) << tick;
    }
}

TEST(PathBetween, KeepsAWhirlingBobOnItsCircle) {
    Structure structure = falling_structure(2);
    structure.strings.push_back({.id = StringId{1}, .a = BodyId{1}, .b = BodyId{2}, .length = 1});
    Timeline timeline;
    for (const std::uint64_t tick : {0, 3}) {
        Snapshot snapshot = falling_snapshot(structure, tick);
        const Vec2 out{std::cos(10 * snapshot.time), std::sin(10 * snapshot.time)};
        snapshot.bodies[1] = {BodyId{2}, out, perpendicular(out) * 10};
        timeline.add(snapshot, {});
    }
    EXPECT_NEAR(length(timeline.sample(0.025).bodies[1].position), 1, 1e-3);
}

TEST(PathBetween, APlacedBodyJumps) {
    Structure placed = falling_structure(1, 2);
    placed.bodies[0].placements = 1;
    Snapshot after = falling_snapshot(placed, 3);
    after.bodies[0].position = {50, 50};
    Timeline timeline;
    timeline.add(falling_snapshot(falling_structure(1), 0), {});
    timeline.add(after, {});
    EXPECT_LT(length(timeline.sample(0.049).bodies[0].position - falling_body(BodyId{1}, 0.049).position), 0.02);
    EXPECT_EQ(timeline.sample(0.05).bodies[0].position, (Vec2{50, 50}));
}

}  // namespace
}  // namespace tautline::testing
