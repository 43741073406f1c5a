#include "server/physics/island/untangler.hpp"

namespace tautline::physics {
namespace {

constexpr double visible = 0.02;  // Shares of a link's size.
constexpr double gross = 0.1;
constexpr double deep = 0.5;
constexpr double worthwhile = 0.98;  // Of the error before.

constexpr std::size_t small_island = 48;     // Movers; it is solved as a whole even without strings.
constexpr std::size_t large_island = 5'000;  // Links.
constexpr int max_joint_solves = 4;
constexpr int max_halvings = 4;
constexpr double direct_budget = 1e5;
constexpr double nominal_rate = 60;  // 1/s: the solver's tolerances are speeds.

constexpr std::size_t mild_sweeps = 2;
constexpr std::size_t sweeps_per_search = 8;
constexpr std::size_t max_searches = 12;
constexpr std::size_t links_per_frame = 300'000;  // Sweeps times links.

/// m by which the gap is short of where it should be left: still closed, so that a load is not dropped.
double shortfall(const Link& link, const Gap& gap) { return -gap.distance - link.slop() / 2 * link.size; }

}  // namespace

bool Untangler::run() {
    remember_positions();
    Error error = measure();
    const Error before = error;
    if (island_.string_count > 0 || island_.movers.size() <= small_island) {
        double budget = direct_budget;
        for (int i = 0; i < max_joint_solves && error.past_slop && solve_together(error, budget); ++i) {
        }
    }
    const double urgent = island_.links.size() > large_island ? gross : visible / 2;
    if (error.past_slop && error.worst < urgent) push_apart(error, mild_sweeps);
    std::size_t work = 0;
    for (std::size_t i = 0; i < max_searches && error.worst >= urgent && work < links_per_frame; ++i) {
        const std::size_t sweeps = std::clamp(links_per_frame / (4 * near_.size() + 1), mild_sweeps, sweeps_per_search);
        const bool spread = error.worst > deep && spread_crowds(error);
        if (!push_apart(error, sweeps) && !spread) break;
        work += sweeps * near_.size() + island_.links.size();
    }
    return before.worst > visible && error.squares < before.squares;
}

Gap Untangler::gap_of(const Link& link) const {
    const Vec2 line = island_.settled_line_of(link);
    return link.kind == LinkKind::wall ? island_.wall(link).gap_after(origins_[link.b], line, link.span)
                                       : island_.gap_of(link, line);
}

/// Also lists the links that a move could close, with those to the ground last.
Untangler::Error Untangler::measure() {
    Error error;
    near_.clear();
    for (std::uint32_t i = 0; i < island_.links.size(); ++i) {
        const Link& link = island_.links[i];
        const Gap gap = gap_of(link);
        if (link.is_string() || gap.distance < link.size) near_.push_back(i);
        const double missing = shortfall(link, gap);
        if (missing <= 0) continue;
        error.squares += missing * missing;
        error.worst = std::max(error.worst, missing / link.size);
        error.past_slop = error.past_slop || -gap.distance > link.slop() * link.size;
    }
    std::partition(near_.begin() + island_.string_count, near_.end(),
                   [&](std::uint32_t i) { return island_.links[i].a != 0; });
    return error;
}

/// One step of Newton's method, which reels in a whole rope whatever its masses.
bool Untangler::solve_together(Error& error, double& budget) {
    remember_positions();
    build_rows();
    solver_.solve(problem_, budget);
    double duration = 1 / nominal_rate;
    for (int halvings = 0; halvings <= max_halvings; ++halvings, duration /= 4) {
        // Near a dead-straight rope the linear answer lies far off, and is not worth looking for neighbours at.
        const double farthest = 4 * std::sqrt(error.squares * static_cast<double>(problem_.rows.size()));
        if (std::ranges::any_of(problem_.particles,
                                [&](const Particle& p) { return length(p.velocity) * duration > farthest; }))
            continue;
        for (std::size_t i = 1; i < origins_.size(); ++i) {
            island_.movers[i].path.position = origins_[i] + problem_.particles[i].velocity * duration;
        }
        if (keep_if_better(error)) return true;
    }
    return false;
}

void Untangler::build_rows() {
    problem_.particles.assign(1, {});
    problem_.total_mass = 0;
    for (const Mover& mover : std::span(island_.movers).subspan(1)) {
        problem_.particles.push_back({{}, mover.inverse_mass});
        problem_.total_mass += 1 / mover.inverse_mass;
    }
    problem_.string_count = island_.string_count;
    problem_.rows.clear();
    for (const std::uint32_t index : near_) {
        const Link& link = island_.links[index];
        const Gap gap = gap_of(link);
        const double mass = 1 / (island_.movers[link.a].inverse_mass + island_.movers[link.b].inverse_mass);
        // A link that is closed within its slop may not sink further, or the next frame would have to mend it.
        const double missing = shortfall(link, gap);
        const double target = missing > 0 ? missing : std::min(-gap.distance, 0.0);
        problem_.rows.push_back(
            {link.a, link.b, gap.normal, std::max(target * nominal_rate, no_demand), mass, 0, 0, 0,
             link.is_string() ? 1 / (nominal_rate * std::max(link.span - gap.distance, link.span)) : 0, 1 / link.size,
             index, link.continues_path});
    }
}

/// Inside a crowd the pushes cancel, and it would thin out only from its edge. So one that covers its ground more
/// than once is blown up about its centre of mass.
bool Untangler::spread_crowds(Error& error) {
    constexpr double fewest = 8;
    constexpr double loose_cover = 0.6;
    remember_positions();
    crowds_.reset(origins_.size());
    for (const std::uint32_t index : near_) {
        const Link& link = island_.links[index];
        if (link.kind == LinkKind::contact && link.a != 0 && gap_of(link).distance < -deep * link.size)
            crowds_.join(link.a, link.b);
    }
    crowd_sums_.assign(origins_.size(), {});
    const auto for_each_mover = [&](auto visit) {
        for (std::uint32_t i = 1; i < origins_.size(); ++i) visit(island_.movers[i], crowd_sums_[crowds_.root(i)]);
    };
    for_each_mover([&](const Mover& mover, Crowd& crowd) {
        crowd.count += 1;
        crowd.mass += 1 / mover.inverse_mass;
        crowd.moment += mover.path.position / mover.inverse_mass;
        crowd.radii_squared += island_.traits(mover).radius * island_.traits(mover).radius;
    });
    for_each_mover([](const Mover& mover, Crowd& crowd) {
        crowd.spread_squared += length_squared(mover.path.position - crowd.moment / crowd.mass);
    });
    bool any = false;
    for_each_mover([&](Mover& mover, const Crowd& crowd) {
        const double reach =
            std::sqrt(2 * crowd.spread_squared / crowd.count) + std::sqrt(crowd.radii_squared / crowd.count);
        if (crowd.count < fewest || crowd.radii_squared <= reach * reach) return;
        const Vec2 center = crowd.moment / crowd.mass;
        mover.path.position =
            center + (mover.path.position - center) * (std::sqrt(crowd.radii_squared / loose_cover) / reach);
        any = true;
    });
    return any && keep_if_better(error);
}

/// Each link in turn, with its normal as it is by then, which copes with any crowd.
bool Untangler::push_apart(Error& error, std::size_t sweeps) {
    remember_positions();
    for (std::size_t sweep = 0; sweep < sweeps; ++sweep) {
        for (const std::uint32_t index : near_) {
            const Link& link = island_.links[index];
            const Gap gap = gap_of(link);
            const double missing = shortfall(link, gap);
            if (missing <= 0) continue;
            Mover& a = island_.movers[link.a];
            Mover& b = island_.movers[link.b];
            const Vec2 shift = gap.normal * (missing / (a.inverse_mass + b.inverse_mass));
            a.path.position -= shift * a.inverse_mass;
            b.path.position += shift * b.inverse_mass;
        }
    }
    return keep_if_better(error);
}

bool Untangler::keep_if_better(Error& error) {
    const std::size_t known = island_.links.size();
    for (std::uint32_t i = 1; i < origins_.size(); ++i) {
        Vec2& position = island_.movers[i].path.position;
        if (position == origins_[i]) continue;
        island_.make_room_after_move(i, origins_[i]);
        for (int halvings = 0; island_.wall_crossed(i, origins_[i]) != nullptr; ++halvings) {
            position = halvings < 2 * max_halvings ? (position + origins_[i]) / 2 : origins_[i];
        }
        island_.make_room(i, {position, position});
    }
    // A crowd has more pairs than were listed, and those that turn up now count on both sides.
    for (const Link& link : std::span(island_.links).subspan(known)) {
        const double missing =
            std::max(shortfall(link, island_.gap_of(link, origins_[link.b] - origins_[link.a] + link.offset)), 0.0);
        error.squares += missing * missing;
    }
    const Error after = measure();
    if (after.squares <= worthwhile * error.squares) {
        error = after;
        return true;
    }
    restore_positions();
    return false;
}

void Untangler::remember_positions() {
    origins_.clear();
    for (const Mover& mover : island_.movers) origins_.push_back(mover.path.position);
}

void Untangler::restore_positions() {
    for (std::size_t i = 1; i < origins_.size(); ++i) island_.movers[i].path.position = origins_[i];
}

}  // namespace tautline::physics
