#include <cmath>

#include <tautline/testing.hpp>

#include "common/program/state_line.hpp"
#include "tests/bots/program.hpp"
#include "tests/bots/refusals.hpp"

namespace tautline::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::IsEmpty;
using ::testing::Not;

std::string line_of(const Snapshot& world) {
    StateLine line;
    line.begin(world.tick, world.time);
    for (const BodyState& body : world.bodies) {
        line.add_body(body.id, world.structure->find_body(body.id)->name, body.position, body.velocity);
    }
    return std::string(line.finish());
}

std::string simulate(const std::string& scene, int ticks) {
    const std::string count = std::to_string(ticks);
    return Program({"tautline-server", "simulate", scene, "--ticks", count, "--every", count}).output();
}

Scene space() { return Scene().gravity({0, 0}).body("ball"); }

using LockStep = RoomTest;

TEST_F(LockStep, EndsInTheSameBitsAsSimulateHoweverItIsCutUp) {
    start("playground");
    for (const std::uint64_t ticks : {1, 7, 0, 292}) step(ticks);
    EXPECT_THAT(simulate("playground", 1000), EndsWith(line_of(step(700))));
}

TEST_F(LockStep, Takes70000SingleSteps) {
    constexpr int steps = 70'000;
    start("double-pendulum");
    for (std::uint64_t tick = 1; tick < steps; ++tick) ASSERT_EQ(step().tick, tick);
    EXPECT_THAT(simulate("double-pendulum", steps), EndsWith(line_of(step())));
}

TEST_F(LockStep, CarriesEditsThereAndTheEventsOnTheWayBack) {
    start(space().zone("gate", Rect{{1, -1}, {2, 1}}).wall("end", {4.5, -1}, {4.5, 1}));
    const Stepped there = step(150, Batch().push("ball", {2, 0}).add(R"({"bodies": [{"position": [0, 9]}]})"));
    EXPECT_THAT(there.events, ElementsAre(IsEvent(Event::Kind::entered, "ball", "gate"), IsEvent(Event::Kind::left),
                                          IsEvent(Event::Kind::impact, "ball", "end")));
    EXPECT_NEAR(there.events.back().time, 2, 1e-9);
    EXPECT_NEAR(there.events.back().impulse, 3, 1e-9);
    EXPECT_THAT(there.body("ball"), IsNear({3.5, 0}));
    EXPECT_THAT(there.added.bodies, ElementsAre(BodyId{2}));
    EXPECT_THAT(host().step(600, {}, {.rest = true}).events, IsEmpty());
}

TEST_F(LockStep, DoesNotMoveTheWorldIfAnEditIsRefusedOrAPlayerAsks) {
    start(space());
    EXPECT_THAT([&] { step(1, Batch().push("ball", {1, 0}).cut("cord")); },
                is_refused(ErrorCode::unknown_body, "edit 2"));
    Batch too_fast;
    for (int i = 0; i < 11; ++i) too_fast.push("ball", {1e4, 0});
    EXPECT_THAT([&] { step(1, too_fast); }, is_refused(ErrorCode::over_limit, "edit 11"));
    EXPECT_THAT([&] { player().step(); }, is_refused(ErrorCode::forbidden, "host"));
    EXPECT_EQ(host().state().tick, 0);
    EXPECT_THAT(host().state(), IsAtRest(0));
}

TEST_F(LockStep, ResetAndRestoreAreExactEvenAfterARestart) {
    start("wrecking-ball");
    step(100);
    host().save("mid-swing");
    const std::string later = line_of(step(200));
    host().remove(host().state().bodies.back().id);
    EXPECT_EQ(host().restore("mid-swing").tick, 100);
    EXPECT_EQ(line_of(step(200)), later);
    host().reset();
    EXPECT_EQ(line_of(step(300)), later);

    server().restart("pendulum");
    Client again = join(Role::host);
    again.restore("mid-swing");
    EXPECT_EQ(line_of(again.step(200)), later);
    EXPECT_THAT([&] { again.restore("other"); }, is_refused(ErrorCode::unknown_state, "other"));
}

TEST_F(LockStep, AHugeStepLeavesOtherRoomsFree) {
    start(space());
    host().create_room("busy", {.scene = {.built_in = "gas"}});
    Client busy = join(Role::host, {.room = "busy"});
    std::future<Stepped> endless = busy.step_async(100'000'000);
    busy.wait_for_tick(1);
    for (std::uint64_t tick = 1; tick <= 100; ++tick) ASSERT_EQ(step().tick, tick);
    EXPECT_EQ(endless.wait_for(0s), std::future_status::timeout);
}

TEST_F(LockStep, AHugeStepEndsWithItsSender) {
    start("gas");
    Client runaway = join(Role::host);
    std::ignore = runaway.step_async(100'000'000);
    runaway.wait_for_tick(1);
    runaway.close();
    EXPECT_LT(host().state().tick, 100'000'000);
}

