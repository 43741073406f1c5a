#include <set>

#include "tests/net/session_fixture.hpp"

namespace tautline::testing {
namespace {

using ::testing::ElementsAre;

class SessionOverUdp : public SessionTest {
protected:
    void SetUp() override { join(); }

    std::string probe_bytes(std::uint64_t challenge, std::size_t padding) {
        v1::ClientMessage message;
        message.mutable_probe()->set_challenge(challenge);
        message.mutable_probe()->mutable_padding()->resize(padding);
        return seal->seal(message.SerializeAsString());
    }

    v1::ProbeAnswer probe(const net::UdpAddress& from, std::uint64_t challenge = 0) {
        const std::string answer = session.receive_datagram(probe_bytes(challenge, 32), from).value();
        return decoded(seal->open(answer).value()).probe_answer();
    }

    void prove(const net::UdpAddress& address) { EXPECT_TRUE(probe(address, probe(address).challenge()).proven()); }

    void route(bool udp) {
        v1::ClientMessage message;
        message.mutable_route()->set_udp(udp);
        send(message);
    }

    /// Publishes a snapshot, and says which way it went.
    bool next_snapshot_goes_by_udp() {
        publish(falling_structure(3), ++tick);
        const bool by_tcp = !drain().empty();
        const bool by_udp = session.has_datagram();
        EXPECT_NE(by_tcp, by_udp);
        if (!by_udp) return false;
        EXPECT_EQ(decoded(seal->open(session.take_datagram()).value()).snapshot().tick(), tick);
        return true;
    }

    std::uint64_t tick = 0;
    const net::UdpAddress home{0, "home"};
    const net::UdpAddress elsewhere{0, "elsewhere"};
};

TEST_F(SessionOverUdp, MovesSnapshotsThereAndBackAsTheClientAsks) {
    prove(home);
    EXPECT_FALSE(next_snapshot_goes_by_udp());
    route(true);
    EXPECT_TRUE(next_snapshot_goes_by_udp());
    route(false);
    EXPECT_FALSE(next_snapshot_goes_by_udp());
}

TEST_F(SessionOverUdp, SendsNoSnapshotToAnUnprovenAddress) {
    route(true);
    const std::uint64_t challenge = probe(home).challenge();
    EXPECT_FALSE(probe(home, challenge + 1).proven());
    EXPECT_FALSE(probe(elsewhere, challenge).proven());
    EXPECT_FALSE(next_snapshot_goes_by_udp());
}

TEST_F(SessionOverUdp, NeverAnswersWithMoreBytesThanItGot) {
    std::size_t longest = 0;
    for (std::size_t padding = 0; padding < limits::max_datagram_bytes; ++padding) {
        const std::string bytes = probe_bytes(0, padding);
        const std::string answer = session.receive_datagram(bytes, home).value_or("");
        ASSERT_LE(answer.size(), bytes.size());
        longest = std::max(longest, answer.size());
    }
    EXPECT_GT(longest, 1190);  // So that a path which drops long datagrams fails the probe.
}

TEST_F(SessionOverUdp, FollowsTheClientToANewAddressOnlyOnceThatIsProven) {
    prove(home);
    probe(elsewhere);
    EXPECT_EQ(*session.udp_address(), home);
    prove(elsewhere);
    EXPECT_EQ(*session.udp_address(), elsewhere);
}

TEST_F(SessionOverUdp, AnswersNoProbeThatIsReplayedOrHasAnotherKey) {
    const std::string bytes = probe_bytes(0, 32);
    EXPECT_TRUE(session.receive_datagram(bytes, home));
    EXPECT_FALSE(session.receive_datagram(bytes, elsewhere));
    seal.emplace(session.id(), "0123456789abcdef", "fedcba9876543210", 100);
    EXPECT_FALSE(session.receive_datagram(probe_bytes(0, 32), home));
}

TEST_F(SessionOverUdp, KeepsStructureOnTcp) {
    prove(home);
    route(true);
    publish(falling_structure(2, 2), 1);
    EXPECT_THAT(kinds(drain()), ElementsAre(v1::ServerMessage::kStructure));
    EXPECT_TRUE(session.has_datagram());
}

TEST_F(SessionOverUdp, ReachesEveryBodyThoughTheSecondHalfOfEachBurstIsLost) {
    prove(home);
    route(true);
    std::set<std::uint64_t> reached;
    for (int burst = 0; burst < 4; ++burst) {
        publish(falling_structure(1000, 2), ++tick);
        drain();
        std::vector<std::uint64_t> ids;
        while (session.has_datagram()) {
            const v1::ServerMessage message = decoded(seal->open(session.take_datagram()).value());
            ids.insert(ids.end(), message.snapshot().exact().ids().begin(), message.snapshot().exact().ids().end());
        }
        ASSERT_EQ(ids.size(), 1000);
        reached.insert(ids.begin(), ids.begin() + 500);
    }
    EXPECT_EQ(reached.size(), 1000);
}

TEST_F(SessionOverUdp, IgnoresBadDatagramsAndStaysOpen) {
    v1::ClientMessage command;
    command.mutable_command()->set_number(2);  // Early.
    EXPECT_FALSE(session.receive_datagram("\xff\xff\xff", home));
    EXPECT_FALSE(session.receive_datagram(seal->seal("\xff\xff\xff"), home));
    EXPECT_FALSE(session.receive_datagram(seal->seal(command.SerializeAsString()), home));
    EXPECT_FALSE(session.close_reason());
    EXPECT_TRUE(submitted.empty());
}

}  // namespace
}  // namespace tautline::testing
