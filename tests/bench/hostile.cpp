// The dearest tick of each hostile scene beside a moving pile's, and a search among random ones for worse.

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <ctime>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "server/physics/step/limits.hpp"
#include "tests/stress/crowds.hpp"
#include "tests/stress/heap.hpp"
#include "tests/stress/hostile.hpp"

namespace tautline::bench {
namespace {

using physics::World;

struct Options {
    std::vector<std::string> only;
    int ticks = 10;
    std::uint32_t seeds = 0;
    std::uint32_t first_seed = 1;
    int parts = 1000;
};

/// ms of CPU time.
double time_tick(World& world) {
    const std::clock_t start = std::clock();
    world.step();
    return 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// The mean tick, in ms. A pile is timed at about as many parts, and scaled.
double pile_tick(std::size_t parts) {
    static std::map<std::size_t, double> known;
    constexpr int ticks = 120;
    std::size_t bodies = physics::Limits::fewest_parts;
    while (bodies * 3 / 2 <= parts) bodies = bodies * 3 / 2;
    if (!known.contains(bodies)) {
        World pile = stress::slumping_pile(static_cast<int>(bodies));
        for (int tick = 0; tick < ticks; ++tick) known[bodies] += time_tick(pile) / ticks;
    }
    return known[bodies] * static_cast<double>(parts) / static_cast<double>(bodies);
}

struct Run {
    std::size_t parts = 0;
    double slowest = 0;     ///< ms
    std::size_t bytes = 0;  ///< At the peak, the world's own included.
    int inexact = 0;        ///< Ticks.
    std::size_t lost = 0;   ///< Bodies.
};

Run run_scene(const std::function<World()>& build, int ticks, bool with_events) {
    const std::size_t bytes_before = stress::heap().mark();
    World world = build();
    world.report_events(with_events);
    Run run{.parts = stress::count_parts(world), .lost = world.count<BodyId>()};
    for (int tick = 0; tick < ticks; ++tick) {
        run.slowest = std::max(run.slowest, time_tick(world));
        run.inexact += world.inexact() ? 1 : 0;
    }
    run.bytes = stress::heap().peak - bytes_before;
    run.lost -= world.count<BodyId>();
    return run;
}

/// Prints a row.
void measure(const std::string& name, const std::function<World()>& build, int ticks) {
    const Run plain = run_scene(build, ticks, false);
    const Run watched = run_scene(build, ticks, true);
    const std::size_t counted = std::max(plain.parts, physics::Limits::fewest_parts);
    const double slowest = std::max(plain.slowest, watched.slowest);
    fmt::print("| {} | {} | {:.0f} | {:.0f} | {} / {} | {} | {} |\n", name, plain.parts, slowest,
               slowest / pile_tick(counted), plain.bytes / counted, watched.bytes / counted, plain.inexact, plain.lost);
    (void)std::fflush(stdout);
}

void run(const Options& options) {
    fmt::print(
        "| Scene | Parts | Slowest tick, ms | Times the pile's | Bytes a part / with events | Inexact ticks of {} | "
        "Lost |\n"
        "| --- | --- | --- | --- | --- | --- | --- |\n",
        options.ticks);
    for (const stress::HostileScene& scene : stress::hostile_scenes()) {
        if (options.only.empty() ? options.seeds > 0 : std::ranges::count(options.only, scene.name) == 0) continue;
        measure(std::string(scene.name), [&] { return scene.build(scene.size); }, options.ticks);
    }
    for (std::uint32_t seed = options.first_seed; seed < options.first_seed + options.seeds; ++seed) {
        const auto build = [&] { return stress::random_hostile_scene(seed, options.parts); };
        measure(fmt::format("seed {}", seed), build, options.ticks);
    }
}

}  // namespace
}  // namespace tautline::bench

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
    tautline::bench::Options options;
    CLI::App app("Measures the slowest tick and the peak memory of hostile scenes.");
    app.add_option("--only", options.only, "Scenes, by name");
    app.add_option("--ticks", options.ticks, "Of each scene")->check(CLI::PositiveNumber)->capture_default_str();
    app.add_option("--search", options.seeds, "Try this many random scenes instead");
    app.add_option("--seed", options.first_seed, "That of the first random scene")->capture_default_str();
    app.add_option("--parts", options.parts, "Of a random scene")->check(CLI::Range(8, 200'000))->capture_default_str();
    CLI11_PARSE(app, argc, argv);
    tautline::bench::run(options);
}
