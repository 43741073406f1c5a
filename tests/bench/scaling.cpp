// Prints Markdown tables of how the cost of a tick follows threads, sleep, size and awkward parts.

#include <malloc.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <exception>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include "tests/bench/tick_times.hpp"
#include "tests/stress/building.hpp"
#include "tests/stress/crowds.hpp"

namespace tautline::bench {
namespace {

using namespace stress;  // NOLINT(google-build-using-namespace): every scene comes from there.

struct Options {
    int bodies = 10'000;
    int ticks = 300;
    int runs = 2;
};

/// A shared machine's speed changes from second to second, so what is compared takes turns of this many ticks. Those
/// are long enough for filling the cache again to count for little.
constexpr int ticks_per_turn = 30;

/// Past the first tick, which lays the world out and so belongs to loading.
World loaded(World world, int threads = 1) {
    world.set_threads(threads);
    world.step();
    return world;
}

/// Over all the runs, for the world that `build(i)` gives for each i below `count`.
template <class Build>
std::vector<TickTimes> time_in_turns(const Options& options, std::size_t count, Build build) {
    std::vector<TickTimes> times(count);
    for (int run = 0; run < options.runs; ++run) {
        std::vector<World> worlds;
        worlds.reserve(count);
        for (std::size_t i = 0; i < count; ++i) worlds.push_back(build(i));
        for (int left = options.ticks; left > 0; left -= ticks_per_turn) {
            for (std::size_t i = 0; i < count; ++i) times[i] += time_ticks(worlds[i], std::min(left, ticks_per_turn));
        }
    }
    return times;
}

/// For a world that is compared with nothing near it in cost.
TickTimes time_alone(World world, int ticks) { return time_ticks(world, ticks); }

std::string cell(const TickTimes& times) { return fmt::format("{:.3g} / {:.3g}", times.mean(), times.slowest); }

void print_head(const std::vector<std::string>& titles) {
    fmt::print("\n| {} |\n|", fmt::join(titles, " | "));
    for (std::size_t i = 0; i < titles.size(); ++i) fmt::print(" --- |");
    fmt::print("\n");
}

void compare_threads(const Options& options) {
    print_head({"Scene", "One thread, ms", "Two threads, ms", "Times as fast"});
    for (const Crowd& crowd : crowds) {
        const std::vector<TickTimes> times = time_in_turns(
            options, 2, [&](std::size_t i) { return loaded(crowd.build(options.bodies), static_cast<int>(i) + 1); });
        fmt::print("| {} | {} | {} | {:.2f} |\n", crowd.name, cell(times[0]), cell(times[1]),
                   times[0].mean() / times[1].mean());
    }
}

void compare_sleep(const Options& options) {
    print_head({"Moving pile, ms", "Settled pile, ms", "Share", "At rest after"});
    const TickTimes moving = time_alone(loaded(slumping_pile(options.bodies)), options.ticks);
    World world = settling_pile(options.bodies, 40);
    while (!world.at_rest() && world.time() < 60) world.step();
    const std::string when = world.at_rest() ? fmt::format("{:.1f} s", world.time()) : "never";
    const TickTimes settled = time_ticks(world, options.ticks);
    fmt::print("| {} | {} | {:.2g}% | {} |\n", cell(moving), cell(settled), 100 * settled.mean() / moving.mean(), when);
}

double heap_bytes() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

void compare_sizes(const Options& options) {
    const int many = 10 * options.bodies;
    print_head({"Scene", fmt::format("{} bodies, ms", options.bodies), fmt::format("{} bodies, ms", many),
                "Growth of time per body", "Bytes a body beyond loading"});
    for (const Crowd& crowd : crowds) {
        World world = crowd.build(many);
        const double built = heap_bytes();
        world.step();
        // A tenth of the large world's run takes about as long as the whole of the small one's.
        TickTimes small;
        TickTimes large;
        for (int turn = 1; turn <= 10; ++turn) {
            small += time_alone(loaded(crowd.build(options.bodies)), options.ticks);
            large += time_ticks(world, options.ticks * turn / 10 - large.ticks);
        }
        // The step keeps its buffers, so what it holds at the end is the most that it has held between ticks.
        fmt::print("| {} | {} | {} | {:.2f} | {:.0f} |\n", crowd.name, cell(small), cell(large),
                   large.mean() / small.mean() / 10, (heap_bytes() - built) / many);
    }
}

/// Takes out the discs that a new part would start inside.
template <class InTheWay>
void clear_away(World& world, InTheWay in_the_way) {
    const std::vector<BodyId> ids(world.body_ids().begin(), world.body_ids().end());
    for (const BodyId id : ids) {
        if (in_the_way(world.body(id).position)) world.remove(id);
    }
}

// The gas starts on a grid of 0.4 m, whose lines are clear of discs.

void add_huge_disc(World& world, double width) {
    const Body disc{.position = {width / 2, width / 2}, .radius = width / 8, .mass = 1000, .restitution = 1};
    clear_away(world, [&](Vec2 at) { return length(at - disc.position) < disc.radius + 0.1; });
    world.add(disc);
}

void add_bullet(World& world, double /*width*/) {
    world.add(Body{.position = {0.4, 0.4}, .velocity = {500, 330}, .radius = 0.02, .mass = 0.01, .restitution = 1});
}

void add_far_body(World& world, double /*width*/) {
    physics::Checkpoint saved = world.save();
    saved.settings.bounds.reset();
    world = World(saved);
    world.add(Body{.position = {5e4, 5e4}, .velocity = {1, 0}, .radius = 0.1});
}

void add_whipping_rope(World& world, double /*width*/) {
    const Vec2 top{4, 4};
    BodyId last = anchor(world, top);
    for (int i = 1; i <= 19; ++i) {
        last = tie(world, last, {.position = top + Vec2{0.2 * i, 0}, .velocity = {0, 2.0 * i}, .radius = 0.05}, 0.2);
    }
}

void add_wall_segments(World& world, double width) {
    constexpr int segments = 5000;
    const int columns = static_cast<int>(std::lround(width / 0.4)) - 1;
    for (int i = 0; i < segments; ++i) {
        const Vec2 middle = place_in_grid(i * (columns * columns) / segments, columns, 0.4) + Vec2{0.2, 0.2};
        const Vec2 half = polar(0.05, i);
        world.add(Wall{middle - half, middle + half});
    }
}

/// The same box, with its sides cut into segments.
void segment_walls(World& world, double /*width*/) {
    constexpr int pieces = 1250;
    for (const WallId id : std::vector(world.wall_ids().begin(), world.wall_ids().end())) {
        const Wall side = world.wall(id);
        world.remove(id);
        const auto point = [&](int i) { return side.a + (side.b - side.a) * (static_cast<double>(i) / pieces); };
        for (int i = 0; i < pieces; ++i) world.add(Wall{point(i), point(i + 1)});
    }
}

void compare_additions(const Options& options) {
    struct Addition {
        const char* name;
        void (*add)(World& world, double width);
    };
    const std::array<Addition, 7> additions{{{"nothing added", [](World&, double) {}},
                                             {"one huge disc", add_huge_disc},
                                             {"one bullet", add_bullet},
                                             {"one body far away", add_far_body},
                                             {"one whipping rope", add_whipping_rope},
                                             {"5,000 wall segments round it", segment_walls},
                                             {"5,000 wall segments all through it", add_wall_segments}}};
    print_head({"Gas with", "ms", "Times the plain gas"});
    const std::vector<TickTimes> times = time_in_turns(options, additions.size(), [&](std::size_t i) {
        World world = gas(options.bodies);
        additions[i].add(world, gas_width(options.bodies));
        return loaded(std::move(world));
    });
    for (std::size_t i = 0; i < additions.size(); ++i)
        fmt::print("| {} | {} | {:.2f} |\n", additions[i].name, cell(times[i]), times[i].mean() / times[0].mean());
}

/// Cost is nearly in proportion to size, so each try aims just under the limit from the one before. Where a
/// cache runs out that overshoots, so once a size has been too large the search bisects.
void find_largest_worlds(const Options& options) {
    constexpr double tick_length = 1000.0 / 60;  // ms
    print_head({"Scene", "Most bodies at 60 Hz on two threads", "ms"});
    for (const Crowd& crowd : crowds) {
        int bodies = options.bodies;
        int largest = 0;
        int too_many = 0;
        TickTimes at_largest;
        for (int attempt = 0; attempt < 5; ++attempt) {
            const TickTimes times = time_alone(loaded(crowd.build(bodies), 2), options.ticks);
            if (times.mean() > tick_length) {
                too_many = bodies;
            } else if (bodies > largest) {
                largest = bodies;
                at_largest = times;
            }
            const double next =
                largest > 0 && too_many > 0 ? (largest + too_many) / 2.0 : 0.95 * bodies * tick_length / times.mean();
            bodies = 1000 * static_cast<int>(std::clamp(next / 1000, 1.0, 900.0));
        }
        fmt::print("| {} | {} | {} |\n", crowd.name, largest, cell(at_largest));
    }
}

struct Table {
    const char* name;
    void (*print)(const Options& options);
};

constexpr std::array<Table, 5> tables{{{"threads", compare_threads},
                                       {"sleep", compare_sleep},
                                       {"additions", compare_additions},
                                       {"sizes", compare_sizes},
                                       {"largest", find_largest_worlds}}};

int run(int argc, char** argv) {
    Options options;
    std::vector<std::string> chosen;
    chosen.reserve(tables.size());
    for (const Table& table : tables) chosen.emplace_back(table.name);
    CLI::App program("How the cost of a tick follows threads, sleep, size and awkward parts", "./dev bench scaling");
    program.add_option("--only", chosen, "The tables to print")->check(CLI::IsMember(chosen));
    program.add_option("--bodies", options.bodies)->check(CLI::Range(1000, 50'000));
    program.add_option("--ticks", options.ticks)->check(CLI::PositiveNumber);
    program.add_option("--runs", options.runs)->check(CLI::PositiveNumber);
    CLI11_PARSE(program, argc, argv);
    fmt::print("Times are the mean / slowest tick, by the wall clock.\n");
    for (const Table& table : tables) {
        if (std::ranges::count(chosen, table.name) > 0) table.print(options);
        static_cast<void>(std::fflush(stdout));
    }
    return 0;
}

}  // namespace
}  // namespace tautline::bench

int main(int argc, char** argv) try { return tautline::bench::run(argc, argv); } catch (const std::exception& error) {
    static_cast<void>(std::fputs(error.what(), stderr));
    return 2;
}
