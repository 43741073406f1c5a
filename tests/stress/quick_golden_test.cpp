// The golden scenes that are cheap enough for ASan, whose build also checks the step's assertions.

#include <cstddef>

#include <gtest/gtest.h>

#include "tests/stress/golden_hashes.hpp"
#include "tests/stress/golden_scenes.hpp"
#include "tests/stress/run_hash.hpp"

namespace tautline::stress {
namespace {

TEST(QuickGolden, ScenesEndWithTheirHashes) {
    ASSERT_EQ(golden_hashes.size(), golden_scenes().size());
    for (std::size_t i = 0; i < golden_hashes.size(); ++i) {
        const GoldenScene& scene = golden_scenes()[i];
        if (!scene.quick) continue;
        EXPECT_EQ(hash_of_run(scene.build(), scene.ticks), golden_hashes[i].hash) << scene.name;
    }
}

}  // namespace
}  // namespace tautline::stress
