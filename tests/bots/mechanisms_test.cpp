// Routes, reels, rods, springs, arcs and drives as a bot sees them.

#include <cmath>
#include <numbers>

#include <tautline/testing.hpp>

namespace tautline::testing {
namespace {

using std::numbers::pi;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Not;

class Mechanisms : public RoomTest {
protected:
    /// Masses of 1 and 3 kg hang 2 m below a wheel, so that they move at half of gravity.
    static Scene atwood() {
        return Scene()
            .gravity({0, -10})
            .body("wheel", {.position = {0, 0}, .radius = 0.5, .fixed = true})
            .body("light", {.position = {-0.5, -2}, .radius = 0.1})
            .body("heavy", {.position = {0.5, -2}, .radius = 0.1, .mass = 3})
            .string("cord", "light", "heavy", {.over = {{.body = "wheel", .turn = Turn::cw, .laps = 1}}});
    }
};

TEST_F(Mechanisms, EveryFormatAndTransportShowsARouteAndAnEditOfIt) {
    start(atwood());
    for (const Transport transport : {Transport::tcp, Transport::udp}) {
        for (const SnapshotForm form : {SnapshotForm::exact, SnapshotForm::compact}) {
            const Client bot = join(Role::spectator, {.transport = transport, .snapshots = form});
            const Snapshot world = bot.sample();
            EXPECT_THAT(world, IsOver("cord", {"wheel"}));
            EXPECT_THAT(world, IsTaut("cord"));
            EXPECT_NEAR(world.find_route("cord")->over.at(0).angle, 3 * pi, 1e-3);

            host().remove("wheel");
            EXPECT_TRUE(bot.wait_until([](const Snapshot& seen) { return !seen.find_body("wheel"); }).routes.empty());
            host().undo();
            EXPECT_THAT(bot.wait_until([](const Snapshot& seen) { return seen.find_body("wheel"); }),
                        IsOver("cord", {"wheel"}));
        }
    }
}

TEST_F(Mechanisms, AStepGivesTheRouteAndTheReeledLength) {
    start(atwood());
    const double whole = 4 + 3 * pi * 0.5;
    const Stepped fallen = step(30);
    EXPECT_THAT(fallen.body("heavy"), IsNear({0.5, -2 - 5 * 0.5 * 0.5 / 2}, 1e-4));
    EXPECT_NEAR(path_of(fallen, fallen.structure->strings.at(0)).length, whole, 1e-4);

    const Stepped reeled = step(12, Batch().set("cord", R"({"reel": {"to": 1, "speed": 0.5}})"));
    EXPECT_NEAR(reeled.length_of(reeled.structure->strings.at(0)), whole - 0.1, 1e-9);
    EXPECT_EQ(reeled.routes, host().state().routes);
}

TEST_F(Mechanisms, APendulumIsHeardToCatchOnAPegAndLeaveIt) {
    start(Scene()
              .anchor("hook", {0, 0})
              .body("peg", {.position = {0.05, -0.5}, .radius = 0.05, .fixed = true})
              .body("bob", {.position = {-0.6, -0.8}, .radius = 0.05})
              .string("cord", "hook", "bob", {.wraps = true}));
    const Stepped caught = step_until(::testing::Matches(IsOver("cord", {"peg"})), 60);
    EXPECT_THAT(caught.events, Contains(IsEvent(Event::Kind::caught, "cord", "peg")));
    const Stepped free = step_until(::testing::Matches(IsOver("cord", {})), 60);
    EXPECT_THAT(free.events, Contains(IsEvent(Event::Kind::released, "cord", "peg")));
    EXPECT_THAT(free, Not(IsOver("cord", {"peg"})));
}

TEST_F(Mechanisms, RodsAndSpringsAreAddedReadSetAndRemoved) {
    start(Scene().gravity({0, -10}).anchor("pin", {0, 0}));
    Client bot = join(Role::player, {.subscription = {.tensions = true}});
    const Added added = bot.add(Scene()
                                    .body("top", {.position = {0, 1}, .radius = 0.1, .mass = 2})
                                    .body("low", {.position = {0, -1.5}, .radius = 0.1})
                                    .rod("post", "pin", "top")
                                    .spring("coil", "pin", "low", {.length = 1, .stiffness = 20})
                                    .text());
    ASSERT_THAT(added.rods, ElementsAre(RodId{1}));
    ASSERT_THAT(added.springs, ElementsAre(SpringId{1}));
    step();
    ASSERT_TRUE(eventually([&] { return bot.readings() && bot.readings()->tick == 1; }));
    EXPECT_NEAR(bot.readings()->rod_tensions.at(RodId{1}), -20, 1e-3);
    EXPECT_NEAR(bot.readings()->spring_tensions.at(SpringId{1}), 10, 1e-3);

    bot.apply(Batch().set_link(SpringId{1}, R"({"stiffness": 7})").remove_link(RodId{1}));
    EXPECT_EQ(bot.state().structure->springs.at(0).stiffness, 7);
    EXPECT_TRUE(bot.state().structure->rods.empty());
    bot.remove("coil");
    EXPECT_TRUE(bot.state().structure->springs.empty());
}

TEST_F(Mechanisms, ArcsAndDrivesReachTheStructure) {
    start(Scene()
              .body("crank", {.position = {1, 2}, .fixed = true, .drive = DriveSpec{.frequency = 1, .sine = {3, 0}}})
              .wall("bowl", {-1, -5}, {1, -5}, {.through = Vec2{0, -6}}));
    const Stepped world = step(15);
    EXPECT_THAT(world.body("crank"), IsNear({4, 2}));
    EXPECT_THAT(world.structure->bodies.at(0).drive.value().origin, IsNear({1, 2}));
    EXPECT_EQ(world.structure->walls.at(0).through, (Vec2{0, -6}));
}

}  // namespace
}  // namespace tautline::testing
