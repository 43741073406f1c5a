#include "common/security/datagram_seal.hpp"

#include <vector>

#include <gtest/gtest.h>

#include "common/protocol/limits.hpp"
#include "common/protocol/protocol_error.hpp"

namespace tautline {
namespace {

using namespace std::string_view_literals;

constexpr SessionId session{0xF102030405060708};
constexpr std::string_view client_key = "0123456789abcdef";
constexpr std::string_view server_key = "fedcba9876543210";

class Datagrams : public ::testing::Test {
protected:
    DatagramSeal client{session, client_key, server_key};
    DatagramSeal server{session, server_key, client_key};
};

TEST_F(Datagrams, AreLaidOutAsTheProtocolSays) {
    (void)client.seal("");
    // The ciphertext and tag come from another program's AES-GCM, given the nonce and clear bytes of docs/protocol.md.
    EXPECT_EQ(client.seal("hi"),
              "\1\xF1\2\3\4\5\6\7\10\0\0\0\0\0\0\0\1"
              "\x84\x20\x74\x37\x53\xa5\x0f\x8a\x99\x90\x66\xe6\xe0\x91\x85\xd5\xb7\x48"sv);
}

TEST_F(Datagrams, OpenAtTheOtherEndOnly) {
    const std::string datagram = client.seal("hello");
    EXPECT_EQ(datagram.size(), 5 + datagram_header_bytes);
    EXPECT_EQ(read_datagram(datagram).value().session, session);
    EXPECT_FALSE(client.open(datagram));
    EXPECT_EQ(server.open(datagram), "hello");
    EXPECT_EQ(client.open(server.seal("")), "");
}

TEST_F(Datagrams, WithAnyBitChangedOrCutShortAreDroppedAndDoNoHarm) {
    const std::string datagram = client.seal("hello");
    for (std::size_t bit = 0; bit < 8 * datagram.size(); ++bit) {
        std::string forged = datagram;
        forged[bit / 8] = static_cast<char>(forged[bit / 8] ^ (1 << bit % 8));
        ASSERT_FALSE(server.open(forged)) << bit;
        ASSERT_FALSE(server.open(datagram.substr(0, bit / 8)));
    }
    EXPECT_EQ(server.open(datagram), "hello");
}

TEST_F(Datagrams, OverTheLimitAreDropped) {
    const std::string longest(limits::max_datagram_bytes - datagram_header_bytes, 'x');
    EXPECT_EQ(server.open(client.seal(longest)), longest);
    EXPECT_FALSE(server.open(client.seal(longest + 'x')));
}

TEST_F(Datagrams, OpenOnceEachInAnyOrderWithinTheWindow) {
    std::vector<std::string> sent(ReplayWindow::span + 2);
    for (std::string& datagram : sent) datagram = client.seal("x");
    EXPECT_TRUE(server.open(sent[1]));
    EXPECT_TRUE(server.open(sent[ReplayWindow::span]));
    EXPECT_FALSE(server.open(sent[0]));
    for (std::size_t i = sent.size() - 1; i > 1; --i) {
        ASSERT_EQ(server.open(sent[i]).has_value(), i != ReplayWindow::span) << i;
    }
    for (const std::string& datagram : sent) ASSERT_FALSE(server.open(datagram));
}

TEST_F(Datagrams, GoOnCountingPast32Bits) {
    DatagramSeal veteran(session, client_key, server_key, UINT32_MAX - 1);
    for (int i = 0; i < 4; ++i) EXPECT_EQ(server.open(veteran.seal("x")), "x");
    EXPECT_FALSE(server.open(client.seal("old")));
}

TEST_F(Datagrams, NeedKeysOfTheRightLength) { EXPECT_THROW(DatagramSeal(session, "short", server_key), ProtocolError); }

}  // namespace
}  // namespace tautline
