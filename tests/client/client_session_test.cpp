#include "client/sdk/src/client_session.hpp"

#include <gmock/gmock.h>

#include "tests/client/session_pair.hpp"

namespace tautline::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;

TEST(ClientSession, MovesToUdpWhenThatGetsThroughAndStaysJoined) {
    Pair pair(Transport::automatic);
    pair.run(100ms);
    EXPECT_TRUE(pair.is_current_by(Transport::udp));
    pair.run(3 * limits::silence);
    EXPECT_TRUE(pair.is_current_by(Transport::udp));
    EXPECT_FALSE(pair.server->close_reason());
}

TEST(ClientSession, StaysOnTcpWhenUdpIsBlockedOrPassesOnlyShortDatagrams) {
    for (const std::size_t udp_limit : {0, 576}) {
        Pair pair(Transport::automatic);
        pair.udp_limit = udp_limit;
        for (int i = 0; i < 100; ++i) {
            pair.run(100ms);
            ASSERT_TRUE(pair.is_current_by(Transport::tcp)) << udp_limit;
        }
    }
}

TEST(ClientSession, SendsNoDatagramWhenToldToUseTcp) {
    Pair pair(Transport::tcp);
    pair.run(2s);
    EXPECT_TRUE(pair.is_current_by(Transport::tcp));
    EXPECT_EQ(pair.server->udp_address(), nullptr);
}

TEST(ClientSession, FallsBackWhenUdpDiesAndReturnsWithIt) {
    Pair pair(Transport::automatic);
    pair.run(1s);
    pair.udp_limit = 0;
    pair.run(UdpRoute::min_patience + 100ms);
    EXPECT_TRUE(pair.is_current_by(Transport::tcp));
    pair.udp_limit = limits::max_datagram_bytes;
    pair.run(4s);
    EXPECT_TRUE(pair.is_current_by(Transport::udp));
}

TEST(ClientSession, StaysOnUdpWhenItsSourcePortChanges) {
    Pair pair(Transport::automatic);
    pair.run(1s);
    pair.client_address.peer = "second port";
    pair.run(600ms);
    EXPECT_TRUE(pair.is_current_by(Transport::udp));
}

TEST(ClientSession, ThatMustUseUdpSaysSoWhenItIsBlocked) {
    Pair pair(Transport::udp);
    pair.udp_limit = 0;
    pair.run(ClientSession::udp_silence_limit + 1s);
    EXPECT_FALSE(pair.client.joined());
    EXPECT_THAT(pair.client.status().ended.value().what(), HasSubstr("UDP does not get through to host:1"));
}

TEST(ClientSession, ThatMayNotReconnectEndsWhenTheServerFallsSilentAndFailsWhatWasPending) {
    Pair pair({.transport = Transport::tcp, .reconnect_limit = {}});
    pair.run(1s);
    pair.tcp_works = false;
    std::future<Receipt> push = pair.client.commands().push("b1", {1, 0});
    pair.run(limits::silence - 1s);
    EXPECT_FALSE(pair.client.status().ended);
    pair.run(2s);
    ASSERT_EQ(pair.client.status().ended.value().code(), ErrorCode::connection_lost);
    EXPECT_THROW(push.get(), ConnectionError);
    EXPECT_THROW(pair.client.commands().get_state().get(), ConnectionError);
}

TEST(ClientSession, RepeatsCommandsByUdpWhileTcpStalls) {
    Pair pair(Transport::automatic);
    pair.run(1s);
    pair.tcp_stalls = true;
    pair.udp_limit = 0;
    for (std::uint64_t body = 1; body <= 3; ++body) (void)pair.client.commands().push(BodyId{body}, {1, 0});
    pair.run(20ms);
    EXPECT_TRUE(pair.submitted.empty());
    pair.udp_limit = limits::max_datagram_bytes;
    pair.run(100ms);
    EXPECT_EQ(pair.submitted.size(), 3);

    pair.tcp_stalls = false;
    pair.run(1s);
    ASSERT_EQ(pair.submitted.size(), 3);
    for (std::size_t i = 0; i < 3; ++i) EXPECT_EQ(pair.submitted[i].push().body().id(), i + 1);
    EXPECT_FALSE(pair.server->close_reason());
}

