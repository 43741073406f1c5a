#include "server/app/pool.hpp"

#include <atomic>
#include <ctime>
#include <memory>
#include <vector>

#include <gtest/gtest.h>
#include <tautline/testing/test_server.hpp>

namespace tautline::app {
namespace {

using testing::eventually;

/// Each turn lasts until it is asked to yield or to end, if it `hogs`.
struct TestJob final : Pool::Job {
    TestJob(bool hogs_its_thread, double seconds) : hogs(hogs_its_thread), work(seconds) {}

    Next run() noexcept override {
        EXPECT_FALSE(is_running.exchange(true));
        ++turns;
        for (const std::clock_t start = std::clock();
             static_cast<double>(std::clock() - start) < work * CLOCKS_PER_SEC;)
            continue;
        if (hogs) may_return.wait(false);
        if (!ends) may_return = false;
        is_running = false;
        return {.due = hogs ? Time() : Time::max(), .is_done = ends};
    }

    void watch(bool must_yield) noexcept override {
        if (!must_yield && !ends) return;
        may_return = true;
        may_return.notify_all();
    }

    bool hogs;
    double work;  ///< s of the processor's time for each turn.
    std::atomic<int> turns = 0;
    std::atomic<bool> is_running = false;
    std::atomic<bool> may_return = false;
    std::atomic<bool> ends = false;
};

class PoolTest : public ::testing::Test {
protected:
    TestJob& add(bool hogs, double work = 0) {
        pool.add(jobs.emplace_back(std::make_shared<TestJob>(hogs, work)));
        return *jobs.back();
    }

    void TearDown() override {
        for (const auto& job : jobs) {
            job->ends = true;
            pool.wake(*job, true);
        }
        pool.finish();
        for (const auto& job : jobs) EXPECT_EQ(job.use_count(), 1);
    }

    Pool pool{1};
    std::vector<std::shared_ptr<TestJob>> jobs;
};

TEST_F(PoolTest, LosesNoWakingAndGivesNoTurnUnasked) {
    TestJob& job = add(false);
    for (int turns = 1; turns <= 200; ++turns) {
        ASSERT_TRUE(eventually([&] { return job.turns >= turns; }));
        ASSERT_EQ(job.turns, turns);
        pool.wake(job, turns % 2 == 0);
    }
}

TEST_F(PoolTest, MoreEndlessJobsThanThreadsHoldUpNoQuickerOne) {
    for (int i = 0; i < 20; ++i) add(true);
    for (const double work : {0.0, 0.02}) {
        TestJob& quicker = add(false, work);
        for (int turns = 1; turns <= 5; ++turns) {
            ASSERT_TRUE(eventually([&] { return quicker.turns >= turns; }));
            pool.wake(quicker, false);
        }
    }
    for (const auto& job : jobs) EXPECT_GE(job->turns, 1);
}

}  // namespace
}  // namespace tautline::app
