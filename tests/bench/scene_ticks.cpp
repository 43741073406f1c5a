// The mean and the slowest tick of each stress scene and each built-in scene, on one thread.

#include <functional>
#include <string>

#include <benchmark/benchmark.h>

#include "server/scene/built_in.hpp"
#include "server/scene/load.hpp"
#include "tests/bench/tick_times.hpp"
#include "tests/stress/scenes.hpp"

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns the benchmarks that it registers.
namespace tautline::bench {
namespace {

void add_scene(const std::string& name, const std::function<physics::World()>& build) {
    const auto run = [build](benchmark::State& state) {
        constexpr int ticks = 600;
        physics::World world = build();
        world.set_threads(1);
        for ([[maybe_unused]] const auto iteration : state) {
            const TickTimes times = time_ticks(world, ticks);
            state.counters["mean_ms"] = times.mean();
            state.counters["slowest_ms"] = times.slowest;
        }
    };
    benchmark::RegisterBenchmark(name.c_str(), run)->Iterations(1)->Unit(benchmark::kMillisecond);
}

void add_scenes() {
    for (const auto& scene : stress::ordinary_scenes()) add_scene("ordinary/" + std::string(scene.name), scene.build);
    for (const auto& scene : stress::extreme_scenes()) add_scene("extreme/" + std::string(scene.name), scene.build);
    for (const scene::BuiltIn& file : scene::built_ins()) {
        add_scene("built_in/" + std::string(file.name), [file] { return scene::load_built_in(file.name).world; });
    }
}

}  // namespace
}  // namespace tautline::bench

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
    tautline::bench::add_scenes();
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
