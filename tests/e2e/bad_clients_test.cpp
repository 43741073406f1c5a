#include <gmock/gmock.h>

#include <tautline/testing/test_server.hpp>
#include "tests/e2e/raw_client.hpp"
#include "tests/e2e/scenes.hpp"

namespace tautline::testing {
namespace {

using namespace std::string_view_literals;

/// Whatever the other client does, the bystander must still be served at the end.
class BadClient : public ::testing::Test {
protected:
    void TearDown() override {
        const Receipt receipt = bystander.push(BodyId{1}, {1, 0});
        EXPECT_EQ(bystander.wait_for_tick(receipt.tick + 1).bodies[0].velocity, (Vec2{2, 0}));
    }

    TestServer server{drifting_points(5000), {.snapshot_rate = 60}};
    Client bystander = server.join(Transport::tcp);
};

TEST_F(BadClient, ThatSendsGarbageIsToldAndDropped) {
    const RawClient raw(server.port());
    raw.say_hello();
    raw.send_bytes("\0\0\0\3\xff\xff\xff"sv);
    EXPECT_EQ(raw.read_to_end().reason(), v1::Close::MALFORMED);
}

TEST_F(BadClient, ThatAnnouncesAHugeMessageIsToldAndDropped) {
    const RawClient raw(server.port());
    raw.send_bytes("GET / HTTP/1.1\r\n\r\n");
    EXPECT_EQ(raw.read_to_end().reason(), v1::Close::MESSAGE_TOO_LARGE);
}

TEST_F(BadClient, IsPointedToTheLimitsFlagUnlessItIsAHostWhomThatDoesNotBind) {
    for (const bool is_host : {false, true}) {
        const RawClient raw(server.port());
        raw.say_hello(protocol_version, is_host ? server.host_token() : "");
        raw.send_bytes("\x7f\xff\xff\xff");
        const v1::Close close = raw.read_to_end();
        EXPECT_EQ(close.reason(), v1::Close::MESSAGE_TOO_LARGE);
        EXPECT_EQ(close.message().ends_with("(--max-message-bytes)"), !is_host);
    }
}

TEST_F(BadClient, OfAnotherVersionIsToldWhatToDo) {
    const RawClient raw(server.port());
    raw.say_hello(protocol_version + 1);
    EXPECT_THAT(raw.read_to_end().message(), ::testing::HasSubstr("update the server"));
}

TEST_F(BadClient, ThatVanishesInMidMessageIsForgotten) {
    {
        const RawClient raw(server.port());
        raw.say_hello();
        raw.send_bytes("\0\0\0\x40part"sv);
        ASSERT_TRUE(eventually([&] { return server.client_count() == 2; }));
    }
    EXPECT_TRUE(eventually([&] { return server.client_count() == 1; }));
}

TEST_F(BadClient, ThatNeitherReadsNorWritesHoldsUpNobodyAndIsDropped) {
    const RawClient raw(server.port());
    raw.say_hello();
    ASSERT_TRUE(eventually([&] { return server.client_count() == 2; }));
    bystander.wait_for_tick(bystander.latest().tick + 60);  // 10 MB of snapshots, more than the sockets hold.
    EXPECT_TRUE(eventually([&] { return server.client_count() == 1; }));
}

}  // namespace
}  // namespace tautline::testing
