#include <cmath>

#include <tautline/testing.hpp>

#include "tests/bots/program.hpp"

namespace tautline::testing {
namespace {

using Examples = RoomTest;

TEST_F(Examples, ThePumpTakesItsPendulumOverTheTopOnATautString) {
    start("playground", {.clock = ClockKind::realtime}).subscribe({.strings = true});
    const std::string report = Program({"pump-pendulum", server().address()}, server().host_token()).output();
    EXPECT_THAT(report, ::testing::StartsWith("Over the top"));
    const std::uint64_t epoch = host().pause().epoch;
    const Stepped top = step_until([](const Snapshot& world) { return world.body("bob").position.y > 0.99; }, 120);
    EXPECT_GT(length(top.body("bob").velocity), std::sqrt(9.81));
    for (const Event& event : host().take_events())
        EXPECT_FALSE(event.epoch == epoch && event.kind == Event::Kind::slack);
}

TEST_F(Examples, TheRefereeRemovesPottedBallsAndKeepsTurns) {
    start("playground", {.clock = ClockKind::realtime}).subscribe({.messages = true});
    Client ada = player("Ada");
    Client ben = player("Ben");
    const Program referee({"pool-referee", server().address()}, server().host_token());
    const auto next_call = [&] { return host().next_event(patience).value().text; };

    ASSERT_EQ(next_call(), "Ada to play");
    EXPECT_THROW(ben.push("cue", {0.1, 0}), Refused);
    EXPECT_THROW(ada.push("ball1", {0.1, 0}), Refused);

    // Straight into the middle pocket, and gently enough to stop soon.
    host().apply(Batch().place("ball1", {0, 0.6}).place("cue", {0, 0.53}));
    ada.push("cue", {0, 0.17 * 0.2});
    EXPECT_EQ(next_call(), "Ada pots a ball, and has 1");
    EXPECT_EQ(host().state().find_body("ball1"), nullptr);
    ASSERT_EQ(next_call(), "Ada to play");

    ada.push("cue", {0, -0.17 * 0.1});
    EXPECT_EQ(next_call(), "Ben to play");
    const Values shown{{"score", "Ada 1 · Ben 0"}, {"turn", "Ben"}};
    EXPECT_TRUE(eventually([&] { return ada.room().values == shown; }));
    EXPECT_THAT(values_not_shown(ada.latest().structure->labels, shown), ::testing::IsEmpty());
    EXPECT_THROW(ada.push("cue", {0.1, 0}), Refused);
}

}  // namespace
}  // namespace tautline::testing
