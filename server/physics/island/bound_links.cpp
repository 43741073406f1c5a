#include "server/physics/island/bound_links.hpp"

#include "server/physics/island/impacts.hpp"

namespace tautline::physics {
namespace {

// Shares of a link's size.
constexpr double row_margin = 0.01;  // An unbound link this near to closing gets a row, in case the solver closes it.
constexpr double closed = 1e-5;
constexpr double settled = 2e-7;
constexpr double max_new_overlap = 0.01;
constexpr double max_new_stretch = 3e-4;
constexpr double max_fall = 0.05;       // Under its own weight, in a sub-step squared.
constexpr double max_correction = 0.4;  // Of a body's radius; more could carry it past another's centre.

constexpr double max_contact_turn = 0.2;  // rad a sub-step
constexpr double max_rope_phase = 1.4;    // rad a sub-step of a rope's fastest sideways shake; it is unstable past 2.
constexpr double sliver = 0.02;           // Of a sub-step: forces read off one this short are noise.

constexpr int max_rounds = 6;
constexpr std::size_t links_per_stage = 10'000;  // Rounds times links, so a large island gets one.

/// rad a sub-step. A lone pendulum shows every error and costs nothing to get right; in a rope one link's turn matters
/// less.
double max_string_turn(std::size_t strings) { return std::clamp(0.01 * static_cast<double>(strings), 0.02, 0.2); }

}  // namespace

void BoundLinks::begin(bool steady_ropes) {
    length_ = island_.substep_end - island_.substep_start;
    island_.jolted = false;
    // NOLINTNEXTLINE(modernize-loop-convert): binding a link adds to the list.
    for (std::size_t i = 0; i < island_.watched.size(); ++i) sort(island_.links[island_.watched[i]]);
    measured_ = island_.watched.size();

    for (Hold& hold : std::span(island_.holds).subspan(1)) {
        Mover& mover = island_.movers[hold.mover];
        island_.advance(mover, island_.now);
        mover.loads = 0;
        hold = {hold.mover, {}, mover.path.position};
    }
    if (steady_ropes) add_inertia();
    for (const std::uint32_t index : island_.watched) {
        const Link& link = island_.links[index];
        if (link.force == 0) continue;
        Mover& a = island_.movers[link.a];
        Mover& b = island_.movers[link.b];
        const Vec2 force = link.normal * link.force + perpendicular(link.normal) * link.side_force;
        island_.holds[a.particle].link_acceleration -= force * a.inverse_mass;
        island_.holds[b.particle].link_acceleration += force * b.inverse_mass;
        if (link.is_string()) {
            island_.holds[a.particle].pulled = island_.holds[b.particle].pulled = true;
            continue;
        }
        a.loads = std::min(a.loads + 1, 2);
        b.loads = std::min(b.loads + 1, 2);
    }
    temper_expectations();
    for (std::size_t i = 1; i < island_.holds.size(); ++i) island_.aim(island_.holds[i].mover);
    measure_new_links();
}

/// A link is bound if it carries force and is not leaving, or if it would arrive slower than the rest speed.
void BoundLinks::sort(Link& link) {
    const Parabola line = island_.line_of(link);
    const Gap gap = island_.gap_of(link, line.position);
    const double speed = dot(gap.normal, line.velocity);
    const double pressing = island_.pressing(link, gap.normal, line);
    const double rest = island_.rest_speed(link, pressing);
    const double room = std::max(gap.distance - island_.touch(link), 0.0);
    link.normal = gap.normal;
    link.floor = std::min(gap.distance, 0.0);
    link.bound = room <= rest * island_.substep &&
                 (link.force > 0 ? speed <= rest : speed * speed + 2 * pressing * room <= rest * rest);
    if (link.bound) {
        island_.hold(link.a);
        island_.hold(link.b);
    } else {
        link.force = link.side_force = 0;
    }
}

/// The forces on a lodged body are large and all but cancel. What is left over is mostly error, and a path that
/// followed it would meet impacts that never happen, whose impulses the solver could not take back.
void BoundLinks::temper_expectations() {
    const int lodged = island_.is_heap() ? 1 : 2;
    for (Hold& hold : std::span(island_.holds).subspan(1)) {
        const Mover& mover = island_.movers[hold.mover];
        if (mover.loads < lodged || hold.pulled) continue;
        const Vec2 net = island_.traits(mover).acceleration + hold.link_acceleration;
        if (length_squared(net) <= mover.pull * mover.pull) continue;
        hold.withheld = net * (1 - mover.pull / length(net));
        hold.link_acceleration -= hold.withheld;
    }
}

/// Tension T on a string of length L is a sideways spring of T / L, which a sub-step h follows only for a mass of
/// at least h^2 T / L. The mass added is a tiny share of the load that makes such a tension.
void BoundLinks::add_inertia() {
    inertia_.assign(island_.holds.size(), 0);
    double heaviest = 0;
    for (const Hold& hold : std::span(island_.holds).subspan(1))
        heaviest = std::max(heaviest, 1 / island_.traits(island_.movers[hold.mover]).inverse_mass);
    for (const std::uint32_t index : island_.watched) {
        const Link& link = island_.links[index];
        const double needed = island_.substep * island_.substep * link.force / link.size * (link.is_string() ? 1 : 4);
        inertia_[island_.movers[link.a].particle] += needed;
        inertia_[island_.movers[link.b].particle] += needed;
    }
    for (std::size_t i = 1; i < inertia_.size(); ++i) {
        Mover& mover = island_.movers[island_.holds[i].mover];
        const double own = island_.traits(mover).inverse_mass;
        const double inertia = std::min(inertia_[i], heaviest / 8);
        mover.inverse_mass = inertia * own > 1 ? 1 / inertia : own;
        steadied_ = steadied_ || mover.inverse_mass != own;
    }
}

void BoundLinks::measure_new_links() {
    for (; measured_ < island_.watched.size(); ++measured_) {
        Link& link = island_.links[island_.watched[measured_]];
        if (!link.bound) link.floor = std::min(island_.gap_of(link, island_.line_of(link).position).distance, 0.0);
    }
}

Excess BoundLinks::finish(double& budget) {
    length_ = island_.substep_end - island_.substep_start;
    excess_ = {};
    if (!island_.holds_any() || length_ <= 0) return excess_;
    problem_.particles.assign(1, {});
    problem_.rows.clear();
    problem_.total_mass = 0;
    moved_at_.assign(1, {});
    strings_.clear();
    contacts_.clear();
    walls_.clear();

    const double position_error = hold_positions(budget);
    keep_inside_walls();
    const double velocity_error = hold_velocities(budget);
    note_forces(std::max(position_error, velocity_error) < 1000 * Solver::converged);
    return excess_;
}

void BoundLinks::enlist_new_holds() {
    for (std::size_t i = problem_.particles.size(); i < island_.holds.size(); ++i) {
        Mover& mover = island_.movers[island_.holds[i].mover];
        island_.advance(mover, island_.now);
        const Vec2 mean_velocity = mover.path.velocity - mover.path.acceleration * (length_ / 2);
        problem_.particles.push_back({mean_velocity, mover.inverse_mass});
        problem_.total_mass += 1 / mover.inverse_mass;
        moved_at_.push_back(mean_velocity);
    }
}

/// Rounds of: find the links that need a row, aim the rows at the present positions, solve, move.
double BoundLinks::hold_positions(double& budget) {
    const std::size_t rounds = island_.string_count > 0 ? 3 : 1;
    const std::size_t most =
        std::clamp<std::size_t>(links_per_stage / (island_.watched.size() + 1), rounds, max_rounds);
    double error = 0;
    for (std::size_t round = 0; round < most; ++round) {
        const bool grown = choose_rows();
        if (grown) build_rows();
        const double off = aim_rows();
        for (std::size_t i = 1; round == 0 && i < moved_at_.size(); ++i) {
            problem_.particles[i].velocity += island_.holds[i].withheld * (length_ / 2);
        }
        if (round > 0 && !grown && off <= std::max(settled, 2 * error * length_)) break;
        error = solver_.solve(problem_, budget);
        move_holds();
    }
    return error;
}

bool BoundLinks::choose_rows() {
    const std::size_t before = strings_.size() + contacts_.size() + walls_.size();
    for (std::size_t i = 0; i < island_.watched.size(); ++i) {
        if (i == measured_) measure_new_links();
        const std::uint32_t index = island_.watched[i];
        Link& link = island_.links[index];
        if (link.has_row) continue;
        if (!link.bound) {
            const Vec2 line = island_.line_of(link).position;
            const double near = link.span + row_margin * link.size;
            if (link.kind == LinkKind::contact && length_squared(line) > near * near) continue;
            const Gap gap = link.kind == LinkKind::wall
                                ? island_.wall(link).gap_after(
                                      island_.holds[island_.movers[link.b].particle].safe_position, line, link.span)
                                : island_.gap_of(link, line);
            if (link.kind == LinkKind::wall && gap.distance > row_margin * link.size) continue;
            link.normal = gap.normal;
            island_.hold(link.a);
            island_.hold(link.b);
        }
        link.has_row = true;
        if (link.is_string()) {
            strings_.push_back(index);
        } else {
            (link.a == 0 ? walls_ : contacts_).push_back(index);
        }
    }
    enlist_new_holds();
    return strings_.size() + contacts_.size() + walls_.size() > before;
}

/// What holds the ground's side goes last, so that what the sweeps leave undone lies between bodies.
void BoundLinks::build_rows() {
    const bool rebuilding = !problem_.rows.empty();
    if (rebuilding) {
        carried_.assign(island_.links.size(), {});
        for (const Row& row : problem_.rows) carried_[row.link] = {row.impulse, row.side_impulse};
    }
    problem_.rows.clear();
    std::ranges::sort(strings_);
    problem_.string_count = strings_.size();
    for (const auto* indices : {&strings_, &contacts_, &walls_}) {
        for (const std::uint32_t index : *indices) {
            const Link& link = island_.links[index];
            const Mover& a = island_.movers[link.a];
            const Mover& b = island_.movers[link.b];
            const Vec2 impulse = rebuilding ? carried_[index] : Vec2{link.force, link.side_force} * (length_ / 2);
            problem_.rows.push_back({a.particle, b.particle, link.normal, 0, 1 / (a.inverse_mass + b.inverse_mass),
                                     impulse.x, impulse.y, link.friction, link.is_string() ? length_ / link.span : 0,
                                     1 / link.size, index, link.continues_path});
        }
    }
}

/// m that b may still move against the link's normal.
double BoundLinks::room_of(const Link& link) const {
    const Vec2 line = island_.settled_line_of(link);
    if (link.kind == LinkKind::wall) return island_.wall(link).room_along(link.normal, line, link.span + link.floor);
    if (link.kind == LinkKind::contact) return room_outside_circle(link.normal, line, link.span + link.floor);
    const double longest = link.span - link.floor;
    const double aside = cross(link.normal, line);
    return std::sqrt(std::max(longest * longest - aside * aside, longest * longest / 4)) + dot(link.normal, line);
}

/// Returns the most that a row is off, as a share of its size.
double BoundLinks::aim_rows() {
    double off = 0;
    const double rate = 1 / length_;
    for (Row& row : problem_.rows) {
        const double room = room_of(island_.links[row.link]);
        row.target = std::max(dot(row.normal, problem_.relative_velocity(row)) - room * rate, no_demand);
        off = std::max(off, (row.impulse > 0 ? std::abs(room) : -room) * row.weight);
    }
    return off;
}

void BoundLinks::move_holds() {
    for (std::uint32_t i = 1; i < moved_at_.size(); ++i) {
        const Hold& hold = island_.holds[i];
        Mover& mover = island_.movers[hold.mover];
        const Vec2 shift = (problem_.particles[i].velocity - moved_at_[i]) * length_;
        moved_at_[i] = problem_.particles[i].velocity;
        mover.path.position += shift;
        island_.make_room_after_move(hold.mover, hold.safe_position);
        const double allowed = max_correction * island_.traits(mover).radius;
        if (allowed > 0 && length_squared(shift) > allowed * allowed * excess_.contacts * excess_.contacts) {
            excess_.contacts = length(shift) / allowed;
        }
    }
}

/// The last resort, for a body squeezed harder than the solver could answer.
void BoundLinks::keep_inside_walls() {
    for (std::uint32_t i = 1; i < moved_at_.size(); ++i) {
        const Hold& hold = island_.holds[i];
        const WallShape* wall = island_.wall_crossed(hold.mover, hold.safe_position);
        if (wall == nullptr) continue;
        Vec2& position = island_.movers[hold.mover].path.position;
        const Vec2 normal = wall->gap_after(hold.safe_position, position, 0).normal;
        Vec2& velocity = problem_.particles[i].velocity;
        velocity -= normal * std::min(dot(normal, velocity), 0.0);
        position = hold.safe_position;
        island_.tangled = island_.anchored = true;
        excess_.contacts = std::max(excess_.contacts, 2.0);
    }
}

double BoundLinks::hold_velocities(double& budget) {
    for (std::uint32_t i = 1; i < moved_at_.size(); ++i) {
        const Hold& hold = island_.holds[i];
        problem_.particles[i].velocity +=
            (island_.movers[hold.mover].path.acceleration - hold.link_acceleration) * (length_ / 2);
    }
    // A link that the solver only grazed keeps its speed, and meets it as an impact in the next sub-step.
    for (Row& row : problem_.rows) {
        const Link& link = island_.links[row.link];
        row.target = 0;
        if (link.bound || link.restitution == 0) continue;
        const Vec2 velocity = problem_.relative_velocity(row);
        const double speed = -dot(row.normal, velocity);
        if (row.impulse < speed * row.mass / 4 && !is_buried(island_, link, velocity) &&
            speed > island_.rest_speed(link, island_.pressing(link, row.normal, island_.line_of(link)))) {
            row.target = no_demand;
        }
    }

    const double string_turn = max_string_turn(problem_.string_count);
    double stretch = 0;
    double overlap = 0;
    for (Row& row : problem_.rows) {
        Link& link = island_.links[row.link];
        const Gap gap = island_.gap_of(link, island_.settled_line_of(link));
        const double share = gap.distance * row.weight;
        double& worst = link.is_string() ? stretch : overlap;
        worst = std::max(worst, link.floor * row.weight - share);
        island_.tangled = island_.tangled || share < -link.slop();
        if (row.impulse > 0 && gap.distance != never) {
            const double turn = std::abs(cross(row.normal, gap.normal));
            double& excess = link.is_string() ? excess_.strings : excess_.contacts;
            excess = std::max(excess, turn / (link.is_string() ? string_turn : max_contact_turn));
            island_.jolted = island_.jolted || link.force == 0;
            island_.anchored = island_.anchored || row.a == 0 || row.b == 0;
        } else if (share > closed) {
            row.target = no_demand;
        }
        const Vec2 start = row.target == 0 ? Vec2{row.impulse, row.side_impulse} : Vec2{};
        row.normal = gap.normal;
        row.impulse = row.side_impulse = 0;
        problem_.set_impulses(row, start.x, start.y);
    }
    excess_.strings = std::max(excess_.strings, std::sqrt(stretch / max_new_stretch));
    excess_.contacts = std::max(excess_.contacts, std::sqrt(overlap / max_new_overlap));

    const double error = solver_.solve(problem_, budget);
    for (std::uint32_t i = 1; i < moved_at_.size(); ++i) {
        island_.movers[island_.holds[i].mover].path.velocity = problem_.particles[i].velocity;
    }
    return error;
}

void BoundLinks::note_forces(bool converged) {
    const double substep_squared = island_.substep * island_.substep;
    const double to_force = 2 / length_;
    double shake = 0;
    double fall = 0;
    for (const Row& row : problem_.rows) {
        Link& link = island_.links[row.link];
        const Mover& a = island_.movers[link.a];
        const Mover& b = island_.movers[link.b];
        const double pull = std::max(a.pull, b.pull);
        double force = row.impulse * to_force;
        if (length_ < sliver * island_.substep) {
            force = row.target == 0 ? link.force : 0;
        } else if (island_.jolted && converged && force > 1.5 * link.force) {
            // Part of that impulse was a shock, which will not come again in the next sub-step.
            const double sideways = cross(row.normal, problem_.relative_velocity(row));
            force = std::min(force, 1.5 * link.force + row.mass * (2 * pull + sideways * sideways / link.span));
        }
        link.side_force = row.impulse > 0 ? row.side_impulse * (force / row.impulse) : 0;
        link.force = force;
        link.has_row = false;
        if (link.is_string()) {
            if (force > 0 || row.target != 0) island_.set_taut(link, force > 0);
            shake = std::max(shake, force * row.weight *
                                        (island_.traits(a).inverse_mass * (link.a != 0) +
                                         island_.traits(b).inverse_mass * (link.b != 0)));
        } else if (force > 0) {
            fall = std::max(fall, pull * row.weight);
        }
    }
    excess_.strings = std::max(excess_.strings, std::sqrt(2 * shake * substep_squared) / max_rope_phase);
    excess_.contacts = std::max(excess_.contacts, std::sqrt(fall * substep_squared / max_fall));
}

}  // namespace tautline::physics
