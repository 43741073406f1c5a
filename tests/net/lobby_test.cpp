#include "tests/net/session_fixture.hpp"

namespace tautline::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;

class Admitting : public SessionTest {
protected:
    net::Session arrive(const net::Origin& origin) { return {SessionId{++sessions}, lobby, now, origin}; }

    v1::ServerMessage greet(net::Session& arrived, const std::string& password = "", const v1::Resume& claim = {}) {
        v1::ClientMessage message;
        message.mutable_hello()->set_protocol_version(protocol_version);
        message.mutable_hello()->set_password(password);
        message.mutable_hello()->set_resumable(true);
        *message.mutable_hello()->mutable_resume() = claim;
        arrived.receive(message.SerializeAsString(), now);
        return decoded(arrived.take_outgoing().value());
    }

    v1::ServerMessage knock(const net::Origin& origin, const std::string& password, const v1::Resume& claim = {}) {
        net::Session arrived = arrive(origin);
        v1::ServerMessage answer = greet(arrived, password, claim);
        arrived.leave(now);
        return answer;
    }

    void admit_by(const Admission& admission) {
        const auto rooms = lobby->rooms;
        lobby = std::make_shared<net::Lobby>(admission);
        lobby->rooms = rooms;
    }

    std::uint64_t sessions = 100;
    const net::Origin school{"school"};
    const net::Origin home{"home"};
};

TEST_F(Admitting, NeedsThePasswordAndShowsAStrangerNothing) {
    admit_by({.password = "sesame"});
    EXPECT_THAT(knock(home, "").close().message(), HasSubstr("needs a password"));
    for (const char* guess : {"sesam", "sesame!", "Sesame"}) {
        net::Session stranger = arrive(home);
        EXPECT_EQ(greet(stranger, guess).close().reason(), v1::Close::WRONG_PASSWORD);
        EXPECT_FALSE(stranger.take_outgoing());
    }
    EXPECT_TRUE(knock(home, "sesame").has_welcome());
}

TEST_F(Admitting, SlowsTheAddressThatGuessesButNoOtherAndNoResume) {
    admit_by({.password = "sesame"});
    const v1::Welcome welcome = knock(school, "sesame").welcome();
    for (int i = 0; i < 30; ++i) ASSERT_EQ(knock(school, "guess").close().reason(), v1::Close::WRONG_PASSWORD);
    EXPECT_THAT(knock(school, "sesame").close().message(), HasSubstr("try again in 5 s"));
    // One other address in 16,384 shares the allowance.
    EXPECT_TRUE(knock(home, "sesame").has_welcome() || knock({"work"}, "sesame").has_welcome());
    v1::Resume claim;
    claim.set_player_id(welcome.player_id());
    claim.set_token(welcome.resume_token());
    EXPECT_TRUE(knock(school, "sesame", claim).has_welcome());

    now += 5s;
    EXPECT_TRUE(knock(school, "sesame").has_welcome());
    EXPECT_EQ(knock(school, "guess").close().reason(), v1::Close::WRONG_PASSWORD);
    EXPECT_EQ(knock(school, "guess").close().reason(), v1::Close::TOO_MANY_ATTEMPTS);
}

TEST_F(Admitting, ByDefaultFitsAClassAndASwarmThatAllArriveAtOnce) {
    std::deque<net::Session> crowd;
    for (int i = 0; i < 30; ++i) crowd.push_back(arrive(school));
    for (int i = 0; i < 1000; ++i) crowd.push_back(arrive({.network = "here", .is_loopback = true}));
    for (net::Session& arrived : crowd) ASSERT_TRUE(greet(arrived).has_welcome());
}

TEST_F(Admitting, LimitsUnfinishedHandshakesInAllAndFromOneAddress) {
    admit_by({.max_handshakes = 2, .max_handshakes_per_address = 1});
    net::Session first = arrive(school);
    EXPECT_THAT(knock(school, "").close().message(), HasSubstr("--max-handshakes-per-address from 1"));
    net::Session second = arrive(home);
    EXPECT_THAT(knock({"work"}, "").close().message(), HasSubstr("--max-handshakes from 2"));
    EXPECT_TRUE(greet(first).has_welcome());
    second.leave(now);
    EXPECT_TRUE(knock(school, "").has_welcome());
    EXPECT_TRUE(knock(home, "").has_welcome());
}

TEST_F(Admitting, RefusesCommandsOverTheRateUntilTimeHasPassed) {
    admit_by({.max_command_rate = 2});
    net::Session player = arrive(home);
    greet(player);
    std::uint64_t number = 0;
    const auto refusal_of_next = [&] {
        v1::ClientMessage message;
        message.mutable_command()->set_number(++number);
        player.receive(message.SerializeAsString(), now);
        return decoded(player.take_outgoing().value_or("")).reply().refusal().message();
    };
    for (int i = 0; i < 10; ++i) ASSERT_EQ(refusal_of_next(), "");
    EXPECT_THAT(refusal_of_next(), HasSubstr("--max-command-rate from 2"));
    now += 500ms;
    EXPECT_EQ(refusal_of_next(), "");
    EXPECT_NE(refusal_of_next(), "");
}

TEST_F(Admitting, TakesNoSettingOutOfRange) {
    EXPECT_THROW(admit_by({.max_clients = 0}), std::invalid_argument);
    EXPECT_THROW(admit_by({.max_command_rate = NAN}), std::invalid_argument);
    EXPECT_THROW(admit_by({.password = std::string(limits::max_password_bytes + 1, 'x')}), std::invalid_argument);
}

}  // namespace
}  // namespace tautline::testing
