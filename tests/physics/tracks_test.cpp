// A curve made of many short walls takes from a ball what each of its joints takes, and no more.

#include <algorithm>

#include "tests/physics/laboratory.hpp"

namespace tautline::physics {
namespace {

/// Walls whose joints lie on the unit circle, each `turn` rad on from the last. The first starts at the left.
struct Polygon {
    double turn = 0;

    void add_to(World& world, int walls) const {
        for (int i = 0; i < walls; ++i) world.add(Wall{polar(1, pi + i * turn), polar(1, pi + (i + 1) * turn)});
    }

    /// A ball on the middle of a wall: inside the polygon if `radius` is positive, and otherwise outside.
    [[nodiscard]] Body ball_on(int wall, double radius, double restitution, double speed = 0) const {
        const double angle = pi + (wall + 0.5) * turn;
        return {.position = polar(std::cos(turn / 2) - radius, angle),
                .velocity = polar(turn > 0 ? speed : -speed, angle + pi / 2),
                .radius = std::abs(radius),
                .restitution = restitution};
    }
};

struct BowlRun {
    int walls = 0;
    double tick_rate = 60;
    double radius = 0.1;
    double start = 0.25;  ///< Of the way round the bowl.

    [[nodiscard]] Polygon polygon() const { return {pi / walls}; }
    [[nodiscard]] int first_wall() const { return static_cast<int>(start * walls); }
    [[nodiscard]] Body ball(double restitution) const { return polygon().ball_on(first_wall(), radius, restitution); }

    /// J, of the ball above the bottom.
    [[nodiscard]] double energy() const { return g * (ball(0).position.y + 1 - radius); }

    [[nodiscard]] World world_with(const Body& body) const {
        World world(Settings{.tick_rate = tick_rate});
        polygon().add_to(world, walls);
        world.add(body);
        return world;
    }
};

void PrintTo(const BowlRun& run, std::ostream* out) {
    *out << run.walls << " walls, " << run.tick_rate << " Hz, radius " << run.radius << ", from " << run.start;
}

class FineBowl : public testing::TestWithParam<BowlRun> {};

INSTANTIATE_TEST_SUITE_P(Tracks, FineBowl,
                         testing::Values(BowlRun{64}, BowlRun{512, 30}, BowlRun{1000, 1000}, BowlRun{5000},
                                         BowlRun{1000, 60, 0.001}, BowlRun{1000, 60, 0.5},
                                         BowlRun{1000, 60, 0.1, 0.47}));

TEST_P(FineBowl, TakesNothingFromAnElasticBall) {
    World world = GetParam().world_with(GetParam().ball(1));
    const double before = energy_of(world);
    run_for(world, 5);
    EXPECT_NEAR((energy_of(world) - before) / GetParam().energy(), 0, 5e-4);
}

TEST_P(FineBowl, TakesTheCosineOfEachJointFromADeadBallsSpeed) {
    const BowlRun run = GetParam();
    const double turn = run.polygon().turn;
    double height = run.ball(0).position.y;  // That its energy would lift it to.
    for (int joint = run.first_wall() + 1;; ++joint) {
        const double level = polar(1 - run.radius / std::cos(turn / 2), pi + joint * turn).y;
        if (level > height) break;
        height = level + (height - level) * std::pow(std::cos(turn), 2);
    }
    const double loss = g * (run.ball(0).position.y - height);

    World world = run.world_with(run.ball(0));
    const double before = energy_of(world);
    world.step();
    while (world.motions()[0].velocity.x > 0) world.step();
    EXPECT_NEAR((before - energy_of(world)) / loss, 1, 0.03);
}

TEST(Tracks, TwoBallsThatTouchLoseNoMoreThanTwoDeadOnesApart) {
    // On a swing through the angle a, a ball passes a / turn joints, at each of which it loses turn^2 of its kinetic
    // energy. These two swing through less than 2 rad in a second, and have 3/4 of their energy as that on average.
    const BowlRun run{1000};
    const int apart = static_cast<int>(std::ceil(2 * std::asin(0.1 / 0.9) / run.polygon().turn));
    for (const double restitution : {0.0, 0.5, 1.0}) {
        World world = run.world_with(run.ball(restitution));
        world.add(run.polygon().ball_on(run.first_wall() + apart, 0.1, restitution));
        const double before = energy_of(world);
        run_for(world, 1);
        const double loss = (before - energy_of(world)) / (2 * run.energy());
        EXPECT_LT(loss, restitution < 1 ? 1.5 * run.polygon().turn : 5e-4) << restitution;
        EXPECT_GT(loss, -5e-4) << restitution;
    }
}

// At the angle a before the bottom of a circle of radius r, d(v^2)/da = 2 mu v^2 - 2 g r (sin a - mu cos a). So
// v^2 = 2 g r ((1 - 2 mu^2) cos a + 3 mu sin a - c e^(2 mu a)) / (1 + 4 mu^2), with c such that it starts at rest.
TEST(Tracks, FrictionInAFineBowlIsThatOfACircle) {
    const BowlRun run{2000};
    Body rough = run.ball(0);
    const double mu = rough.friction = 0.15;
    World world = run.world_with(rough);
    run_for(world, 0.5);
    const auto angle_of = [](Vec2 position) { return std::atan2(-position.x, -position.y); };
    const auto free_part = [&](double a) { return (1 - 2 * mu * mu) * std::cos(a) + 3 * mu * std::sin(a); };
    const double start = angle_of(rough.position);
    const double now = angle_of(world.motions()[0].position);
    const double squared =
        2 * g * 0.9 * (free_part(now) - free_part(start) * std::exp(2 * mu * (now - start))) / (1 + 4 * mu * mu);
    EXPECT_NEAR(length_squared(world.motions()[0].velocity) / squared, 1, 3e-3);
}

// A joint takes turn^2 / 2 of the speed, which is turn / 2 for each radian. Gravity adds nothing to that.
TEST(Tracks, AFastDeadBallPassesOverAThousandJointsInAFrame) {
    const Polygon ring{2 * pi / 4000};
    World world;
    ring.add_to(world, 4000);
    world.add(ring.ball_on(0, 0.1, 0, 100));
    const double before = energy_of(world);
    run_for(world, 0.05, [&] { EXPECT_FALSE(world.inexact()); });
    const double share = 1 / (1 + 100 * 0.05 / 0.9 * ring.turn / 2);
    EXPECT_NEAR((before - energy_of(world)) / (100 * 100 / 2.0) / (1 - share * share), 1, 0.02);
}

// An elastic ball hops from wall to wall without loss. A dead one lands at the joint's angle to each wall, as in a
// bowl.
TEST(Tracks, AFineHillGivesNothingAndTakesOnlyWhatLandingDoes) {
    for (const int walls : {200, 1000}) {
        for (const double restitution : {0.0, 1.0}) {
            const Polygon hill{-pi / walls};
            World world;
            hill.add_to(world, walls);
            world.add(hill.ball_on(walls / 2, -0.1, restitution, 1.5));
            const double before = energy_of(world);
            run_for(world, 0.3);  // It goes less than half a radian.
            const double loss = (before - energy_of(world)) / world.kinetic_energy();
            EXPECT_LT(loss, restitution == 0 ? 0.5 * pi / walls : 1e-5) << walls;
            EXPECT_GT(loss, -1e-5) << walls;
        }
    }
}

}  // namespace
}  // namespace tautline::physics
