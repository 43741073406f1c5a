#include "server/physics/island/bound_links.hpp"

namespace tautline::physics {
namespace {

// Shares of a link's size.
constexpr double max_new_overlap = 1e-3;

constexpr double deep = 1;
constexpr double torn = 0.1;
constexpr double max_fall = 0.05;  // Under its own weight, in a sub-step squared.

constexpr double max_contact_turn = 0.2;  // rad a sub-step

constexpr double near_enough = 1000;  // Times the error at which the solver stops.
constexpr std::size_t max_rounds = 6;
constexpr std::size_t min_rounds_with_strings = 3;
constexpr std::size_t rows_per_stage = 10'000;  // Rounds times rows, so a large heap gets one.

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
    settings_ = {island_.substep, 0, island_.rounding(), island_.is_heap()};
    if (at_cap || settings_.heap) add_inertia();
    // The last sub-step left the solver's points as this one needs them.
    if (island_.now == 0) island_.for_each_active([&](std::uint32_t index, Mover&) { island_.present(index); });
    measure_walls();
    reports_ = run([&](Section& section) { return sort_rows(section, rows, settings_); });

    const std::size_t known = island_.links.size();
    island_.for_each_active(
        [&](std::uint32_t index, Mover& mover) {
            island_.holds[index].safe_position = mover.path.position;
            if (!mover.held()) {
                rows.sums[index] = {};
                return false;
            }
            expect(index, mover);
            return !mover.has_room_for(island_.steer(index));
        },
        [&](std::uint32_t index) { island_.make_room(index, island_.steer(index)); });
    for (auto index = static_cast<std::uint32_t>(known); index < island_.links.size(); ++index) {
        rows.sections()[island_.links[index].section].links.push_back(index);
    }
}

/// The forces on a lodged body are large and all but cancel. What is left over is mostly error, and a path that
/// followed it would meet impacts that never happen, whose impulses the solver could not take back. So that
/// part is withheld, and waits in `Rows::sums` for the first solve.
inline void BoundLinks::expect(std::uint32_t index, const Mover& mover) {
    Rows& rows = island_.rows;
    const Vec2 from_links = rows.sums[index] * mover.inverse_mass;
    const Vec2 net = rows.weights[index] + from_links;
    const bool lodged = mover.strings == 0 && rows.standings[index].x >= (settings_.heap ? 1 : 2);
    rows.sums[index] =
        lodged ? net * (1 - std::min(mover.pull / (length(net) + std::numeric_limits<double>::min()), 1.0)) : Vec2{};
    island_.holds[index].link_acceleration = from_links - rows.sums[index];
}

void BoundLinks::measure_walls() {
    Section& walls = island_.rows.walls();
    walls.for_each_row([&](const RowRef& row) {
        const Link& link = island_.links[row.link()];
        walls.set_wall_gap(row, island_.wall(link).gap(island_.rows.positions[link.b], island_.movers[link.b].radius));
    });
}

void BoundLinks::aim_walls(bool first_round) {
    Section& walls = island_.rows.walls();
    walls.for_each_row([&](const RowRef& row) {
        const Link& link = island_.links[row.link()];
        const WallShape& wall = island_.wall(link);
        const Vec2 center = island_.rows.positions[link.b];
        const double radius = island_.movers[link.b].radius + row[&Batch::floor];
        if (row.is_bound() || (!first_round && row[&Batch::impulse] > 0)) {
            walls.set_wall_gap(row, {wall.room_along(row.normal(), center, radius), row.normal()});
        } else {
            walls.set_wall_gap(row, wall.gap_after(island_.holds[link.b].safe_position, center, radius));
        }
    });
}

Excess BoundLinks::finish(double& budget) {
    if (island_.held_count == 0) return {};
    Rows& rows = island_.rows;
    settings_ = {island_.substep, island_.substep_end - island_.substep_start, island_.rounding(), island_.is_heap()};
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
        if (pulls != island_.tethers[row.link()].taut && (pulls || row[&Batch::target] != 0))
            island_.set_taut(island_.links[row.link()], pulls);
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
    const double settled = pace::settled_error(rows.count);
    double error = 0;
    for (std::size_t round = 0; round < rounds && (round < min_rounds_with_strings || budget > 0); ++round) {
        aim_walls(round == 0);
        const Reports aimed = run([&](Section& section) { return aim_rows(section, rows, settings_, round == 0); });
        if (round > 0 &&
            std::max(aimed.strings.off, aimed.contacts.off) <= std::max(settled, 2 * error * settings_.length))
            break;
        if (round == 0) {
            rows.for_each_region([&, half = settings_.length / 2](std::size_t region) {
                for (const std::uint32_t index : island_.regions[region].active)
                    rows.velocities[index] += std::exchange(rows.sums[index], {}) * half;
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
            if (mover.radius > 0 &&
                (length_squared(shift) > far * mover.radius * mover.radius || !mover.has_room_at(mover.path.position) ||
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
    return {pace::string_excess({strings.new_error, strings.turn, strings.shake}, island_.rows.string_count, substep),
            std::max({std::sqrt(contacts.new_error / max_new_overlap), contacts.turn / max_contact_turn,
                      std::sqrt(contacts.fall / max_fall) * substep, correction_ / max_correction})};
}

}  // namespace tautline::physics
