#include "client/cli/reply_timer.hpp"

#include <gtest/gtest.h>

namespace tautline::client_cli {
namespace {

using namespace std::chrono_literals;

TEST(Latencies, GivePercentilesByRank) {
    Latencies latencies;
    EXPECT_FALSE(latencies.percentile(50));
    for (int i = 200; i > 0; --i) latencies.add(i * 500us);
    EXPECT_EQ(latencies.percentile(50), 50);
    EXPECT_EQ(latencies.percentile(99), 99);
    EXPECT_EQ(latencies.percentile(100), 100);
}

TEST(ReplyTimer, CountsAnswersThatPassAnOlderCommandAndThenThatOne) {
    std::promise<Receipt> unanswered;
    std::promise<Receipt> accepted;
    std::promise<Receipt> refused;
    ReplyTimer timer;
    timer.add(Clock::now() - 1h, unanswered.get_future());
    timer.add(Clock::now(), accepted.get_future());
    timer.add(Clock::now(), refused.get_future());
    accepted.set_value({});
    refused.set_exception(std::make_exception_ptr(Refused(ErrorCode::busy, "busy")));

    timer.collect_until(Clock::now());
    EXPECT_EQ(timer.latencies().count(), 2);
    EXPECT_EQ(timer.failures(), 1);

    timer.give_up();
    EXPECT_EQ(timer.failures(), 2);
    EXPECT_GE(timer.latencies().percentile(99), 3'600'000);
}

}  // namespace
}  // namespace tautline::client_cli