TEST(ClientSession, KeepsToTheServersWindow) {
    Pair pair(Transport::tcp);
    pair.room_answers = false;
    pair.run(100ms);
    std::future<Receipt> first = pair.client.commands().push("b1", {1, 0});
    for (int i = 0; i < 1000; ++i) (void)pair.client.commands().push("b1", {1, 0});
    pair.run(100ms);
    EXPECT_EQ(pair.submitted.size(), limits::command_window);

    room::Outcome outcome;
    outcome.reply.set_number(1);
    outcome.reply.set_tick(77);
    pair.server->deliver(outcome);
    pair.run(100ms);
    ASSERT_EQ(pair.submitted.size(), limits::command_window + 1);
    EXPECT_EQ(first.get().tick, 77);
    EXPECT_FALSE(pair.server->close_reason());
}

TEST(ClientSession, RefusesByItselfWhatWouldEndTheConnection) {
    Pair pair(Transport::tcp);
    pair.run(100ms);
    Commands& commands = pair.client.commands();
    EXPECT_THROW(commands.push(std::string(Admission().max_message_bytes, 'x'), {}).get(), Refused);
    EXPECT_THROW(commands.push("\xff", {}).get(), Refused);
    pair.run(100ms);
    EXPECT_FALSE(pair.server->close_reason());
}

TEST(ClientSession, AsksForEveryTickOnceItsProgramDrawsAndAgainWhenItRejoins) {
    const auto asks = [](ClientSession& client) {
        v1::ClientMessage message;
        return message.ParseFromString(client.take_outgoing().value_or("")) && message.every_tick();
    };
    for (const bool low_latency : {true, false}) {
        Pair pair(ClientOptions{.transport = Transport::tcp, .low_latency = low_latency});
        EXPECT_FALSE(asks(pair.client));
        pair.client.start(pair.now);
        pair.run(100ms);
        pair.client.note_drawing(pair.now);
        EXPECT_EQ(asks(pair.client), low_latency);
        pair.client.start(pair.now);
        EXPECT_EQ(asks(pair.client), low_latency);
    }
}

TEST(ClientSession, MeasuresTheRoundTrip) {
    Pair pair(Transport::tcp);
    pair.run(100ms);
    for (int i = 0; i < 50; ++i) {
        pair.client.advance(pair.now += 1s);
        pair.server->receive(pair.client.take_outgoing().value(), pair.now + 40ms);
        pair.client.receive(pair.server->take_outgoing().value(), pair.now + 80ms);
    }
    EXPECT_NEAR(pair.client.status().round_trip.count(), 0.080, 1e-6);
}

TEST(ClientSession, PassesOnTheServersReasonAsPlainText) {
    ClientSession client("host:1", Transport::automatic);
    client.start({});
    v1::ServerMessage message;
    message.mutable_close()->set_reason(v1::Close::VERSION_MISMATCH);
    message.mutable_close()->set_message("update the client\x1b[2J");
    client.receive(message.SerializeAsString(), {});
    EXPECT_EQ(client.status().ended.value().code(), ErrorCode::version_mismatch);
    EXPECT_STREQ(client.status().ended->what(), R"(host:1: update the client\x1b[2J)");
}

TEST(ClientSession, KnowsAnotherKindOfServer) {
    ClientSession client("host:1", Transport::automatic);
    client.start({});
    client.receive("\xff\xff\xff", {});
    EXPECT_THAT(client.status().ended.value().what(), HasSubstr("not as a Tautline server"));
}

TEST(ClientSession, SkipsKindsOfMessageFromANewerServer) {
    Pair pair(Transport::tcp);
    pair.run(100ms);
    pair.client.receive("\xa2\x06\x01x", pair.now);  // Field 100, one byte long.
    pair.run(100ms);
    EXPECT_TRUE(pair.is_current_by(Transport::tcp));
}

}  // namespace
}  // namespace tautline::testing
