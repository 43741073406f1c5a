#include <gmock/gmock.h>

#include "tests/client/session_pair.hpp"

namespace tautline::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;

ClientOptions on_a_bad_link(std::uint64_t seed) {
    return {.simulated_link = LinkConditions{.loss = 0.2,
                                             .burst = 3,
                                             .delay = 50ms,
                                             .jitter = 30ms,
                                             .duplicate = 0.1,
                                             .reorder = 0.1,
                                             .seed = 1000 * seed}};
}

/// Throws, rather than waits for ever, if there is no answer.
template <class Result>
Result answer_to(std::future<Result>& future) {
    if (future.wait_for(0s) != std::future_status::ready) throw std::logic_error("there is no answer");
    return future.get();
}

TEST(Resuming, AppliesEachCommandOnceAndInOrderHoweverOftenTheConnectionBreaks) {
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
        SCOPED_TRACE(seed);
        Pair pair(on_a_bad_link(seed));
        pair.run(2s);
        const std::uint64_t player = pair.client.status().player;
        std::mt19937_64 random(seed);
        std::vector<std::future<Receipt>> answers;
        for (int round = 0; round < 60; ++round) {
            for (std::uint64_t left = random() % 100; left > 0; --left) {
                answers.push_back(pair.client.commands().push(BodyId{answers.size()}, {}));
            }
            pair.room_answers = random() % 4 != 0;
            pair.run(Pair::step * static_cast<int>(random() % 100));
            if (random() % 2 == 0) pair.break_connection();
        }
        pair.room_answers = true;
        pair.run(20s);

        ASSERT_EQ(pair.submitted.size(), answers.size());
        for (std::size_t i = 0; i < answers.size(); ++i) {
            ASSERT_EQ(pair.submitted[i].push().body().id(), i);
            ASSERT_EQ(answer_to(answers[i]).tick, i);
        }
        EXPECT_EQ(pair.client.status().player, player);
    }
}

TEST(Resuming, BringsAReplyThatWasLostAndAsksAgainForALostState) {
    Pair pair(Transport::tcp);
    pair.run(1s);
    pair.replies_arrive = false;
    std::future<Receipt> push = pair.client.commands().push("b1", {1, 0});
    std::future<Snapshot> state = pair.client.commands().get_state();
    pair.run(1s);
    ASSERT_EQ(pair.submitted.size(), 2);

    pair.break_connection();
    pair.replies_arrive = true;
    pair.run(1s);
    EXPECT_EQ(answer_to(push).tick, 0);
    EXPECT_EQ(answer_to(state).bodies.size(), 100);
    EXPECT_EQ(std::ranges::count_if(pair.submitted, &v1::Command::has_push), 1);
}

TEST(Resuming, AfterThirtySecondsCutOffIsAsTheSamePlayer) {
    Pair pair(on_a_bad_link(1));
    pair.run(2s);
    const std::uint64_t player = pair.client.status().player;
    pair.tcp_works = false;
    pair.udp_limit = 0;
    std::future<Receipt> push = pair.client.commands().push("b1", {1, 0});
    pair.run(30s);
    EXPECT_THAT(pair.client.status().reconnecting.value().what(), HasSubstr("sent nothing"));
    EXPECT_EQ(pair.lobby->roster.present(), 0);

    pair.tcp_works = true;
    pair.udp_limit = limits::max_datagram_bytes;
    const std::uint64_t tick_at_return = pair.tick;
    pair.run(5s);
    EXPECT_FALSE(pair.client.status().reconnecting);
    EXPECT_EQ(pair.client.status().player, player);
    EXPECT_GT(pair.client.replica().latest()->tick, tick_at_return);
    EXPECT_EQ(answer_to(push).tick, 0);
    EXPECT_EQ(pair.submitted.size(), 1);
}

TEST(Resuming, GrabsAgainOnlyIfItStillHeldOn) {
    for (const bool lets_go : {false, true}) {
        Pair pair(Transport::tcp);
        pair.run(100ms);
        v1::Command command;
        command.mutable_grab();
        (void)pair.client.commands().send(command);
        pair.run(100ms);
        v1::RoomInfo info;
        info.add_grabs()->set_person(number(pair.client.room().me.id));
        pair.lobby->rooms.at("main")->publish({.info = info});
        pair.break_connection();
        command.mutable_let_go();
        if (lets_go) (void)pair.client.commands().send(command);
        pair.run(1s);
        ASSERT_EQ(pair.submitted.size(), 3);
        EXPECT_TRUE(pair.submitted[1].has_let_go());
        EXPECT_EQ(pair.submitted[2].has_grab(), !lets_go);
    }
}

TEST(Rejoining, ARestartedServerFailsWhatMayHaveAppliedAndSendsOnlyWhatHasNot) {
    Pair pair(on_a_bad_link(1));
    pair.run(10s);
    const std::uint64_t player = pair.client.status().player;
    pair.room_answers = false;
    std::future<Receipt> doubtful = pair.client.commands().push("b1", {1, 0});
    pair.run(2s);

    pair.world = falling_structure(7);
    pair.restart_server();
    pair.room_answers = true;
    std::future<Receipt> later = pair.client.commands().push("b2", {1, 0});
    pair.run(5s);
    EXPECT_NE(pair.client.status().player, player);
    EXPECT_EQ(pair.client.replica().latest()->bodies.size(), 7);
    EXPECT_THAT([&] { answer_to(doubtful); },
                ::testing::Throws<Error>(::testing::Property(&Error::code, ErrorCode::outcome_unknown)));
    EXPECT_EQ(answer_to(later).tick, 1);
    ASSERT_EQ(pair.submitted.size(), 2);
    EXPECT_EQ(pair.submitted[1].push().body().name(), "b2");
}

TEST(Reconnecting, IsGivenUpAfterItsLimit) {
    Pair pair({.transport = Transport::tcp, .reconnect_limit = 20s});
    pair.run(1s);
    pair.tcp_works = false;
    pair.break_connection();
    std::future<Receipt> push = pair.client.commands().push("b1", {1, 0});
    pair.run(19s);
    EXPECT_FALSE(pair.client.status().ended);
    pair.run(4s);
    EXPECT_THAT(pair.client.status().ended.value().what(), HasSubstr("the test broke it; gave up reconnecting"));
    EXPECT_FALSE(pair.client.status().reconnecting);
    EXPECT_THROW(answer_to(push), ConnectionError);
}

TEST(Reconnecting, BringsBackAClientThatMustUseUdpOnceThatWorksAgain) {
    Pair pair(Transport::udp);
    pair.run(1s);
    pair.udp_limit = 0;
    pair.run(20s);
    EXPECT_THAT(pair.client.status().reconnecting.value().what(), HasSubstr("UDP does not get through"));
    pair.udp_limit = limits::max_datagram_bytes;
    pair.run(5s);
    EXPECT_FALSE(pair.client.status().reconnecting);
    EXPECT_TRUE(pair.is_current_by(Transport::udp));
}

TEST(AYearOfTicks, AtAThousandASecondWrapsNothing) {
    Pair pair(Transport::automatic);
    pair.run(1s);
    pair.break_connection();
    pair.now += std::chrono::days(365);
    pair.tick = 365ULL * 24 * 3600 * 1000;
    pair.run(2s);
    EXPECT_TRUE(pair.is_current_by(Transport::udp));
    EXPECT_EQ(pair.client.replica().latest()->sequence, pair.tick + 1);
}

}  // namespace
}  // namespace tautline::testing
