// The step gives the bits that it gave when the solver's version was set.

#include <cstddef>
#include <cstdint>
#include <ios>
#include <span>
#include <string>

#include <gtest/gtest.h>

#include "server/physics/solver_block.hpp"
#include "tests/stress/golden_hashes.hpp"
#include "tests/stress/golden_scenes.hpp"
#include "tests/stress/run_hash.hpp"

namespace tautline::stress {
namespace {

using physics::solver_version;

constexpr const char* remedy =
    "If the step's bits were meant to change, raise solver_version in server/physics/solver_block.hpp, and then do as "
    "tests/stress/golden_hashes.hpp says. If not, undo the change.";

std::uint64_t digest_of(std::span<const GoldenHash> hashes) {
    Hash digest;
    for (const GoldenHash& golden : hashes) digest.add(golden.hash);
    return digest.value();
}

class Golden : public testing::TestWithParam<std::size_t> {};

TEST_P(Golden, SceneEndsWithItsHash) {
    const GoldenScene& scene = golden_scenes()[GetParam()];
    const std::uint64_t hash = hash_of_run(scene.build(), scene.ticks);
    const GoldenHash known = GetParam() < golden_hashes.size() ? golden_hashes[GetParam()] : GoldenHash{};
    EXPECT_TRUE(known.scene == scene.name && known.hash == hash)
        << "It now gives {\"" << scene.name << "\", 0x" << std::hex << std::uppercase << hash << "}. " << remedy;
}

INSTANTIATE_TEST_SUITE_P(All, Golden, testing::Range<std::size_t>(0, golden_scenes().size()),
                         [](const auto& scene) { return std::string(golden_scenes()[scene.param].name); });

TEST(GoldenHashes, AreSealedToTheSolversVersion) {
    ASSERT_EQ(golden_hashes.size(), golden_scenes().size());
    for (const Seal& seal : seals) {
        ASSERT_LE(seal.solver_version, solver_version) << "The version never goes back.";
        if (seal.solver_version < solver_version) continue;
        ASSERT_TRUE(seal.hashes <= golden_hashes.size() &&
                    digest_of(std::span(golden_hashes).first(seal.hashes)) == seal.digest)
            << "The hashes of version " << solver_version << " have been edited. " << remedy;
    }
    EXPECT_TRUE(seals.back().solver_version == solver_version && seals.back().hashes == golden_hashes.size())
        << "Once every scene ends with its hash, append the seal {" << solver_version << ", " << golden_hashes.size()
        << ", 0x" << std::hex << std::uppercase << digest_of(golden_hashes) << "}.";
}

}  // namespace
}  // namespace tautline::stress
