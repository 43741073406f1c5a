#include "server/physics/island/position_solver.hpp"

namespace tautline::physics {
namespace {

// Shares of a link's size.
constexpr double visible = 0.02;
constexpr double deep = 0.5;

constexpr double worthwhile = 0.98;  // Of the summed squares before a move.

// Of its ground, by a crowd that has been spread. A rough frame leaves it uneven, and its dense parts would jam.
constexpr double loose_cover = 0.6;
constexpr double rough_cover = 0.4;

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
bool PositionSolver::run(const Ration& ration) {
    for (const std::uint32_t index : links_.overlapping()) {
        holds_.hold(links_[index].a);
        holds_.hold(links_[index].b);
    }
    start_move();
    // A rough frame knows few of a crowd's pairs, and a sweep would part just those and so hide the crowd.
    if (rows_.count > large_heap && rows_.tie_count() == 0 && !ration.is_rough()) {
        const double worst = push_apart();
        finish_move();
        if (worst < deep) return worst > visible;
        start_move();
    }

    error_ = measure();
    const PositionError before = error_;
    if (rows_.tie_count() > 0 || holds_.held_count() <= small_island) {
        double budget = std::min(direct_budget, ration.solver_work());
        for (int solves = 0;
             solves < max_joint_solves && ration.has_plenty() && error_.past_slop && solve_together(budget);)
            ++solves;
    }
    const auto most_work = static_cast<std::size_t>(std::min<double>(rows_per_frame, ration.rows_corrected()));
    for (std::size_t search = 0, work = 0; search < max_searches && error_.past_slop && work < most_work; ++search) {
        const bool spread = error_.worst > deep && spread_crowds(ration.is_rough() ? rough_cover : loose_cover);
        const bool urgent = error_.worst > (rows_.count > large_heap ? deep : visible / 2);
        const std::size_t sweeps =
            urgent ? std::clamp(most_work / (4 * rows_.count), fewest_sweeps, sweeps_per_search) : fewest_sweeps;
        for (std::size_t sweep = 0; sweep < sweeps; ++sweep) push_apart();
        work += (sweeps + 2) * rows_.count;
        // A move that ran into bodies that it did not know of deserves another try, now that they have rows.
        const std::size_t known = links_.size();
        const bool kept = keep_if_better();
        if (!urgent || !ration.has_plenty() || !(kept || spread || links_.size() > known)) break;
        search_.save_room();
    }
    return before.worst > visible && error_.squares < before.squares;
}

void PositionSolver::start_move() {
    holds_.for_each_active(
        [](const Point& point) { point.position = point.hold.safe_position = point.mover.path.position; });
}

/// Takes the movers to their new positions, or as near as the walls allow, and links them to what they find there.
void PositionSolver::finish_move() {
    holds_.for_each_active(
        [&](const Point& point) {
            const Vec2 origin = point.hold.safe_position;
            point.mover.path.position = point.position;
            if (!point.mover.held()) return point.position != origin;
            return !point.mover.has_room_at(point.position) || links_.walls().crossed(point.index, origin) != nullptr;
        },
        [&](const Point& point) {
            const std::uint32_t index = point.index;
            const Vec2 origin = point.hold.safe_position;
            Vec2& position = point.mover.path.position;
            holds_.hold(index);
            search_.make_room_after_move(index, origin);
            for (int halvings = 0; links_.walls().crossed(index, origin) != nullptr; ++halvings) {
                position = halvings < 2 * max_retreats ? (position + origin) / 2 : origin;
            }
            search_.make_room(index, {position, position});
            point.position = position;
        });
}

bool PositionSolver::keep_if_better() {
    const std::size_t known = links_.size();
    finish_move();
    // A crowd has more pairs than were listed, and those that turn up now count on both sides.
    for (const Link& link : links_.all().subspan(known)) {
        const Vec2 line = holds_[link.b].safe_position - holds_[link.a].safe_position + links_.shape(link).offset;
        const double overlap = std::max(-links_.gap_of(link, line).distance, 0.0);
        error_.squares += overlap * overlap;
    }
    const PositionError after = measure();
    const bool better = after.squares <= worthwhile * error_.squares;
    if (better) {
        error_ = after;
    } else {
        holds_.for_each_active([](const Point& point) { point.mover.path.position = point.hold.safe_position; });
    }
    start_move();
    return better;
}

PositionError PositionSolver::measure() {
    PositionError error = rows_.sum_over_sections([&](Section& section) {
        links_.walls().measure_moved(section, rows_, holds_.all());
        return measure_error(section, rows_.positions.data(), nominal_rate);
    });
    couplings_.for_each([&](auto& kind) { kind.measure(nominal_rate, error); });
    return error;
}

/// One step of Newton's method, which reels in a whole rope whatever its masses. The rows must be freshly measured.
bool PositionSolver::solve_together(double& budget) {
    holds_.for_each_point([](const Point& point) { point.velocity = {}; });
    solver_.solve(rows_, 1 / nominal_rate, budget);
    spend(5 * movers_.size());
    step_.assign(movers_.size(), {});
    holds_.for_each_point([&](const Point& point) { step_[point.index] = point.velocity / nominal_rate; });
    if (!std::ranges::all_of(step_, is_finite)) return false;  // The solver can fail on extreme conflicts.
    const double farthest = std::sqrt(length_squared(std::ranges::max(step_, {}, length_squared)));
    // Near a dead-straight rope the linear answer lies far off, and is not worth looking for neighbours at.
    const double plausible = 4 * std::sqrt(error_.squares * static_cast<double>(rows_.count));
    double share = 1;
    for (int retreats = 0; retreats <= max_retreats; ++retreats, share /= 4) {
        if (farthest * share > plausible) continue;
        holds_.for_each_point([&](const Point& point) { point.position += step_[point.index] * share; });
        if (keep_if_better()) return true;
    }
    return false;
}

/// Inside a crowd the pushes cancel, and it would thin out only from its edge. So one that covers its ground more
/// than once is blown up about its centre of mass.
bool PositionSolver::spread_crowds(double cover) {
    constexpr double fewest = 8;
    spend(20 * std::size_t{links_.size()} + 40 * movers_.size());
    crowds_.reset(movers_.size());
    for (const Link& link : links_.all()) {
        if (!links_.joins_free_discs(link) || !link.has_row() || movers_[link.a].is_driven() ||
            movers_[link.b].is_driven())
            continue;
        const LinkShape shape = links_.shape(link);
        if (length(links_.settled_line_of(link).position) < shape.span - deep * shape.size)
            crowds_.join(link.a, link.b);
    }
    crowd_sums_.assign(movers_.size(), {});
    const auto for_each_mover = [&](auto visit) {
        for (std::uint32_t i = 1; i < movers_.size(); ++i) visit(i, movers_[i], crowd_sums_[crowds_.root(i)]);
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
        rows_.positions[index] =
            center + (mover.path.position - center) * (std::sqrt(crowd.radii_squared / cover) / reach);
        any = true;
    });
    return any && keep_if_better();
}

/// One sweep over the contacts and walls. Returns the worst that it met.
double PositionSolver::push_apart() {
    const auto push = [&](Section& section) {
        links_.walls().measure_moved(section, rows_, holds_.all());
        if (section.law().chained) return Greatest{};
        return Greatest{push_rows_apart(section, rows_.inverse_masses.data(), rows_.positions.data())};
    };
    return rows_.sum_over_sections(push).value;
}

}  // namespace tautline::physics
