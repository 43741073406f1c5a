// An edit wakes what it touches and nothing else, whenever its put-off work is done.

#include <cstddef>
#include <random>

#include "tests/physics/laboratory.hpp"

namespace tautline::physics {
namespace {

/// A ball asleep on a slope too rough to slide down, and a peg that touches nothing but lies within the slope's box.
struct BallAndFarPeg {
    BallAndFarPeg() { run_for(world, 3); }

    World world;
    WallId slope = world.add(Wall{{-10, -1}, {10, 1}});
    BodyId sleeper = world.add(Body{.position = {0, 0.51}, .restitution = 0, .friction = 1});
    BodyId peg = world.add(Body{.position = {8, -0.5}, .fixed = true});
};

TEST(Waking, FixedThingsThatTouchNoSleeperWakeNone) {
    BallAndFarPeg still;
    World& world = still.world;
    ASSERT_TRUE(world.at_rest());
    world.set(still.peg, Body{.position = {-8, 0.5}, .fixed = true});
    EXPECT_TRUE(world.at_rest());
    const WallId passing = world.add(Wall{{-3, -1}, {3, 6}});  // Its box holds the ball, which is 1.3 m from it.
    EXPECT_TRUE(world.at_rest());
    world.set(passing, Wall{{-3, 5}, {3, 5}});
    world.remove(passing);
    world.remove(still.peg);
    world.add(Body{.position = {0, 3}, .fixed = true});
    EXPECT_TRUE(world.at_rest());
}

TEST(Waking, FindsTheOneOfManyLongWallsThatTouchesOneOfManySleepers) {
    // The balls lie 1 m apart, and the slanting walls run between them, 0.35 m from their centres.
    for (const Vec2 touched : {Vec2{0, 0}, Vec2{7, 13}, Vec2{19, 19}}) {
        World world(weightless);
        for (int x = 0; x < 20; ++x) {
            for (int y = 0; y < 20; ++y) world.add(ball({1.0 * x, 1.0 * y}));
        }
        const auto add_walls = [&] {
            for (int i = -20; i < 20; ++i) world.add(Wall{{i - 49.5, -50}, {i + 50.5, 50}});
        };
        world.step();
        add_walls();
        ASSERT_TRUE(world.at_rest());
        world.add(Wall{touched + Vec2{0.1, -0.2}, touched + Vec2{0.1, 0.2}});
        add_walls();
        EXPECT_FALSE(world.at_rest());
    }
}

TEST(Waking, APegPutIntoASleeperPushesItOut) {
    World world(weightless);
    const BodyId sleeper = world.add(ball({0, 0}));
    const BodyId peg = world.add(Body{.position = {5, 0}, .fixed = true});
    run_for(world, 2);
    ASSERT_TRUE(world.at_rest());
    world.set(peg, Body{.position = {0.55, 0}, .fixed = true});
    run_for(world, 0.5);
    EXPECT_THAT(world.body(sleeper).position, IsNear({0.55 - 0.5 - 0.1, 0}, 0.002));
}

TEST(Waking, CoarseWakingWakesEverything) {
    BallAndFarPeg still;
    still.world.set_coarse_waking(true);
    still.world.remove(still.peg);
    EXPECT_FALSE(still.world.at_rest());
}

TEST(Edits, ABodyListsTheStringsThatAreTiedToItNow) {
    World world;
    const Pendulum first = hang(world, {0, 0}, ball({0, -1}), 1);
    const Pendulum second = hang(world, {5, 0}, ball({5, -1}), 1);
    const StringId across = world.add(String{first.bob, second.bob, 10});
    EXPECT_THAT(world.strings_of(first.bob), testing::UnorderedElementsAre(first.cord, across));
    world.set(across, String{first.pivot, second.bob, 10});
    world.remove(first.cord);
    EXPECT_THAT(world.strings_of(first.bob), testing::IsEmpty());
    EXPECT_THAT(world.strings_of(first.pivot), testing::ElementsAre(across));
    world.remove(second.bob);
    EXPECT_THAT(world.strings_of(first.pivot), testing::IsEmpty());
    EXPECT_EQ(world.count<StringId>(), 0);
    EXPECT_EQ(world.count<BodyId>(), 3);
}

/// Names parts by id alone, since reading the whole world would do the work that edits put off.
void edit_at_random(World& world, std::mt19937 random) {
    const auto pick = [&]<class Id>(Id) { return Id{random() % number(world.next_id<Id>())}; };
    const Vec2 place{0.1 * static_cast<double>(random() % 60), 0.1 * static_cast<double>(1 + random() % 10)};
    const BodyId body = pick(BodyId{});
    const BodyId other = pick(BodyId{});
    const StringId string = pick(StringId{});
    const WallId wall = pick(WallId{});
    const Body disc{.position = place, .radius = 0.1, .fixed = random() % 2 == 0, .restitution = 0, .friction = 0.5};
    try {
        switch (random() % 9) {
            case 0:
                return static_cast<void>(world.add(disc));
            case 1:
                return world.set(body, disc);
            case 2:
                return world.remove(body);
            case 3:
                return static_cast<void>(world.add(String{body, other, 8}));
            case 4:
                return world.set(string, String{body, other, 8});
            case 5:
                return world.remove(string);
            case 6:
                return static_cast<void>(world.add(Wall{place, place + Vec2{0.3, 0}}));
            case 7:
                return number(wall) > 1 ? world.remove(wall) : void();
            default:
                return world.apply_impulse(body, {0.01, 0});
        }
    } catch (const WorldError&) {  // NOLINT(bugprone-empty-catch): some ids are stale, for both worlds alike.
    }
}

TEST(Edits, GiveTheSameBitsWhetherOrNotTheWorldIsSavedBetweenThem) {
    for (unsigned seed = 1; seed <= 5; ++seed) {
        std::mt19937 random(seed);
        World untouched;
        untouched.add(ground);
        for (int i = 0; i < 20; ++i) untouched.add(ball({0.3 * i, 0.1}, {}, 0));
        World restored(untouched.save());
        for (int round = 0; round < 12; ++round) {
            for (int edit = 0; edit < 6; ++edit) {
                const std::mt19937 choices(random());
                edit_at_random(untouched, choices);
                edit_at_random(restored, choices);
                restored = World(restored.save());
            }
            const double seconds = 0.4 * static_cast<double>(1 + random() % 3);  // Some bodies are about to sleep.
            run_for(untouched, seconds);
            run_for(restored, seconds);
            ASSERT_TRUE(untouched.save() == restored.save()) << "seed " << seed << ", round " << round;
        }
    }
}

}  // namespace
}  // namespace tautline::physics
