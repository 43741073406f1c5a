#include "client/sdk/src/simulated_link.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include <gmock/gmock.h>

namespace tautline {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr int count = 50'000;

/// Sends the numbers up to `count`, one a millisecond, and returns them as they arrive.
std::vector<int> arrivals(const LinkConditions& conditions, Packet::Kind kind = Packet::Kind::datagram) {
    SimulatedLink link(conditions, SimulatedLink::Direction::to_server);
    for (int i = 0; i < count; ++i) link.send({kind, std::to_string(i)}, Time(i * 1ms));
    std::vector<int> numbers;
    while (const auto packet = link.take(Time::max())) numbers.push_back(std::stoi(packet->bytes));
    return numbers;
}

TEST(SimulatedLink, LosesItsShareInBurstsOfItsLength) {
    const std::vector<int> numbers = arrivals({.loss = 0.2, .burst = 5});
    const auto lost = static_cast<double>(count - numbers.size());
    int bursts = 0;
    for (std::size_t i = 1; i < numbers.size(); ++i) bursts += numbers[i] != numbers[i - 1] + 1 ? 1 : 0;
    EXPECT_NEAR(lost / count, 0.2, 0.02);
    EXPECT_NEAR(lost / bursts, 5, 0.4);
    EXPECT_NEAR(static_cast<double>(arrivals({.loss = 0.8}).size()) / count, 0.2, 0.01);
    EXPECT_TRUE(arrivals({.loss = 1}).empty());
}

TEST(SimulatedLink, DuplicatesAndReorders) {
    EXPECT_NEAR(static_cast<double>(arrivals({.duplicate = 0.1}).size()) / count, 1.1, 0.01);
    const std::vector<int> numbers = arrivals({.reorder = 0.1});
    EXPECT_EQ(numbers.size(), count);
    EXPECT_FALSE(std::ranges::is_sorted(numbers));
}

TEST(SimulatedLink, DelaysWithinItsJitter) {
    SimulatedLink link({.delay = 50ms, .jitter = 30ms}, SimulatedLink::Direction::to_client);
    for (int i = 0; i < count; ++i) link.send({}, {});
    EXPECT_NEAR(to_seconds(link.next_arrival() - Time{}), 0.020, 1e-4);
    int early = 0;
    while (link.take(Time(50ms))) ++early;
    EXPECT_NEAR(early, 0.5 * count, 0.01 * count);
    while (link.take(Time(80ms))) ++early;
    EXPECT_EQ(early, count);
}

TEST(SimulatedLink, KeepsTheStreamWholeAndInOrder) {
    std::vector<int> all(count);
    std::iota(all.begin(), all.end(), 0);
    EXPECT_EQ(arrivals({.loss = 0.3, .jitter = 30ms, .duplicate = 0.2, .reorder = 0.2}, Packet::Kind::stream), all);
}

TEST(SimulatedLink, RepeatsItselfForOneSeed) {
    EXPECT_EQ(arrivals({.loss = 0.2, .seed = 7}), arrivals({.loss = 0.2, .seed = 7}));
    EXPECT_NE(arrivals({.loss = 0.2, .seed = 7}), arrivals({.loss = 0.2, .seed = 8}));
}

TEST(SimulatedLink, DropsDatagramsWhenItIsFull) {
    SimulatedLink link({}, SimulatedLink::Direction::to_client);
    link.send({Packet::Kind::stream, std::string(SimulatedLink::max_held_bytes, 'x')}, {});
    link.send({Packet::Kind::datagram, "x"}, {});
    EXPECT_TRUE(link.take({}));
    EXPECT_FALSE(link.take({}));
    EXPECT_FALSE(link.full());
}

TEST(LinkConditions, AreReadWithTheirUnits) {
    const LinkConditions read =
        parse_link_conditions("loss=5%,burst=3,delay=50ms,jitter=0.03s,duplicate=0.01,reorder=2%,seed=7");
    EXPECT_EQ(read.loss, 0.05);
    EXPECT_EQ(read.burst, 3);
    EXPECT_EQ(read.delay.count(), 0.05);
    EXPECT_EQ(read.jitter.count(), 0.03);
    EXPECT_EQ(read.duplicate, 0.01);
    EXPECT_EQ(read.reorder, 0.02);
    EXPECT_EQ(read.seed, 7);
}

TEST(LinkConditions, ThatAreWrongAreExplained) {
    const auto refuses = [](const char* text, const char* words) {
        EXPECT_THAT([&] { return parse_link_conditions(text); },
                    ThrowsMessage<std::invalid_argument>(HasSubstr(words)));
    };
    refuses("", "KEY=VALUE");
    refuses("los=1", "\"los\" is not one of");
    refuses("loss=5", "loss must be from 0 to 1");
    refuses("loss=nan", "loss must be from 0 to 1");
    refuses("delay=50", "like 50ms");
    refuses("seed=-1", "seed is written like 7");
}

}  // namespace
}  // namespace tautline
