// The step's inner loops, each on inputs of the size and kind that it meets in a large scene.

#include <atomic>
#include <cstdint>
#include <limits>
#include <vector>

#include <benchmark/benchmark.h>

#include "server/physics/geometry/box_grid.hpp"
#include "server/physics/geometry/parabola.hpp"
#include "server/physics/island/links/links.hpp"
#include "server/physics/solver/block_cholesky.hpp"
#include "server/physics/solver/chain_solver.hpp"
#include "server/physics/solver/contact_sweep.hpp"
#include "tests/stress/building.hpp"

namespace tautline::physics {
namespace {

using stress::Dice;
using stress::polar;

void count_items(benchmark::State& state, std::size_t per_iteration) {
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(per_iteration));
}

/// As dense as the gas.
std::vector<BoxGrid::Entry> scattered_boxes(std::int64_t count) {
    const double width = 0.4 * std::sqrt(static_cast<double>(count));
    Dice dice;
    std::vector<BoxGrid::Entry> entries;
    for (std::uint32_t item = 0; item < count; ++item) {
        const Vec2 center{dice.between(0, width), dice.between(0, width)};
        entries.push_back({Reach::of(widened({center, center}, dice.between(0, 0.025)), 0.1), item});
    }
    return entries;
}

void grid_build(benchmark::State& state) {
    const std::vector<BoxGrid::Entry> entries = scattered_boxes(state.range());
    BoxGrid grid;
    for ([[maybe_unused]] const auto iteration : state) grid.build(entries);
    count_items(state, entries.size());
}

void grid_pairs(benchmark::State& state) {
    BoxGrid grid;
    grid.build(scattered_boxes(state.range()));
    PairList pairs;
    PairList batch;
    for ([[maybe_unused]] const auto iteration : state) {
        pairs.clear();
        grid.find_like_pairs(0, static_cast<std::uint32_t>(grid.items().size()), pairs);
        grid.find_unlike_pairs(batch, [](const PairList&) { return true; });
    }
    count_items(state, grid.items().size());
}

/// A row that must keep its ends from closing along `normal`.
void add_row(Section& section, std::uint32_t a, std::uint32_t b, Vec2 normal, double friction) {
    const RowRef row = section[section.add(a, b)];
    row.set_normal(normal);
    row[&RowBlock::target] = 0;
    row[&RowBlock::friction] = friction;
    row.block.near |= 1U << row.lane;
}

/// Each sweep starts with another sub-step of gravity, so that there is always work left. That is timed too.
void fall(std::vector<Vec2>& velocities) {
    for (std::size_t point = 1; point < velocities.size(); ++point) velocities[point].y -= 0.04;
}

void contact_sweep(benchmark::State& state) {
    constexpr std::uint32_t depth = 40;
    const auto points = static_cast<std::uint32_t>(state.range());
    Section section;
    std::atomic<std::ptrdiff_t> blocks_left = std::numeric_limits<int>::max();
    section.reset(Contacts::law, 0, blocks_left);
    std::size_t rows = points;
    for (std::uint32_t point = 1; point <= points; ++point) {
        add_row(section, point % depth == 1 ? 0 : point - 1, point, {0, 1}, 0.1);
        if (point <= depth) continue;
        add_row(section, point - depth, point, {1, 0}, 0.1);
        ++rows;
    }
    std::vector<Vec2> velocities(points + 1);
    std::vector<double> inverse_masses(points + 1, 1);
    inverse_masses[0] = 0;
    for ([[maybe_unused]] const auto iteration : state) {
        fall(velocities);
        benchmark::DoNotOptimize(sweep_contacts(section.blocks(), inverse_masses.data(), velocities.data()));
    }
    count_items(state, rows);
}

void chain_solve(benchmark::State& state) {
    const auto links = static_cast<std::uint32_t>(state.range());
    Rows rows;
    rows.reset(links + 1, nullptr, section_laws, std::numeric_limits<int>::max());
    rows.allocate_points();
    std::fill_n(rows.inverse_masses.begin() + 1, links, 1);
    rows.total_mass = links;
    rows.chains.push_back({0, links});
    for (std::uint32_t link = 0; link < links; ++link) add_row(rows.strings(), link, link + 1, {0, 1}, 0);
    ChainSolver solver;
    for ([[maybe_unused]] const auto iteration : state) {
        rows.strings().for_each_row([&](const RowRef& row) { row[&RowBlock::impulse] = 1; });
        fall(rows.velocities);
        solver.prepare(rows);
        benchmark::DoNotOptimize(solver.solve(rows, 0, 1.0 / 240));
    }
    count_items(state, links);
}

/// The argument is the relative acceleration in m/s^2: with none the equation is a quadratic, else a quartic.
void time_of_impact(benchmark::State& state) {
    Dice dice;
    std::vector<Parabola> paths(1000);
    for (Parabola& path : paths) {
        path = {polar(dice.between(0.2, 0.3), dice.between(0, 7)),
                polar(4, dice.between(0, 7)),
                {0, -static_cast<double>(state.range())}};
    }
    for ([[maybe_unused]] const auto iteration : state) {
        for (const Parabola& path : paths) benchmark::DoNotOptimize(time_to_circle(path, 0.2, 1, 1e-9, 1.0 / 60));
    }
    count_items(state, paths.size());
}

/// Factorises and solves a square net, hung by its top row. The argument is the knots along a side.
void block_cholesky(benchmark::State& state) {
    const auto side = static_cast<std::uint32_t>(state.range());
    const std::uint32_t knots = side * side;
    std::vector<BlockCholesky::Edge> edges;
    for (std::uint32_t knot = 0; knot < knots; ++knot) {
        edges.emplace_back(knot < side ? BlockCholesky::fixed : knot - side, knot);
        if (knot % side != 0) edges.emplace_back(knot - 1, knot);
    }
    BlockCholesky matrix;
    matrix.analyse(knots, edges);
    const std::vector<double> masses(knots, 1);
    std::vector<Vec2> values;
    for ([[maybe_unused]] const auto iteration : state) {
        matrix.start(masses);
        for (std::size_t edge = 0; edge < edges.size(); ++edge) {
            const bool across = edges[edge].first == edges[edge].second - 1;
            matrix.add_spring(edge, across ? Vec2{0.96, 0.28} : Vec2{0, 1}, 1e6);
        }
        matrix.factorise();
        values.assign(knots, {0, -1});
        matrix.solve(values);
    }
    count_items(state, knots);
}

BENCHMARK(grid_build)->Arg(10'000)->Arg(100'000);
BENCHMARK(grid_pairs)->Arg(10'000)->Arg(100'000);
BENCHMARK(contact_sweep)->Arg(1000)->Arg(10'000);
BENCHMARK(chain_solve)->Arg(19)->Arg(1000);
BENCHMARK(time_of_impact)->Arg(0)->Arg(10);
BENCHMARK(block_cholesky)->Arg(8)->Arg(16);

}  // namespace
}  // namespace tautline::physics
