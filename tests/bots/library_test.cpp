#include <cmath>

#include <gtest/gtest-spi.h>

#include <tautline/testing.hpp>

#include "tests/bots/program.hpp"

namespace tautline::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::ThrowsMessage;

TEST_F(RoomTest, ABallFalls) {
    start(Scene().body("ball", {.position = {0, 10}}));
    player().push("ball", {2, 0});
    EXPECT_THAT(step(60).body("ball"), IsNear({2, 10 - 9.81 / 2}));
}

TEST_F(RoomTest, StepsUntilAStringIsTautAndTheBobAtRest) {
    start(
        Scene().anchor("hook", {0, 0}).body("bob", {.position = {0, -1}}).string("cord", "hook", "bob", {.length = 2}));
    EXPECT_THAT(step(), Not(IsTaut("cord")));
    const Stepped caught = step_until(::testing::Matches(IsTaut("cord")), 60);
    EXPECT_EQ(caught.tick, std::ceil(60 * std::sqrt(2 / 9.81)));
    EXPECT_THAT(caught.events, Contains(IsEvent(Event::Kind::taut, "cord")));
    EXPECT_THAT(step(), IsAtRest());
    EXPECT_THAT([&] { step_until([](const Snapshot&) { return false; }, 5); },
                ThrowsMessage<TimedOut>(HasSubstr("5 ticks")));
}

TEST_F(RoomTest, AnImpactMatchesItsTwoSidesInEitherOrder) {
    start(Scene().gravity({0, 0}).body("cue", {.velocity = {2, 0}}).body("red", {.position = {2, 0}}));
    const Event impact = step(60).events.at(0);
    EXPECT_THAT(impact, IsEvent(Event::Kind::impact, "cue", "red"));
    EXPECT_THAT(impact, IsEvent(Event::Kind::impact, "red", "cue"));
    for (const char* name : {"cue", "red"}) {
        EXPECT_THAT(impact, IsEvent(Event::Kind::impact, name));
        EXPECT_THAT(impact, Not(IsEvent(Event::Kind::impact, name, name)));
    }
    EXPECT_THAT((Event{.kind = Event::Kind::entered, .subject = {.name = "cue"}, .other = {.name = "gate"}}),
                Not(IsEvent(Event::Kind::entered, "gate", "cue")));
}

TEST_F(RoomTest, MatchersSayWhatIsWrong) {
    start(Scene()
              .gravity({0, 0})
              .anchor("hook", {0, 0})
              .body("bob", {.position = {1, 0}, .velocity = {0, 3}})
              .string("cord", "hook", "bob", {.length = 2}));
    const Snapshot world = host().state();
    EXPECT_NONFATAL_FAILURE(EXPECT_THAT(world.body("bob"), IsNear({4, 4}, 0.1)), "at (1, 0) m, moving at (0, 3) m/s");
    EXPECT_NONFATAL_FAILURE(EXPECT_THAT(world.body("bob").position, IsNear({4, 4})), "which is 5 away");
    EXPECT_NONFATAL_FAILURE(EXPECT_THAT(world, IsAtRest()), R"("bob", whose speed is 3 m/s)");
    EXPECT_NONFATAL_FAILURE(EXPECT_THAT(world, IsTaut("cord")), "its ends are 1 m apart and its length is 2 m");
    EXPECT_THROW(::testing::Value(world, IsTaut("crod")), std::out_of_range);
}

TEST_F(RoomTest, BuildsEveryKindOfPartAndGivesBotsTheirRoles) {
    start(Scene()
              .tick_rate(100)
              .bounds({{-9, -9}, {9, 9}})
              .anchor("a \"b\"", {0, 0})
              .anchor("c", {3, 0})
              .rope("", "a \"b\"", "c", 4)
              .wall("floor", {-1, -5}, {1, -5})
              .zone("pit", Disc{{0, -4}, 1}));
    const Structure parts = *spectator().latest().structure;
    EXPECT_EQ(std::tuple(parts.bodies.size(), parts.strings.size(), parts.walls.size(), parts.zones.size()),
              std::tuple(6, 5, 1, 1));
    EXPECT_EQ(parts.tick_rate, 100);
    EXPECT_THROW(spectator().push(BodyId{3}, {1, 0}), Refused);
    EXPECT_EQ(player("Ada").me().role, Role::player);
}

TEST_F(RoomTest, SaysWhatIsWrongWithAScene) {
    EXPECT_THAT([&] { start(Scene().body("ball", {.mass = -1})); },
                ThrowsMessage<std::exception>(HasSubstr("bodies[0].mass")));
}

TEST_F(RoomTest, ABadLinkLosesAndDoublesNoPush) {
    start(Scene().gravity({0, 0}).body("ball"));
    Client bot = player("far", LinkConditions{.loss = 0.2, .delay = 5ms, .duplicate = 0.3, .seed = 7});
    for (int i = 0; i < 10; ++i) bot.push("ball", {1, 0});
    EXPECT_THAT(step(60).body("ball"), IsNear({10, 0}));
}

/// Run by the next test.
TEST_F(RoomTest, DISABLED_Fails) {
    start(Scene().gravity({0, 0}).body("ball"));
    EXPECT_THAT(step(60, Batch().push("ball", {2, 0})), IsAtRest());
}

TEST(AFailedTest, LeavesAFolderToReplayAndToRewind) {
    const std::string report =
        Program({"../tests/bin/bots_test", "--gtest_also_run_disabled_tests", "--gtest_filter=*DISABLED_Fails"})
            .output();
    const std::string advice = "serve --data ";
    ASSERT_THAT(report, HasSubstr(advice));
    const std::size_t start = report.find(advice) + advice.size();
    const std::string folder = report.substr(start, report.find('\n', start) - start);
    EXPECT_THAT(Program({"tautline-server", "replay", folder}).output(), HasSubstr(R"({"tick":60,"time":1.0,)"));
    {
        const TestServer server("playground", {.data = folder});
        Client host = server.join();
        host.rewind(30);
        EXPECT_THAT(host.state().body("ball"), IsNear({1, 0}));
    }
    std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace tautline::testing
