#include "tests/net/session_fixture.hpp"

namespace tautline::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Message = v1::ServerMessage;

class SessionOverTcp : public SessionTest {
protected:
    void send_push(std::uint64_t number) {
        v1::ClientMessage message;
        message.mutable_command()->set_number(number);
        message.mutable_command()->mutable_push();
        send(message);
    }

    void send_get_state(std::uint64_t number) {
        v1::ClientMessage message;
        message.mutable_command()->set_number(number);
        message.mutable_command()->mutable_get_state();
        send(message);
    }

    void send_ping(std::uint64_t token) {
        v1::ClientMessage message;
        message.mutable_ping()->set_token(token);
        send(message);
    }

    void answer(std::uint64_t number, std::shared_ptr<const Snapshot> state = nullptr) {
        room::Outcome outcome{.state = std::move(state)};
        outcome.reply.set_number(number);
        session.deliver(std::move(outcome));
    }

    void expect_closed(v1::Close::Reason reason, const char* words) {
        const std::vector<Message> messages = drain();
        ASSERT_FALSE(messages.empty());
        EXPECT_EQ(messages.back().close().reason(), reason);
        EXPECT_THAT(messages.back().close().message(), HasSubstr(words));
        publish(falling_structure(3), 99);
        EXPECT_TRUE(drain().empty());
    }
};

TEST_F(SessionOverTcp, SaysNothingUntilHelloAndThenSendsTheWorld) {
    EXPECT_TRUE(drain().empty());
    say_hello();
    const std::vector<Message> messages = drain();
    ASSERT_THAT(kinds(messages), ElementsAre(Message::kWelcome, Message::kStructure, Message::kSnapshot));
    EXPECT_EQ(messages[0].welcome().session_id(), 42);
    EXPECT_EQ(messages[0].welcome().snapshot_rate(), 20);
    EXPECT_EQ(messages[1].structure().bodies_size(), 3);
}

TEST_F(SessionOverTcp, ExplainsAVersionMismatch) {
    say_hello(2);
    expect_closed(v1::Close::VERSION_MISMATCH, "version 1 and the client version 2; update the server");
}

TEST_F(SessionOverTcp, ClosesOnBytesThatAreNoMessage) {
    join();
    session.receive("\xff\xff\xff", now);
    expect_closed(v1::Close::MALFORMED, "could not be decoded");
}

TEST_F(SessionOverTcp, TakesNoCommandBeforeHello) {
    send_push(1);
    expect_closed(v1::Close::MALFORMED, "hello");
    EXPECT_TRUE(submitted.empty());
}

TEST_F(SessionOverTcp, ClosesOnASecondHello) {
    join();
    say_hello();
    expect_closed(v1::Close::MALFORMED, "hello");
}

TEST_F(SessionOverTcp, EndsAHandshakeThatNeverComes) {
    session.advance(now + net::handshake_limit - 1ms);
    EXPECT_FALSE(session.close_reason());
    session.advance(now + net::handshake_limit);
    expect_closed(v1::Close::SILENCE, "no hello");
}

TEST_F(SessionOverTcp, LivesWhilePingsComeAndEndsWhenTheyStop) {
    join();
    for (std::uint64_t token = 1; token <= 10; ++token) {
        session.advance(now += limits::silence - 1ms);
        send_ping(token);
        EXPECT_EQ(drain().at(0).pong().token(), token);
    }
    EXPECT_EQ(session.deadline(), now + limits::silence);
    session.advance(session.deadline());
    expect_closed(v1::Close::SILENCE, "nothing for 10 s");
}

TEST_F(SessionOverTcp, GivesASlowReaderTheNewestStateAndNoBacklog) {
    join();
    for (std::uint64_t tick = 1; tick <= 100; ++tick) {
        publish(falling_structure(3 + tick, 1 + tick), tick);
        send_ping(tick);
    }
    publish(falling_structure(2, 200), 101);
    const std::vector<Message> messages = drain();
    ASSERT_THAT(kinds(messages), ElementsAre(Message::kPong, Message::kStructure, Message::kSnapshot));
    EXPECT_EQ(messages[1].structure().from_version(), 1);
    EXPECT_THAT(messages[1].structure().removed_bodies(), ElementsAre(3));
    EXPECT_EQ(messages[2].snapshot().tick(), 101);
}

TEST_F(SessionOverTcp, FinishesASnapshotThatItHasBegunButLetsRepliesPass) {
    publish(falling_structure(100), 1);
    join();
    publish(falling_structure(100), 2);
    EXPECT_EQ(decoded(*session.take_outgoing()).snapshot().tick(), 2);
    publish(falling_structure(100), 3);
    send_push(1);
    answer(1);

    const std::vector<Message> messages = drain();
    EXPECT_EQ(messages.at(0).reply().number(), 1);
    std::size_t bodies_of_tick_3 = 0;
    for (const Message& message : messages) {
        if (message.snapshot().tick() == 3) bodies_of_tick_3 += message.snapshot().exact().ids().size();
    }
    EXPECT_EQ(messages.at(1).snapshot().tick(), 2);
    EXPECT_EQ(bodies_of_tick_3, 100);
}

TEST_F(SessionOverTcp, SendsAStateBehindItsStructureAndNeverGoesBackToAnOlderOne) {
    join();
    publish(falling_structure(3), 1);
    send_get_state(1);
    answer(1, std::make_shared<const Snapshot>(falling_snapshot(falling_structure(2, 2), 2)));
    EXPECT_THAT(kinds(drain()), ElementsAre(Message::kStructure, Message::kState, Message::kReply));

    publish(falling_structure(2, 2), 3);
    EXPECT_THAT(kinds(drain()), ElementsAre(Message::kSnapshot));
}

TEST_F(SessionOverTcp, NeverSubmitsACommandTwiceOrOutOfOrder) {
    join();
    send_push(1);
    send_push(1);
    send_push(3);
    expect_closed(v1::Close::MALFORMED, "command 3 came where 2 was due");
    EXPECT_EQ(submitted.size(), 1);
}

TEST_F(SessionOverTcp, HoldsAClientThatReadsNoRepliesToTheWindow) {
    join();
    for (std::uint64_t number = 1; number <= limits::command_window + 1; ++number) {
        EXPECT_FALSE(session.close_reason());
        send_push(number);
        answer(number);
    }
    expect_closed(v1::Close::MALFORMED, "more than 256 commands");
}

TEST_F(SessionOverTcp, RefusesAsBusyWhenTheRoomIsFull) {
    join();
    room_has_room = false;
    send_push(1);
    EXPECT_EQ(drain().at(0).reply().refusal().reason(), v1::Refusal::BUSY);
}

TEST_F(SessionOverTcp, BoundsTheStatesThatOneClientCanHaveWaiting) {
    join();
    for (std::uint64_t number = 1; number <= net::max_pending_bulk + 1; ++number) send_get_state(number);
    EXPECT_EQ(submitted.size(), net::max_pending_bulk);
    EXPECT_EQ(drain().at(0).reply().refusal().reason(), v1::Refusal::BUSY);
}

TEST_F(SessionOverTcp, SendsRepliesThatAreDueBeforeItCloses) {
    join();
    send_push(1);
    answer(1);
    session.close(v1::Close::SERVER_STOPPING, "stopping");
    EXPECT_THAT(kinds(drain()), ElementsAre(Message::kReply, Message::kClose));
}

}  // namespace
}  // namespace tautline::testing
