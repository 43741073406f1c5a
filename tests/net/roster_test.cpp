#include "tests/net/session_fixture.hpp"

namespace tautline::testing {
namespace {

using namespace std::chrono_literals;

class Resume : public SessionTest {
protected:
    void SetUp() override {
        v1::ClientMessage message;
        message.mutable_hello()->set_protocol_version(protocol_version);
        message.mutable_hello()->set_resumable(true);
        send(message);
        const v1::Welcome welcome = drain().at(0).welcome();
        claim.set_player_id(welcome.player_id());
        claim.set_token(welcome.resume_token());
    }

    v1::Welcome come_back() {
        v1::ClientMessage message;
        message.mutable_hello()->set_protocol_version(protocol_version);
        *message.mutable_hello()->mutable_resume() = claim;
        net::Session second(SessionId{43}, lobby, now);
        second.receive(message.SerializeAsString(), now);
        return decoded(second.take_outgoing().value()).welcome();
    }

    void push(std::uint64_t number, std::uint64_t answered) {
        v1::ClientMessage message;
        message.mutable_command()->set_number(number);
        message.set_answered(answered);
        send(message);
        room::Outcome outcome;
        outcome.reply.set_number(number);
        session.deliver(outcome);
        drain();
    }

    v1::Resume claim;
};

TEST_F(Resume, TakesThePlayerFromItsOldSession) {
    push(1, 0);
    const v1::Welcome welcome = come_back();
    EXPECT_EQ(welcome.player_id(), claim.player_id());
    EXPECT_EQ(welcome.last_command(), 1);
    push(2, 0);
    EXPECT_EQ(submitted.size(), 1);
    EXPECT_EQ(session.close_reason().value().reason(), v1::Close::REPLACED);
    session.leave(now);
    EXPECT_EQ(lobby->roster.present(), 1);
}

TEST_F(Resume, WithAWrongTokenMakesANewPlayer) {
    claim.mutable_token()->back() ^= 1;
    EXPECT_NE(come_back().player_id(), claim.player_id());
    push(1, 0);
    EXPECT_FALSE(session.close_reason());
}

TEST_F(Resume, WorksUntilItsLimit) {
    session.leave(now);
    EXPECT_TRUE(lobby->roster.find(claim, now + net::resume_limit - 1ms));
    now += net::resume_limit;
    EXPECT_NE(come_back().player_id(), claim.player_id());
}

TEST_F(Resume, KeepsABoundedNumberOfPlaces) {
    session.leave(now);
    for (std::uint64_t i = 0; i < net::max_absent_players; ++i) {
        ASSERT_TRUE(lobby->roster.contains(session.id()));
        lobby->roster.leave(*lobby->roster.add(SessionId{100 + i}, true), now + 1s);
    }
    EXPECT_FALSE(lobby->roster.contains(session.id()));
}

TEST_F(Resume, KeepsNoMoreRepliesThanTheWindow) {
    for (std::uint64_t number = 1; number <= 1000; ++number) push(number, number - 1);
    for (std::uint64_t number = 1001; number <= 1000 + limits::command_window; ++number) push(number, 1000);
    EXPECT_FALSE(session.close_reason());
    push(1001 + limits::command_window, 1000);
    EXPECT_EQ(session.close_reason().value().reason(), v1::Close::MALFORMED);
}

}  // namespace
}  // namespace tautline::testing
