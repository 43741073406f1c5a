// A steady step allocates nothing. This is a program of its own, because it replaces operator new.

#include <new>
#include <string>
#include <tuple>

#include <gtest/gtest.h>

#include "tests/stress/crowds.hpp"
#include "tests/stress/heap.hpp"

namespace tautline::stress {
namespace {

using SteadyStep = testing::TestWithParam<std::tuple<Crowd, int>>;

TEST_P(SteadyStep, AllocatesNothing) {
    constexpr int warm_up_ticks = 300;
    const auto& [crowd, threads] = GetParam();
    physics::World world = crowd.build(2400);
    world.set_threads(threads);
    const long when_built = heap().allocations;
    for (int tick = 0; tick < warm_up_ticks; ++tick) world.step();
    ASSERT_GT(heap().allocations, when_built) << "the count does not see the physics";

    for (int tick = 0; tick < 120; ++tick) {
        const long before = heap().allocations;
        world.step();
        EXPECT_EQ(heap().allocations - before, 0) << "in tick " << world.tick();
    }
    EXPECT_FALSE(world.at_rest());
}

INSTANTIATE_TEST_SUITE_P(Crowds, SteadyStep, testing::Combine(testing::ValuesIn(crowds), testing::Values(1, 2)),
                         [](const auto& run) {
                             return std::string(std::get<0>(run.param).name) + "_on_" +
                                    std::to_string(std::get<1>(run.param));
                         });

}  // namespace
}  // namespace tautline::stress
