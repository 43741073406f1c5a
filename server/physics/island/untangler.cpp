#include "server/physics/island/untangler.hpp"

namespace tautline::physics {
namespace {

// Shares of a link's size.
constexpr double visible = 0.02;
constexpr double deep = 0.5;

constexpr double worthwhile = 0.98;  // Of the summed squares before a move.

constexpr std::size_t small_island = 48;  // Movers; it is solved as a whole even without strings.
constexpr int max_joint_solves = 4;
constexpr int max_retreats = 4;
constexpr double direct_budget = 1e5;
constexpr double nominal_rate = 60;  // 1/s: the solver's tolerances are speeds.

constexpr std::size_t large_heap = 5'000;  // Rows; it always has some overlap, and is only eased each frame.
constexpr std::size_t fewest_sweeps = 3;
constexpr std::size_t sweeps_per_search = 8;
constexpr std::size_t max_searches = 12;
constexpr std::size_t rows_per_frame = 400'000;  // Sweeps times rows.

}  // namespace

// A move is made on `Rows::positions`, from each mover's `Hold::safe_position`.
bool Untangler::run() {
    for (std::size_t i = 0; i < island_.overlapping.size(); ++i) {
        island_.hold(island_.links[island_.overlapping[i]].a);
        island_.hold(island_.links[island_.overlapping[i]].b);
    }
    Rows& rows = island_.rows;
    start_move();
    if (rows.count > large_heap && rows.string_count == 0) {
        const double worst = push_apart();
        finish_move();
        if (worst < deep) return worst > visible;
        start_move();
    }

    tangle_ = measure();
    const Tangle before = tangle_;
    if (rows.string_count > 0 || island_.held_count <= small_island) {
        double budget = direct_budget;
        for (int solves = 0; solves < max_joint_solves && tangle_.past_slop && solve_together(budget);) ++solves;
    }
    for (std::size_t search = 0, work = 0; search < max_searches && tangle_.past_slop && work < rows_per_frame;
         ++search) {
        const bool spread = tangle_.worst > deep && spread_crowds();
        const bool urgent = tangle_.worst > (rows.count > large_heap ? deep : visible / 2);
        const std::size_t sweeps =
            urgent ? std::clamp(rows_per_frame / (4 * rows.count), fewest_sweeps, sweeps_per_search) : fewest_sweeps;
        for (std::size_t sweep = 0; sweep < sweeps; ++sweep) push_apart();
        work += (sweeps + 2) * rows.count;
        // A move that ran into bodies that it did not know of deserves another try, now that they have rows.
        const std::size_t known = island_.links.size();
        const bool kept = keep_if_better();
        if (!urgent || !(kept || spread || island_.links.size() > known)) break;
    }
    return before.worst > visible && tangle_.squares < before.squares;
}

void Untangler::start_move() {
    island_.for_each_active([&](std::uint32_t index, const Mover& mover) {
        island_.rows.positions[index] = island_.holds[index].safe_position = mover.path.position;
    });
}

/// Takes the movers to their new positions, or as near as the walls allow, and links them to what they find there.
void Untangler::finish_move() {
    Rows& rows = island_.rows;
    island_.for_each_active(
        [&](std::uint32_t index, Mover& mover) {
            const Vec2 origin = island_.holds[index].safe_position;
            mover.path.position = rows.positions[index];
            if (!mover.held()) return mover.path.position != origin;
            return !mover.has_room_at(mover.path.position) || island_.wall_crossed(index, origin) != nullptr;
        },
        [&](std::uint32_t index) {
            const Vec2 origin = island_.holds[index].safe_position;
            Vec2& position = island_.movers[index].path.position;
            island_.hold(index);
            island_.make_room_after_move(index, origin);
            for (int halvings = 0; island_.wall_crossed(index, origin) != nullptr; ++halvings) {
                position = halvings < 2 * max_retreats ? (position + origin) / 2 : origin;
            }
            island_.make_room(index, {position, position});
            rows.positions[index] = position;
        });
}

bool Untangler::keep_if_better() {
    const std::size_t known = island_.links.size();
    finish_move();
    // A crowd has more pairs than were listed, and those that turn up now count on both sides.
    for (const Link& link : std::span(island_.links).subspan(known)) {
        const Vec2 line =
            island_.holds[link.b].safe_position - island_.holds[link.a].safe_position + island_.shape(link).offset;
        const double overlap = std::max(-island_.gap_of(link, line).distance, 0.0);
        tangle_.squares += overlap * overlap;
    }
    const Tangle after = measure();
    const bool better = after.squares <= worthwhile * tangle_.squares;
    if (better) {
        tangle_ = after;
    } else {
        island_.for_each_active(
            [&](std::uint32_t index, Mover& mover) { mover.path.position = island_.holds[index].safe_position; });
    }
    start_move();
    return better;
}

void Untangler::measure_walls() {
    Section& walls = island_.rows.walls();
    walls.for_each_row([&](const RowRef& row) {
        const Link& link = island_.links[row.link()];
        walls.set_wall_gap(
            row, island_.wall(link).gap_after(island_.holds[link.b].safe_position, island_.rows.positions[link.b],
                                              island_.movers[link.b].radius));
    });
}

Tangle Untangler::measure() {
    Rows& rows = island_.rows;
    measure_walls();
    return rows.sum_over_sections(
        [&](Section& section) { return measure_tangle(section, rows.positions.data(), nominal_rate); });
}

/// One step of Newton's method, which reels in a whole rope whatever its masses. The rows must be freshly measured.
bool Untangler::solve_together(double& budget) {
    Rows& rows = island_.rows;
    island_.for_each_active([&](std::uint32_t index, Mover&) { rows.velocities[index] = {}; });
    solver_.solve(rows, 1 / nominal_rate, budget);
    step_.assign(island_.movers.size(), {});
    island_.for_each_active([&](std::uint32_t index, Mover&) { step_[index] = rows.velocities[index] / nominal_rate; });
    const double farthest = std::sqrt(length_squared(std::ranges::max(step_, {}, length_squared)));
    // Near a dead-straight rope the linear answer lies far off, and is not worth looking for neighbours at.
    const double plausible = 4 * std::sqrt(tangle_.squares * static_cast<double>(rows.count));
    double share = 1;
    for (int retreats = 0; retreats <= max_retreats; ++retreats, share /= 4) {
        if (farthest * share > plausible) continue;
        island_.for_each_active([&](std::uint32_t index, Mover&) { rows.positions[index] += step_[index] * share; });
        if (keep_if_better()) return true;
    }
    return false;
}

/// Inside a crowd the pushes cancel, and it would thin out only from its edge. So one that covers its ground more
/// than once is blown up about its centre of mass.
bool Untangler::spread_crowds() {
    constexpr double fewest = 8;
    constexpr double loose_cover = 0.6;
    crowds_.reset(island_.movers.size());
    for (const Link& link : island_.links) {
        if (!link.joins_free_discs() || !link.watched()) continue;
        const LinkShape shape = island_.shape(link);
        if (length(island_.settled_line_of(link).position) < shape.span - deep * shape.size)
            crowds_.join(link.a, link.b);
    }
    crowd_sums_.assign(island_.movers.size(), {});
    const auto for_each_mover = [&](auto visit) {
        for (std::uint32_t i = 1; i < island_.movers.size(); ++i)
            visit(i, island_.movers[i], crowd_sums_[crowds_.root(i)]);
    };
    for_each_mover([&](std::uint32_t, const Mover& mover, Crowd& crowd) {
        crowd.count += 1;
        crowd.mass += 1 / mover.inverse_mass;
        crowd.moment += mover.path.position / mover.inverse_mass;
        crowd.radii_squared += mover.radius * mover.radius;
    });
    for_each_mover([](std::uint32_t, const Mover& mover, Crowd& crowd) {
        crowd.spread_squared += length_squared(mover.path.position - crowd.moment / crowd.mass);
    });
    bool any = false;
    for_each_mover([&](std::uint32_t index, const Mover& mover, const Crowd& crowd) {
        const double reach =
            std::sqrt(2 * crowd.spread_squared / crowd.count) + std::sqrt(crowd.radii_squared / crowd.count);
        if (crowd.count < fewest || crowd.radii_squared <= reach * reach) return;
        const Vec2 center = crowd.moment / crowd.mass;
        island_.rows.positions[index] =
            center + (mover.path.position - center) * (std::sqrt(crowd.radii_squared / loose_cover) / reach);
        any = true;
    });
    return any && keep_if_better();
}

/// One sweep over the contacts and walls. Returns the worst that it met.
double Untangler::push_apart() {
    Rows& rows = island_.rows;
    const auto push = [&](Section& section) {
        if (section.kind() == LinkKind::wall) measure_walls();
        if (section.kind() == LinkKind::string) return Greatest{};
        return Greatest{push_rows_apart(section, rows.inverse_masses.data(), rows.positions.data())};
    };
    return rows.sum_over_sections(push).value;
}

}  // namespace tautline::physics
