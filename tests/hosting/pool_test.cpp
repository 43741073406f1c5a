#include "server/app/pool.hpp"

#include <atomic>
#include <memory>
#include <vector>

#include <gtest/gtest.h>
#include <tautline/testing/test_server.hpp>

namespace tautline::app {
namespace {

using testing::eventually;

/// Each turn lasts until it is asked to yield or to end, if it `hogs`.
struct TestJob final : Pool::Job {
    explicit TestJob(bool hogs_its_thread) : hogs(hogs_its_thread) {}

    Next run() noexcept override {
        EXPECT_FALSE(is_running.exchange(true));
        ++turns;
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
    std::atomic<int> turns = 0;
    std::atomic<bool> is_running = false;
    std::atomic<bool> may_return = false;
    std::atomic<bool> ends = false;
};

class PoolTest : public ::testing::Test {
protected:
    TestJob& add(bool hogs) {
        pool.add(jobs.emplace_back(std::make_shared<TestJob>(hogs)));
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

TEST_F(PoolTest, MoreEndlessJobsThanThreadsHoldUpNoQuickOne) {
    for (int i = 0; i < 20; ++i) add(true);
    TestJob& quick = add(false);
    for (int turns = 1; turns <= 3; ++turns) {
        // It may be taken for slow on a busy machine, and then only an urgent turn is sure to come.
        ASSERT_TRUE(eventually([&] { return quick.turns >= turns; }));
        pool.wake(quick, true);
    }
    for (const auto& job : jobs) EXPECT_GE(job->turns, 1);
}

}  // namespace
}  // namespace tautline::app
