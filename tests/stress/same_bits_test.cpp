// The bits depend on neither the thread count nor the instruction set.

#include <cstddef>
#include <cstdint>
#include <set>
#include <vector>

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "tests/physics/laboratory.hpp"
#include "tests/physics/transcript.hpp"
#include "tests/stress/crowds.hpp"
#include "tests/stress/scenes.hpp"

namespace tautline::physics {
namespace {

World many_small_islands() {
    World world;
    for (int box = 0; box < 60; ++box) add_busy_box(world, {3.0 * box, 0});
    return world;
}

class SameBits : public testing::TestWithParam<stress::NamedScene> {
protected:
    void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

    /// Each tick's events, and then the last state.
    static std::vector<Transcript> run_on(int threads) {
        World world = GetParam().build();
        world.set_threads(threads);
        world.report_events(true);
        std::vector<Transcript> transcripts;
        run_for(world, 1, [&] { transcripts.push_back(transcript_of(world.events())); });
        transcripts.push_back(transcript_of(world));
        EXPECT_FALSE(world.at_rest());
        return transcripts;
    }
};

TEST_P(SameBits, OnAnyNumberOfThreads) {
    const std::vector<Transcript> alone = run_on(1);
    for (const int threads : {2, 3}) EXPECT_TRUE(run_on(threads) == alone) << threads << " threads";
}

TEST_P(SameBits, OnEveryInstructionSet) {
    const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
    std::vector<Transcript> first;
    std::set<std::size_t> dispatched;
    for (const std::int64_t target : targets) {
        hwy::SetSupportedTargetsForTest(target);
        const std::vector<Transcript> transcripts = run_on(1);
        dispatched.insert(hwy::GetChosenTarget().GetIndex());
        if (first.empty()) first = transcripts;
        EXPECT_TRUE(transcripts == first) << hwy::TargetName(target) << " and " << hwy::TargetName(targets[0]);
    }
    EXPECT_EQ(dispatched.size(), targets.size());
    EXPECT_GT(dispatched.size(), 1U) << "only one instruction set ran, so nothing was compared";
}

INSTANTIATE_TEST_SUITE_P(Crowds, SameBits,
                         testing::Values(stress::NamedScene{"tied_pile", [] { return stress::tied_pile(4400, 20); }},
                                         stress::NamedScene{"many_small_islands", many_small_islands},
                                         stress::NamedScene{"gas", [] { return stress::gas(4000); }},
                                         stress::NamedScene{"ropes", [] { return stress::ropes(2400); }},
                                         stress::NamedScene{"loaded_net", stress::loaded_net}),
                         [](const auto& scene) { return std::string(scene.param.name); });

}  // namespace
}  // namespace tautline::physics