TEST_F(LockStep, ABotThatDiesAtABarrierCanBeReplaced) {
    start(space()).set_barrier({"a", "b"}, patience);
    Client first = player("a");
    std::ignore = first.step_async(1, Batch().push("ball", {1, 0}));
    std::ignore = first.state();
    first.close();
    ASSERT_TRUE(eventually([&] { return server().client_count() == 1; }));
    Client second = player("a");
    std::future<Stepped> waiting = second.step_async();
    EXPECT_THAT(player("b").step(), IsAtRest(0));
    EXPECT_EQ(second.finish(std::move(waiting)).tick, 1);
}

TEST_F(LockStep, ABarrierWaitsForAllAndAppliesTheirEditsInItsOwnOrder) {
    start(space()).set_barrier({"placer", "pusher"}, patience);
    Client placer = player("placer");
    Client pusher = player("pusher");
    for (const bool pusher_is_first : {true, false}) {
        const auto place = [&] { return placer.step_async(60, Batch().place("ball", {5, 0})); };
        const auto push = [&] { return pusher.step_async(60, Batch().push("ball", {0, 1})); };
        Client& first = pusher_is_first ? pusher : placer;
        const std::uint64_t tick = first.state().tick;
        std::future<Stepped> early = pusher_is_first ? push() : place();
        EXPECT_EQ(first.state().tick, tick);  // Its step has arrived by now.
        const Stepped world = first.finish(pusher_is_first ? place() : push());
        EXPECT_THAT(world.body("ball"), IsNear({5, 1}));
        EXPECT_EQ(first.finish(std::move(early)).bodies, world.bodies);
    }
}

TEST_F(LockStep, ABarrierNamesWhoDiedOrDawdledAndThenCarriesOn) {
    start(space()).set_barrier({"prompt", "dead", "slow"}, 50ms);
    Client prompt = player("prompt");
    const Client slow = player("slow");
    player("dead").close();
    EXPECT_THAT([&] { prompt.step(1, Batch().push("ball", {1, 0})); },
                is_refused(ErrorCode::barrier_timeout, R"("dead", "slow" did not reach)"));
    host().set_barrier({"prompt"});
    const Stepped world = prompt.step();
    EXPECT_EQ(world.tick, 1);
    EXPECT_THAT(world, IsAtRest(0));
}

TEST_F(LockStep, ABarrierRefusesWhatWouldMakeTheResultDependOnTiming) {
    start(space()).set_barrier({"a", "b"}, patience);
    Client a = player("a");
    Client b = player("b");
    EXPECT_THAT([&] { a.push("ball", {1, 0}); }, is_refused(ErrorCode::invalid, "with its step"));
    EXPECT_THAT([&] { step(); }, is_refused(ErrorCode::forbidden, "not one of its members"));

    std::future<Stepped> waiting = a.step_async(2, Batch().remove("ball"));
    std::ignore = a.state();
    EXPECT_THAT([&] { b.step(3); }, is_refused(ErrorCode::invalid, "has asked for 2"));
    EXPECT_THAT([&] { b.step(2, Batch().push("ball", {1, 0})); }, is_refused(ErrorCode::unknown_body, R"(from "b")"));
    EXPECT_THROW(a.finish(std::move(waiting)), Refused);
    EXPECT_EQ(a.state().bodies.size(), 1);
}

TEST_F(LockStep, GivesIdenticalResults100TimesUnderLoad) {
    constexpr int rounds = 20;
    start("playground").set_barrier({"0", "1", "2"}, patience);
    host().create_room("load", {.scene = {.built_in = "gas"}});
    Client load = join(Role::host, {.room = "load"});
    std::ignore = load.step_async(100'000'000, {}, {});
    std::array bots{player("0"), player("1"), player("2", LinkConditions{.delay = 200us, .jitter = 200us})};

    std::string first;
    for (int repeat = 0; repeat < 100; ++repeat) {
        host().reset();
        std::vector<std::future<void>> running;
        running.reserve(bots.size());
        for (std::size_t i = 0; i < bots.size(); ++i) {
            running.push_back(std::async(std::launch::async, [&bot = bots.at(i), i] {
                // Each reacts to what it sees, and sums of doubles depend on their order.
                Vec2 seen;
                for (int round = 0; round < rounds; ++round) {
                    seen = bot.step(3, Batch().push("ball", Vec2{0.1, 0.7} * (std::sin(seen.x) + 0.3 * i)))
                               .body("ball")
                               .position;
                }
            }));
        }
        for (std::future<void>& bot : running) bot.get();
        const std::string result = line_of(host().state());
        if (repeat == 0) first = result;
        ASSERT_EQ(result, first) << "in repeat " << repeat;
    }
    EXPECT_THAT(simulate("playground", 3 * rounds), Not(EndsWith(first)));
}

}  // namespace
}  // namespace tautline::testing
