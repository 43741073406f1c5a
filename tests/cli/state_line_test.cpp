#include "common/program/state_line.hpp"

#include <bit>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <random>

#include <gtest/gtest.h>

namespace tautline {
namespace {

std::string json_of(double value) {
    std::string out;
    append_json_number(out, value);
    return out;
}

std::string json_of(std::string_view text) {
    std::string out;
    append_json_string(out, text);
    return out;
}

TEST(StateLine, WritesBodiesThenMembersAndStartsAfresh) {
    StateLine line;
    line.begin(60, 1);
    line.add_body(BodyId{1}, "bob", {0.1, 1}, {-4.4, 0.4});
    line.add_body(BodyId{7}, "", {0, 0}, {0, 0});
    line.add_member("momentum", "[1,2]");
    EXPECT_EQ(line.finish(),
              R"({"tick":60,"time":1.0,"bodies":[{"id":1,"name":"bob","position":[0.1,1.0],"velocity":[-4.4,0.4]},)"
              R"({"id":7,"name":null,"position":[0.0,0.0],"velocity":[0.0,0.0]}],"momentum":[1,2]})"
              "\n");
    line.begin(61, 0.5);
    EXPECT_EQ(line.finish(), "{\"tick\":61,\"time\":0.5,\"bodies\":[]}\n");
}

TEST(StateLine, NumbersReadBackWithTheSameBits) {
    std::mt19937_64 random(1);
    for (int i = 0; i < 10'000; ++i) {
        const std::uint64_t bits = random();
        const auto value = std::bit_cast<double>(bits);
        if (!std::isfinite(value)) continue;
        ASSERT_EQ(std::bit_cast<std::uint64_t>(std::strtod(json_of(value).c_str(), nullptr)), bits) << json_of(value);
    }
}

TEST(StateLine, OddNumbersAreStillJson) {
    EXPECT_EQ(json_of(-0.0), "-0.0");
    EXPECT_EQ(json_of(1e22), "1e+22");
    EXPECT_EQ(json_of(std::numeric_limits<double>::infinity()), "null");
}

TEST(StateLine, TextCannotBreakOutOfItsQuotesOrDriveATerminal) {
    EXPECT_EQ(json_of("a\"b\\"), R"("a\"b\\")");
    EXPECT_EQ(json_of("\x1b[2J\n"), R"("\u001b[2J\n")");
    EXPECT_EQ(json_of("\xC2\x9B"), R"("\u009b")");
    EXPECT_EQ(json_of("Kügel"), "\"Kügel\"");
    EXPECT_EQ(json_of("\xFF"), "\"\uFFFD\"");
}

}  // namespace
}  // namespace tautline
