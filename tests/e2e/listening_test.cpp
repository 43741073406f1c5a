#include <gmock/gmock.h>

#include <tautline/testing/test_server.hpp>
#include "server/app/server.hpp"
#include "server/scene/load.hpp"
#include "tests/e2e/relay.hpp"
#include "tests/e2e/scenes.hpp"

namespace tautline::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

app::Server start(const ServerOptions& options) { return {scene::load_text(space_scene, "test"), options}; }

TEST(Listening, IsOnLoopbackUnlessToldOtherwise) { EXPECT_TRUE(start({.port = 0}).loopback_only()); }

TEST(Listening, OnIpv4AloneIsFoundThroughLocalhost) {
    const TestServer server(space_scene, {.host = "127.0.0.1"});
    EXPECT_EQ(server.join(Transport::udp).status().transport, Transport::udp);
}

TEST(Listening, OnAllAddressesServesUdpToAClientThatDialledAnyOfThem) {
    const TestServer server(space_scene, {.host = "0.0.0.0"});
    const Client bot("127.0.0.2:" + std::to_string(server.port()), {.transport = Transport::udp, .timeout = patience});
    bot.wait_for_tick(bot.latest().tick + 10);
    EXPECT_EQ(bot.status().transport, Transport::udp);
}

TEST(Listening, OnAllAddressesAnswersFromTheOneDialledAsANatRequires) {
    const TestServer server(space_scene, {.host = "0.0.0.0"});
    const Relay relay(server.port(), "127.0.0.2");  // It knows the server's datagrams by that address.
    const Client bot(relay.address(), {.transport = Transport::udp, .timeout = patience});
    bot.wait_for_tick(bot.latest().tick + 10);
    EXPECT_EQ(bot.status().transport, Transport::udp);
}

TEST(Listening, OnAPortThatIsTakenFailsWithTheRemedy) {
    const TestServer first(space_scene);
    EXPECT_THAT([&] { start({.port = first.port()}); }, ThrowsMessage<net::ListenError>(HasSubstr("in use")));
}

TEST(Listening, WorksAgainAtOnceOnThePortOfAStoppedServer) {
    TestServer first(space_scene);
    const Client bot = first.join();
    first.stop();
    EXPECT_THAT([&] { return first.join(); }, ThrowsMessage<ConnectionError>(HasSubstr("nothing listens there")));
    EXPECT_EQ(start({.port = first.port()}).port(), first.port());
}

TEST(Listening, HoldsTheSnapshotRateToTheTickRate) {
    EXPECT_EQ(start({.port = 0, .snapshot_rate = 500}).snapshot_rate(), 60);
    EXPECT_THROW(start({.port = 0, .snapshot_rate = 0}), std::invalid_argument);
}

}  // namespace
}  // namespace tautline::testing
