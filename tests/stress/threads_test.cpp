// Runs on several threads that are short enough for TSan.

#include <array>
#include <string>

#include <gtest/gtest.h>

#include "tests/stress/crowds.hpp"
#include "tests/stress/golden_scenes.hpp"
#include "tests/stress/run_hash.hpp"

namespace tautline::stress {
namespace {

/// Each is large enough for threads to share it in another way.
constexpr auto shared_scenes = std::to_array<GoldenScene>({
    {"one_island_in_flight", [] { return gas(4200); }, 10},
    {"one_island_that_lands", [] { return slumping_pile(2400); }, 16},
    {"one_tied_island", [] { return tied_pile(2200, 10); }, 6},
    {"many_small_islands", [] { return settling_pile(1100, 1); }, 20},
    {"many_ropes", [] { return ropes(2400); }, 16},
});

class Threads : public testing::TestWithParam<GoldenScene> {};

TEST_P(Threads, GiveTheBitsOfOne) {
    const GoldenScene& scene = GetParam();
    EXPECT_EQ(hash_of_run(scene.build(), scene.ticks, 3), hash_of_run(scene.build(), scene.ticks, 1));
}

INSTANTIATE_TEST_SUITE_P(Physics, Threads, testing::ValuesIn(shared_scenes),
                         [](const auto& scene) { return std::string(scene.param.name); });

}  // namespace
}  // namespace tautline::stress
