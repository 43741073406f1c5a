// Runs on several threads that are short enough for TSan.

#include <algorithm>
#include <array>
#include <atomic>
#include <stop_token>
#include <string>
#include <thread>

#include <gtest/gtest.h>

#include "server/physics/workers.hpp"
#include "tests/stress/crowds.hpp"
#include "tests/stress/golden_scenes.hpp"
#include "tests/stress/run_hash.hpp"

namespace tautline::stress {
namespace {

/// Each is large enough for threads to share it in another way.
constexpr auto shared_scenes = std::to_array<GoldenScene>({
    {"gas_in_flight", [] { return gas(4200); }, 10},
    {"one_island_that_lands", [] { return slumping_pile(2400); }, 16},
    {"one_tied_island", [] { return tied_pile(2200, 10); }, 6},
    {"many_small_islands", [] { return settling_pile(1100, 1); }, 20},
    {"many_ropes", [] { return ropes(2400); }, 16},
    {"many_mechanisms", [] { return mechanisms(90); }, 8},
});

class Threads : public testing::TestWithParam<GoldenScene> {};

TEST_P(Threads, GiveTheBitsOfOne) {
    const GoldenScene& scene = GetParam();
    EXPECT_EQ(hash_of_run(scene.build(), scene.ticks, 3), hash_of_run(scene.build(), scene.ticks, 1));
}

INSTANTIATE_TEST_SUITE_P(Physics, Threads, testing::ValuesIn(shared_scenes),
                         [](const auto& scene) { return std::string(scene.param.name); });

TEST(LentWorkers, ServeWorldsAndThreadsInTurnAndChangeNoBits) {
    physics::Workers workers;
    workers.set_count(3);
    std::array lent{gas(2100), ropes(1200)};
    std::array alone{gas(2100), ropes(1200)};
    for (int tick = 0; tick < 5; ++tick) {
        for (physics::World& world : lent) std::jthread([&] { world.step({.workers = &workers}); }).join();
        for (physics::World& world : alone) world.step();
    }
    for (std::size_t i = 0; i < lent.size(); ++i)
        EXPECT_TRUE(std::ranges::equal(lent[i].motions(), alone[i].motions()));
}

TEST(AStop, AbandonsTheStepAndLeavesTheWorkersFitForAnother) {
    physics::Workers workers;
    workers.set_count(3);
    physics::World world = tied_pile(2200, 10);
    const std::stop_source source;
    const physics::StepOptions options{source.get_token(), &workers};
    world.step(options);
    const std::jthread stopper([&] { source.request_stop(); });
    EXPECT_THROW(while (true) world.step(options), physics::Abandoned);

    world = gas(2100);
    world.step({.workers = &workers});
    EXPECT_EQ(world.tick(), 1U);
}

TEST(AStop, IsSeenByTasksOnEveryThread) {
    physics::Workers workers;
    workers.set_count(3);
    const std::stop_source source;
    const std::stop_token token = source.get_token();
    physics::Budget budget(token);
    const physics::Budget::Scope scope(&budget);
    std::atomic<int> begun = 0;
    const auto endless = [&](std::size_t, std::size_t) {
        if (++begun == 3) source.request_stop();
        while (true) physics::abandon_if_stopped();
    };
    EXPECT_THROW(workers.run(100, endless), physics::Abandoned);
    EXPECT_EQ(begun, 3);
}

}  // namespace
}  // namespace tautline::stress
