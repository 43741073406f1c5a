#include "server/physics/island/bound_links.hpp"

namespace tautline::physics {
namespace {

// Shares of a link's size.
constexpr double settled_for_one = 2e-7;  // Times the number of rows, up to the next.
constexpr double settled_for_many = 1e-5;
constexpr double max_new_overlap = 1e-3;
constexpr double max_new_stretch = 3e-4;
constexpr double deep = 1;
constexpr double torn = 0.1;
constexpr double max_fall = 0.05;       // Under its own weight, in a sub-step squared.
constexpr double max_correction = 0.4;  // More could carry a body past another's centre.

constexpr double blown_up = 2;  // Times the kinetic energy that was predicted.

constexpr double max_contact_turn = 0.2;  // rad a sub-step
constexpr double max_rope_phase = 1.7;    // rad a sub-step of a rope's fastest sideways shake; it is unstable past 2.

constexpr double near_enough = 1000;  // Times the error at which the solver stops.
constexpr std::size_t max_rounds = 6;
constexpr std::size_t min_rounds_with_strings = 3;
constexpr std::size_t rows_per_stage = 10'000;  // Rounds times rows, so a large heap gets one.

constexpr double inertia_ratio = 8;    // A body is given inertia up to the heaviest one's mass over this.
constexpr double contact_inertia = 4;  // Times what a string of that force and size would call for.

/// rad a sub-step. A lone pendulum shows every error and costs nothing to get right; in a rope one link's turn
/// matters less.
double max_string_turn(std::size_t strings) { return std::clamp(0.01 * static_cast<double>(strings), 0.02, 0.2); }

}  // namespace

template <class Kernel>
BoundLinks::Reports BoundLinks::run(Kernel kernel) {
    return island_.rows.sum_over_sections([&](Section& section) {
        return section.kind() == LinkKind::string ? Reports{.strings = kernel(section)}
                                                  : Reports{.contacts = kernel(section)};
    });
}

void BoundLinks::begin(bool at_cap) {
    Rows& rows = island_.rows;
    island_.jolted = false;
    reports_ = {};
    correction_ = 0;
    if (island_.held_count == 0) return;
    settings_ = {island_.substep, 0, island_.rounding, island_.is_heap()};
    if ((at_cap || settings_.heap) && island_.mass_ratio() > inertia_ratio) add_inertia();
    // The last sub-step left the solver's points as this one needs them.
    if (island_.now == 0) island_.for_each_active([&](std::uint32_t index, Mover&) { island_.present(index); });
    measure_walls();
    reports_ = run([&](Section& section) { return sort_rows(section, rows, settings_); });

    const std::size_t known = island_.links.size();
    island_.for_each_active(
        [&](std::uint32_t index, Mover& mover) {
            island_.holds[index].safe_position = mover.path.position;
            if (!mover.held()) return false;
            expect(index, mover);
            return !encloses(mover.room, island_.steer(index));
        },
        [&](std::uint32_t index) { island_.make_room(index, island_.steer(index)); });
    for (auto index = static_cast<std::uint32_t>(known); index < island_.links.size(); ++index) {
        rows.sections()[island_.links[index].section].links.push_back(index);
    }
}

/// The forces on a lodged body are large and all but cancel. What is left over is mostly error, and a path that
/// followed it would meet impacts that never happen, whose impulses the solver could not take back.
void BoundLinks::expect(std::uint32_t index, const Mover& mover) {
    Rows& rows = island_.rows;
    Hold& hold = island_.holds[index];
    const Vec2 from_links = std::exchange(rows.sums[index], {}) * mover.inverse_mass;
    const Vec2 net = rows.weights[index] + from_links;
    const bool lodged = mover.strings == 0 && rows.standings[index].x >= (settings_.heap ? 1 : 2);
    hold.withheld =
        lodged ? net * (1 - std::min(mover.pull / (length(net) + std::numeric_limits<double>::min()), 1.0)) : Vec2{};
    hold.link_acceleration = from_links - hold.withheld;
}

/// A force F on a link of size L is a sideways spring of F / L, which a sub-step h follows only for a mass of at
/// least h^2 F / L. The mass added is a tiny share of the load that makes such a force.
void BoundLinks::add_inertia() {
    inertia_.resize(island_.movers.size());
    island_.for_each_active([&](std::uint32_t index, Mover&) { inertia_[index] = 0; });
    island_.rows.for_each_row([&](const RowRef& row, LinkKind) {
        const Link& link = island_.links[row.link()];
        const double needed = island_.substep * island_.substep * row[&Batch::force] / link.size *
                              (link.is_string() ? 1 : contact_inertia);
        inertia_[link.a] += needed;
        inertia_[link.b] += needed;
    });
    island_.for_each_active([&](std::uint32_t index, Mover& mover) {
        const double own = island_.traits(mover).inverse_mass;
        const double inertia = std::min(inertia_[index], island_.top_mass() / inertia_ratio);
        mover.inverse_mass = inertia * own > 1 ? 1 / inertia : own;
    });
    island_.rows.for_each_row([&](const RowRef& row, LinkKind) {
        const Link& link = island_.links[row.link()];
        row[&Batch::inverse_mass_a] = island_.movers[link.a].inverse_mass;
        row[&Batch::inverse_mass_b] = island_.movers[link.b].inverse_mass;
    });
}

void BoundLinks::measure_walls() {
    island_.rows.walls().for_each_row([&](const RowRef& row) {
        const Link& link = island_.links[row.link()];
        row.set_wall_gap(island_.wall(link).gap(island_.rows.positions[link.b], link.span));
    });
}

void BoundLinks::aim_walls(bool first_round) {
    island_.rows.walls().for_each_row([&](const RowRef& row) {
        const Link& link = island_.links[row.link()];
        const WallShape& wall = island_.wall(link);
        const Vec2 center = island_.rows.positions[link.b];
        const double radius = link.span + row[&Batch::floor];
        if (row.is_bound() || (!first_round && row[&Batch::impulse] > 0)) {
            row.set_wall_gap({wall.room_along(row.normal(), center, radius), row.normal()});
        } else {
            row.set_wall_gap(wall.gap_after(island_.holds[link.b].safe_position, center, radius));
        }
    });
}

Excess BoundLinks::finish(double& budget) {
    if (island_.held_count == 0) return {};
    Rows& rows = island_.rows;
    settings_ = {island_.substep, island_.substep_end - island_.substep_start, island_.rounding, island_.is_heap()};
    island_.for_each_active([&](std::uint32_t index, Mover&) { island_.present(index); });
    // Bodies deep in each other make demands that conflict, which a direct solve would meet with huge opposed forces.
    double nothing = 0;
    double& spendable = reports_.contacts.depth > deep ? nothing : budget;
    const double position_error = hold_positions(spendable);
    const double velocity_error = hold_velocities(spendable);

    const bool shocked = island_.jolted || reports_.strings.newly_loaded || reports_.contacts.newly_loaded;
    Reading reading = shocked ? Reading::shocked : Reading::steady;
    if (std::max(position_error, velocity_error) > near_enough * Solver::converged) reading = Reading::unconverged;
    reports_ += run([&](Section& section) { return read_forces(section, rows, settings_, reading); });
    rows.strings().for_each_row([&](const RowRef& row) {
        const bool pulls = row[&Batch::force] > 0;
        Link& link = island_.links[row.link()];
        if (pulls != link.taut && (pulls || row[&Batch::target] != 0)) island_.set_taut(link, pulls);
    });
    island_.tangled = island_.tangled || reports_.strings.tangled || reports_.contacts.tangled;
    island_.anchored = island_.anchored || reports_.strings.anchored || reports_.contacts.anchored;
    return excess();
}

/// Rounds of: aim the rows at the present positions, solve, move.
double BoundLinks::hold_positions(double& budget) {
    Rows& rows = island_.rows;
    const std::size_t rounds =
        std::clamp(rows_per_stage / (rows.count + 1), rows.string_count > 0 ? min_rounds_with_strings : 1, max_rounds);
    const double settled = std::min(settled_for_one * static_cast<double>(rows.count), settled_for_many);
    double error = 0;
    for (std::size_t round = 0; round < rounds && (round < min_rounds_with_strings || budget > 0); ++round) {
        aim_walls(round == 0);
        const Reports aimed = run([&](Section& section) { return aim_rows(section, rows, settings_, round == 0); });
        if (round > 0 &&
            std::max(aimed.strings.off, aimed.contacts.off) <= std::max(settled, 2 * error * settings_.length))
            break;
        if (round == 0 && rows.count > rows.string_count) {
            island_.for_each_active([&](std::uint32_t index, Mover&) {
                rows.velocities[index] += island_.holds[index].withheld * (settings_.length / 2);
            });
        }
        error = solver_.solve(rows, settings_.length, budget);
        hold_pushed_guests();
        move();
    }
    return error;
}

void BoundLinks::hold_pushed_guests() {
    pushed_.clear();
    std::erase_if(island_.guests, [&](std::uint32_t index) { return island_.movers[index].held(); });
    for (const std::uint32_t index : island_.guests) {
        if (island_.rows.velocities[index] != island_.holds[index].known_velocity) pushed_.push_back(index);
    }
    for (const std::uint32_t index : pushed_) island_.hold(index);
}

void BoundLinks::move() {
    Rows& rows = island_.rows;
    const auto shift_of = [&](std::uint32_t index) {
        return (rows.velocities[index] - island_.holds[index].known_velocity) * settings_.length;
    };
    const double far = max_correction * max_correction / 4;  // Short of this, no pace would be chosen otherwise.
    island_.for_each_active(
        [&](std::uint32_t index, Mover& mover) {
            const Vec2 shift = shift_of(index);
            rows.positions[index] = mover.path.position += shift;
            if (mover.radius > 0 && (length_squared(shift) > far * mover.radius * mover.radius ||
                                     !encloses(mover.room, mover.path.position) ||
                                     island_.wall_crossed(index, island_.holds[index].safe_position) != nullptr)) {
                return true;
            }
            island_.holds[index].known_velocity = rows.velocities[index];
            return false;
        },
        [&](std::uint32_t index) {
            correction_ = std::max(correction_, length(shift_of(index)) / island_.movers[index].radius);
            island_.holds[index].known_velocity = rows.velocities[index];
            island_.make_room_after_move(index, island_.holds[index].safe_position);
            if (island_.wall_crossed(index, island_.holds[index].safe_position) != nullptr) escaped_.push_back(index);
        });
}

/// The last resort, for a body squeezed harder than the solver could answer.
void BoundLinks::keep_inside_walls() {
    Rows& rows = island_.rows;
    for (const std::uint32_t index : escaped_) {
        const Vec2 safe = island_.holds[index].safe_position;
        const WallShape* wall = island_.wall_crossed(index, safe);
        if (wall == nullptr) continue;
        const Vec2 normal = wall->gap_after(safe, rows.positions[index], 0).normal;
        rows.velocities[index] -= normal * std::min(dot(normal, rows.velocities[index]), 0.0);
        rows.positions[index] = island_.movers[index].path.position = safe;
        island_.tangled = island_.anchored = true;
        correction_ = std::max(correction_, 2 * max_correction);
    }
    escaped_.clear();
}

/// Links only ever take energy away, so mean velocities far above those that were predicted are the solver's failure.
bool BoundLinks::has_blown_up() const {
    double excess = 0;
    for (std::uint32_t index = 1; index < island_.movers.size(); ++index) {
        const Mover& mover = island_.movers[index];
        if (!mover.held()) continue;
        const double fall = mover.pull * island_.substep;
        excess += (length_squared(island_.rows.velocities[index]) -
                   blown_up * (length_squared(mover.path.velocity) + fall * fall)) /
                  mover.inverse_mass;
    }
    return excess > 0;
}

/// The last resort, when no positions were found at which the links hold: the held movers stay where they were for
/// this sub-step, and the links act afresh on their velocities alone, which can only lose energy.
void BoundLinks::stand_still() {
    Rows& rows = island_.rows;
    island_.for_each_active([&](std::uint32_t index, Mover& mover) {
        rows.sums[index] = {};
        if (!mover.held()) return;
        const Hold& hold = island_.holds[index];
        rows.positions[index] = mover.path.position = hold.safe_position;
        rows.velocities[index] =
            mover.path.velocity - (mover.path.acceleration + hold.link_acceleration) * (settings_.length / 2);
    });
    for (Section& section : rows.sections()) {
        for (Batch& batch : section.batches()) batch.impulse = batch.side_impulse = {};
    }
}

double BoundLinks::hold_velocities(double& budget) {
    Rows& rows = island_.rows;
    keep_inside_walls();
    const auto turn = [&] {
        measure_walls();
        return run([&](Section& section) { return turn_rows(section, rows); });
    };
    const Reports turned = turn();
    reports_ += turned;
    if (turned.strings.new_error > torn || (correction_ > max_correction && has_blown_up())) {
        stand_still();
        turn();
    }
    island_.for_each_active([&](std::uint32_t index, const Mover& mover) {
        Hold& hold = island_.holds[index];
        hold.known_velocity =
            rows.velocities[index] + (mover.path.acceleration - hold.link_acceleration) * (settings_.length / 2);
        rows.velocities[index] = hold.known_velocity + std::exchange(rows.sums[index], {}) * mover.inverse_mass;
    });
    const double error = solver_.solve(rows, settings_.length, budget);
    island_.for_each_active([&](std::uint32_t index, Mover& mover) {
        if (mover.held() || rows.velocities[index] != island_.holds[index].known_velocity)
            mover.path.velocity = rows.velocities[index];
        rows.standings[index].x = 0;
    });
    // From here on, whoever joins is presented as at the start of the next sub-step.
    island_.substep_start = island_.now;
    hold_pushed_guests();
    return error;
}

Excess BoundLinks::excess() const {
    const double substep = island_.substep;
    const RowReport& strings = reports_.strings;
    const RowReport& contacts = reports_.contacts;
    return {std::max({std::sqrt(strings.new_error / max_new_stretch),
                      strings.turn / max_string_turn(island_.rows.string_count),
                      std::sqrt(2 * strings.shake) * substep / max_rope_phase}),
            std::max({std::sqrt(contacts.new_error / max_new_overlap), contacts.turn / max_contact_turn,
                      std::sqrt(contacts.fall / max_fall) * substep, correction_ / max_correction})};
}

}  // namespace tautline::physics
