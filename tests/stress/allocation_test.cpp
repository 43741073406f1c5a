// A steady step allocates nothing. This is a program of its own, because it replaces operator new.

#include <atomic>
#include <cstdlib>
#include <new>
#include <string>
#include <tuple>

#include <gtest/gtest.h>

#include "tests/stress/crowds.hpp"

namespace {

std::atomic<long>& allocations() {
    static std::atomic<long> count = 0;
    return count;
}

}  // namespace

// The array and nothrow forms call these.
// NOLINTBEGIN(cppcoreguidelines-no-malloc,cppcoreguidelines-owning-memory,readability-inconsistent-declaration-parameter-name)
void* operator new(std::size_t size, std::align_val_t alignment) {
    ++allocations();
    const auto unit = static_cast<std::size_t>(alignment);
    void* memory = std::aligned_alloc(unit, (size / unit + 1) * unit);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}
void* operator new(std::size_t size) { return operator new(size, std::align_val_t{alignof(std::max_align_t)}); }
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { operator delete(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { operator delete(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
    operator delete(memory);
}
// NOLINTEND(cppcoreguidelines-no-malloc,cppcoreguidelines-owning-memory,readability-inconsistent-declaration-parameter-name)

namespace tautline::stress {
namespace {

using SteadyStep = testing::TestWithParam<std::tuple<Crowd, int>>;

TEST_P(SteadyStep, AllocatesNothing) {
    constexpr int warm_up_ticks = 300;
    const auto& [crowd, threads] = GetParam();
    physics::World world = crowd.build(2400);
    world.set_threads(threads);
    const long when_built = allocations();
    for (int tick = 0; tick < warm_up_ticks; ++tick) world.step();
    ASSERT_GT(allocations(), when_built) << "the count does not see the physics";

    for (int tick = 0; tick < 120; ++tick) {
        const long before = allocations();
        world.step();
        EXPECT_EQ(allocations() - before, 0) << "in tick " << world.tick();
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
