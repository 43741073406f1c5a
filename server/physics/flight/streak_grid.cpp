#include "server/physics/flight/streak_grid.hpp"

#include <algorithm>

namespace tautline::physics {
namespace {

constexpr std::uint32_t crowded_cell = 24;  // Discs.

}  // namespace

bool StreakGrid::build(const Lattice& lattice, const FirstStreaks& all, std::span<const std::uint32_t> bodies,
                       float low, float high) {
    lattice_ = lattice;
    low_ = low;
    high_ = high;
    first_line_ = lattice.line_at(low);
    end_line_ = lattice.line_at(high) + 1;
    const std::uint32_t first_cell = first_line_ * lattice.columns;
    const std::uint32_t cell_count = (end_line_ - first_line_) * lattice.columns;
    margin_ = lattice.columns + 2;
    const auto from_first = [cells = all.cells.data(), first_cell](std::uint32_t i) {
        return static_cast<std::uint32_t>(cells[i]) - first_cell;
    };
    const auto is_inside = [=](std::uint32_t i) { return from_first(i) < cell_count; };
    const auto cell_of = [=, margin = margin_](std::uint32_t i) { return from_first(i) + margin; };

    // A counting sort. Counts go in two places up, so that filling the cells leaves each one's start behind.
    filed_.columns = lattice.columns;
    filed_.cell_starts.expect(4 * bodies.size());  // The table grows as a scene cools.
    filed_.cell_starts.assign(cell_count + 2 * margin_ + 2, 0);
    std::uint32_t* const starts = filed_.cell_starts.data();
    picked_.clear();
    std::uint32_t* const picked = picked_.tail(bodies.size());
    std::size_t inside = 0;
    for (std::uint32_t i = 0; i < bodies.size(); ++i) {
        picked[inside] = i;
        inside += is_inside(i) ? 1 : 0;
    }
    for (const std::uint32_t i : std::span(picked, inside)) ++starts[cell_of(i) + 2];
    if (!count_cells()) return false;

    const auto set_size = [&](std::size_t count) {
        filed_.streaks.resize(count);
        bodies_.resize(count);
        marks_.resize(count);
    };
    marks_.clear();
    set_size(inside);
    filed_.cells.resize(inside);
    for (const std::uint32_t i : std::span(picked, inside)) bodies_[starts[cell_of(i) + 1]++] = i;
    for (std::size_t place = 0; place < inside; ++place) {
        const std::uint32_t i = bodies_[place];
        filed_.streaks.set(place, all.streaks[i]);
        filed_.cells[place] = cell_of(i);
        bodies_[place] = bodies[i];
    }

    // Strays from other lines come last, in no cell.
    filed_.stray_places.clear();
    filed_.strays.resize(0);
    for (const std::uint32_t i : all.strays) {
        const CoarseBox box = all.streaks[i].box_from(0);
        if (is_inside(i)) {
            const auto in_cell = bodies_.begin() + starts[cell_of(i)];
            add_stray(static_cast<std::uint32_t>(std::find(in_cell, bodies_.end(), bodies[i]) - bodies_.begin()));
        } else if (box.max_y >= low && box.min_y <= high) {
            const auto place = static_cast<std::uint32_t>(bodies_.size());
            set_size(place + 1);
            filed_.streaks.set(place, all.streaks[i]);
            bodies_[place] = bodies[i];
            add_stray(place);
        }
    }
    return !has_many_strays();
}

/// Adds up the cells' counts. False if one is crowded.
bool StreakGrid::count_cells() {
    std::uint32_t sum = 0;
    std::uint32_t most = 0;
    for (std::uint32_t& start : filed_.cell_starts) {
        most = std::max(most, start);
        start = sum += start;
    }
    return most <= crowded_cell;
}

void StreakGrid::add_stray(std::uint32_t place) {
    marks_[place] = Mark::stray;
    filed_.strays.resize(strays().size() + 1);
    filed_.strays.set(strays().size(), filed_.streaks[place]);
    filed_.stray_places.push_back(place);
}

CellBlock StreakGrid::block_around(const CoarseBox& box) const {
    const auto range = static_cast<float>(lattice_.range);
    const std::uint32_t column = lattice_.column_at(box.min_x - range);
    const std::uint32_t line = std::clamp(lattice_.line_at(box.min_y - range), first_line_, end_line_);
    return {margin_ + (line - first_line_) * lattice_.columns + column,
            lattice_.column_at(box.max_x + range) + 1 - column,
            std::clamp(lattice_.line_at(box.max_y + range) + 1, line, end_line_) - line};
}

void StreakGrid::turn(std::uint32_t place, const Streak& first, const Streak& streak, float share) {
    filed_.streaks.set(place, streak);
    const auto is_astray_at = [&](float when) {
        return lattice_.is_astray(streak.x - first.x + streak.travel_x * when,
                                  streak.y - first.y + streak.travel_y * when, streak.radius);
    };
    if (marks_[place] == Mark::stray) {
        filed_.strays.set(static_cast<std::size_t>(std::ranges::find(strays(), place) - strays().begin()), streak);
    } else if (is_astray_at(share) || is_astray_at(1)) {
        add_stray(place);
    }
}

[[gnu::flatten]] void StreakGrid::query_and_mark(const Box& still, ItemList& found) {
    const Box box = lattice_.box_of(still);
    if (box.max.y < low_ || box.min.y > high_) return;
    const CellBlock block = block_around(CoarseBox::around(box));
    scan_around_streak(filed_, Lattice::streak_round(box), block, {}, 0, found);
    Mark* const marks = marks_.data();
    const std::uint32_t* starts = filed_.cell_starts.data() + block.first;
    for (std::uint32_t line = 0; line < block.lines; ++line, starts += lattice_.columns) {
        for (Mark& mark : std::span(marks + starts[0], marks + starts[block.columns]))
            mark = std::max(mark, Mark::near);
    }
}

}  // namespace tautline::physics
