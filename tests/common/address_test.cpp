#include "common/protocol/address.hpp"

#include <gtest/gtest.h>

namespace tautline {
namespace {

TEST(Address, IsReadInEachForm) {
    EXPECT_EQ(parse_address("example.org:80"), (Address{"example.org", 80}));
    EXPECT_EQ(parse_address("10.0.0.1"), (Address{"10.0.0.1", 7777}));
    EXPECT_EQ(parse_address("[::1]:65535"), (Address{"::1", 65535}));
    EXPECT_EQ(parse_address("[::1]"), (Address{"::1", 7777}));
    EXPECT_EQ(parse_address("::1"), (Address{"::1", 7777}));
    EXPECT_EQ(parse_address("::1").text(), "[::1]:7777");
}

TEST(Address, IsRefusedInAnyOther) {
    for (const char* bad : {"", ":80", "host:", "host:0", "host:65536", "host:-1", "host:80x", "[::1", "[::1]80",
                            "tcp://host:80", "two words"}) {
        EXPECT_THROW((void)parse_address(bad), std::invalid_argument) << bad;
    }
}

}  // namespace
}  // namespace tautline
