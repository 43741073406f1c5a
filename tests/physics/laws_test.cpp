// The two laws: circles that meet, and a string that reaches its length.

#include "tests/physics/laboratory.hpp"

namespace tautline::physics {
namespace {

/// Two bodies at the instant of an impact. Velocities are given along the axis from a to b (x) and across it (y).
struct Meeting {
    const char* name;
    double mass_a;
    double mass_b;
    double restitution;
    Vec2 velocity_a;
    Vec2 velocity_b;
};

void PrintTo(const Meeting& meeting, std::ostream* out) { *out << meeting.name; }

Vec2 turned(Vec2 vector, Vec2 axis) { return axis * vector.x + perpendicular(axis) * vector.y; }

/// Along the axis va' = ((ma - e mb) va + (1 + e) mb vb) / (ma + mb); across it nothing changes.
Vec2 rebound(double mass, Vec2 velocity, double other_mass, Vec2 other_velocity, double e) {
    return {((mass - e * other_mass) * velocity.x + (1 + e) * other_mass * other_velocity.x) / (mass + other_mass),
            velocity.y};
}

/// The four axes come first, since formulas that divide by a component fail there.
std::vector<Vec2> axes() { return {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, polar(1, 0.7), polar(1, 2.9), polar(1, 4.4)}; }

constexpr double instant = 0.1234;   // s, well inside a tick.
constexpr double afterwards = 0.25;  // s

/// Runs a meeting whose centres are `distance` apart at `instant`, tied by a string of that length or not at all.
void expect_rebound(const Meeting& meeting, Vec2 axis, double distance, bool tied) {
    SCOPED_TRACE("along " + testing::PrintToString(axis));
    const auto& [name, mass_a, mass_b, e, velocity_a, velocity_b] = meeting;
    const Vec2 place_a{3, -2};
    const Vec2 place_b = place_a + axis * distance;
    World world(weightless);
    const auto launch = [&](Vec2 place, Vec2 velocity, double mass) {
        return world.add(with_mass(mass, ball(place - velocity * instant, velocity, e)));
    };
    const BodyId a = launch(place_a, turned(velocity_a, axis), mass_a);
    const BodyId b = launch(place_b, turned(velocity_b, axis), mass_b);
    if (tied) world.add(String{a, b, distance, e});

    run_for(world, afterwards);

    const Vec2 after_a = turned(rebound(mass_a, velocity_a, mass_b, velocity_b, e), axis);
    const Vec2 after_b = turned(rebound(mass_b, velocity_b, mass_a, velocity_a, e), axis);
    EXPECT_THAT(world.body(a).velocity, IsNear(after_a, exact));
    EXPECT_THAT(world.body(b).velocity, IsNear(after_b, exact));
    EXPECT_THAT(world.body(a).position, IsNear(place_a + after_a * (afterwards - instant), exact));
    EXPECT_THAT(world.body(b).position, IsNear(place_b + after_b * (afterwards - instant), exact));
}

class ImpactLaw : public testing::TestWithParam<Meeting> {};

TEST_P(ImpactLaw, HoldsInEveryDirection) {
    for (const Vec2 axis : axes()) expect_rebound(GetParam(), axis, 0.2, false);
}

INSTANTIATE_TEST_SUITE_P(Circles, ImpactLaw,
                         testing::Values(Meeting{"EqualMassesTrade", 1, 1, 1, {5, 0}, {1, 0}},
                                         Meeting{"DeadImpactJoins", 2, 3, 0, {4, 0}, {-1, 0}},
                                         Meeting{"Oblique", 0.5, 7, 0.6, {3, 2}, {-1, -0.5}},
                                         Meeting{"TargetMovesOnlyAcross", 1, 2, 0.8, {2, 0}, {0, 3}},
                                         Meeting{"MillionToOne", 1e6, 1, 1, {1, 0.5}, {0, 0}},
                                         Meeting{"Bullet", 0.01, 1, 0.3, {900, 40}, {0, 0}},
                                         Meeting{"Crawl", 1, 1, 0.9, {1e-3, 0}, {0, 0}}),
                         testing::PrintToStringParamName());

class StringLaw : public testing::TestWithParam<Meeting> {};

TEST_P(StringLaw, IsTheSameImpactInsideOut) {
    for (const Vec2 axis : axes()) expect_rebound(GetParam(), axis, 3, true);
}

INSTANTIATE_TEST_SUITE_P(FreeEnds, StringLaw,
                         testing::Values(Meeting{"EqualMassesTrade", 1, 1, 1, {1, 0}, {5, 0}},
                                         Meeting{"DeadSnapJoins", 2, 3, 0, {-1, 0}, {4, 0}},
                                         Meeting{"Oblique", 0.5, 7, 0.6, {-1, -0.5}, {3, 2}},
                                         Meeting{"OneEndMovesOnlyAcross", 1, 2, 0.8, {0, 1}, {2, 0}},
                                         Meeting{"MillionToOne", 1, 1e6, 1, {0, 0}, {1, 0.5}},
                                         Meeting{"Crawl", 1, 1, 0.9, {0, 0}, {1e-3, 0}}),
                         testing::PrintToStringParamName());

TEST(Laws, WallPegAndAnchorReturnTheShareEOfTheNormalSpeed) {
    constexpr double e = 0.7;
    for (const Vec2 axis : axes()) {
        const Vec2 before = turned({2, 1}, axis);
        const Vec2 after = turned({-2 * e, 1}, axis);
        const Body shot = ball(before * -instant, before, e);  // At the origin at `instant`.
        World with_wall(weightless);
        World with_peg(weightless);
        World with_anchor(weightless);
        with_wall.add(Wall{turned({0.1, -5}, axis), turned({0.1, 5}, axis)});
        with_peg.add(Body{.position = axis * 0.6, .radius = 0.5, .fixed = true, .restitution = 1});
        const std::pair<World*, BodyId> trials[] = {{&with_wall, with_wall.add(shot)},
                                                    {&with_peg, with_peg.add(shot)},
                                                    {&with_anchor, hang(with_anchor, axis * -2, shot, 2, e).bob}};
        for (const auto& [world, id] : trials) {
            run_for(*world, afterwards);
            EXPECT_THAT(world->body(id).velocity, IsNear(after, exact));
            EXPECT_THAT(world->body(id).position, IsNear(after * (afterwards - instant), exact));
        }
    }
}

TEST(Laws, TouchingBodiesThatArePartingDoNotBounce) {
    World world(weightless);
    const BodyId a = world.add(ball({0, 0}, {-1, 0.5}));
    const BodyId b = world.add(ball({0.2, 0}, {1, 0}));
    run_for(world, 1);
    EXPECT_THAT(world.body(a).velocity, IsNear({-1, 0.5}, exact));
    EXPECT_THAT(world.body(b).velocity, IsNear({1, 0}, exact));
}

TEST(Laws, AStringNeverPushes) {
    World world;
    const Pendulum tied = hang(world, {0, 0}, ball({0, 2}, {0.5, 0}), 2);
    run_for(world, 0.5);
    EXPECT_THAT(world.body(tied.bob).position, IsNear({0.25, 2 - g / 8}, exact));
    EXPECT_EQ(world.tension(tied.cord), 0);
}

TEST(Laws, ATautStringLetsABodyCircleWithoutLoss) {
    World world(weightless);
    const BodyId bob = hang(world, {0, 0}, ball({2, 0}, {0, 3}), 2).bob;
    run_for(world, 60);
    EXPECT_NEAR(length(world.body(bob).velocity), 3, 1e-6);
    EXPECT_NEAR(length(world.body(bob).position), 2, 1e-6);
    EXPECT_THAT(world.body(bob).position, IsNear(polar(2, 1.5 * 60), 0.01));  // After 14 turns.
}

TEST(Laws, AStringBetweenFixedBodiesMovesNothing) {
    World world;
    const StringId cord = hang(world, {0, 0}, anchor({5, 0}), 1).cord;
    const std::vector<Motion> before = motions_of(world);
    run_for(world, 1);
    EXPECT_EQ(motions_of(world), before);
    EXPECT_EQ(world.tension(cord), 0);
}

}  // namespace
}  // namespace tautline::physics
