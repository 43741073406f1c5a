#include "server/physics/island/substep_solver.hpp"

#include <cassert>
#include <limits>
#include <utility>

namespace tautline::physics {
namespace {

// Shares of a link's size.
constexpr double deep = 1;
constexpr double torn = 0.1;
constexpr double strained = 1e-3;

constexpr double near_enough = 1000;  // Times the error at which the solver stops.
constexpr std::size_t max_rounds = 6;
constexpr std::size_t min_rounds_with_strings = 3;
constexpr std::size_t rows_per_stage = 10'000;  // Rounds times rows, so a large heap gets one.

/// Sets the acceleration that a held mover's links are expected to give it.
///
/// The forces on a lodged body are large and all but cancel. What is left over is mostly error, and a path that
/// followed it would meet impacts that never happen, whose impulses the solver could not take back. So that
/// part is withheld, and waits in `Rows::sums` for the first solve.
inline void expect(const Point& point, bool in_heap) {
    const Mover& mover = point.mover;
    const Vec2 from_links = point.sum * mover.inverse_mass;
    Vec2 withheld;
    if (mover.strings == 0) {
        const Vec2 net = point.weight + from_links;
        const bool lodged = !mover.is_driven() && point.supports.x >= (in_heap ? 1 : 2);
        // Without a branch on which is the greater, since that is a coin toss.
        const double size = std::max<double>(length(net), mover.pull) + std::numeric_limits<double>::min();
        if (lodged) withheld = net * (1 - mover.pull / size);
    }
    point.sum = withheld;
    point.hold.link_acceleration = from_links - withheld;
}

}  // namespace

template <class Kernel>
SubstepSolver::Reports SubstepSolver::run(Kernel kernel) {
    return rows_.sum_over_sections([&](Section& section) {
        return section.law().chained ? Reports{.strings = kernel(section)} : Reports{.contacts = kernel(section)};
    });
}

void SubstepSolver::begin(bool at_cap, bool braked) {
    braked_ = braked;
    reports_ = {};
    escaped_.clear();
    correction_ = 0;
    if (holds_.held_count() == 0) return;
    settings_ = {clock_.substep, 0, holds_.rounding(), holds_.is_heap()};
    if (at_cap || settings_.heap) remedies_.add_inertia(clock_.substep);
    // Loading or the last sub-step left the solver's points as this one needs them, unless a drive has moved one since.
    if (clock_.now == 0 && !couplings_.empty())
        holds_.for_each_active([this](const Point& point) { holds_.present(point); });
    couplings_.for_each([&](auto& kind) { kind.begin(settings_); });
    reports_ = run([&](Section& section) {
        links_.walls().measure(section, rows_);
        return sort_rows(section, rows_, settings_);
    });

    const std::uint32_t known = links_.size();
    holds_.for_each_active(
        [this, in_heap = settings_.heap](const Point& point) {
            point.hold.safe_position = point.mover.path.position;
            if (!point.mover.held()) {
                point.sum = {};
                return false;
            }
            expect(point, in_heap);
            return !point.mover.has_room_for(holds_.steer(point.index, point.mover));
        },
        [&](const Point& point) { search_.make_room(point.index, holds_.steer(point.index, point.mover)); });
    for (std::uint32_t index = known; index < links_.size(); ++index) {
        rows_.sections()[links_[index].section].due.push_back(index);
    }
}

SubstepSolver::Result SubstepSolver::finish(bool struck_midway, double& budget) {
    if (holds_.held_count() == 0) return {};
    settings_ = {clock_.substep, clock_.substep_end - clock_.substep_start, holds_.rounding(), holds_.is_heap()};
    holds_.for_each_active([this](const Point& point) { holds_.present(point); });
    couplings_.for_each([&](auto& kind) { kind.arrive(settings_); });
    assert(clock_.now == clock_.substep_end && "the impacts of a sub-step come before its solves");
    // Bodies deep in each other, or jammed, make demands that conflict, which a direct solve would meet with huge
    // opposed forces.
    double nothing = 0;
    double& spendable = reports_.contacts.depth > deep || remedies_.is_jammed() ? nothing : budget;
    const double position_error = hold_positions(spendable);
    impulses_.note_first_impulses();
    couplings_.routes.note_first_impulses();
    cloth_.restart();
    const double velocity_error = hold_velocities(spendable);
    cloth_.remove_brakes();

    const bool shocked = struck_midway || reports_.strings.newly_loaded || reports_.contacts.newly_loaded;
    Reading reading = shocked ? Reading::shocked : Reading::steady;
    if (std::max(position_error, velocity_error) > near_enough * Solver::converged) reading = Reading::unconverged;
    reports_ += run([&](Section& section) { return read_forces(section, rows_, settings_, reading); });
    couplings_.for_each([&](auto& kind) { kind.read_forces(settings_, reading, reports_.strings); });
    if (couplings_.is_running() && remedies_.calm(reports_.strings.depth > strained))
        return {.excess = {1, 1}, .past_slop = true, .anchored = true};  // No pace would clear a jam.
    const RowReport& strings = reports_.strings;
    const RowReport& contacts = reports_.contacts;
    return {
        {pace::string_excess({strings.new_error, strings.turn, strings.shake}, rows_.tie_count(), clock_.substep),
         std::max(pace::contact_excess({contacts.new_error, contacts.turn, contacts.fall, correction_}, clock_.substep),
                  pace::arc_excess(links_.walls().fastest_turn(rows_) * clock_.substep, holds_.held_count()))},
        strings.past_slop || contacts.past_slop,
        strings.anchored || contacts.anchored};
}

/// Rounds of: aim the rows at the present positions, solve, move.
double SubstepSolver::hold_positions(double& budget) {
    const std::size_t rounds =
        std::clamp(rows_per_stage / (rows_.count + 1), rows_.tie_count() > 0 ? min_rounds_with_strings : 1, max_rounds);
    const double settled = pace::settled_error(rows_.count);
    double error = 0;
    for (std::size_t round = 0; round < rounds && (round < min_rounds_with_strings || budget > 0); ++round) {
        Reports aimed = run([&](Section& section) {
            links_.walls().measure_for_aim(section, rows_, holds_.all(), round == 0);
            return aim_rows(section, rows_, settings_, round == 0);
        });
        couplings_.for_each([&](auto& kind) { kind.aim(settings_, round == 0, aimed.strings); });
        const bool has_new_brakes = braked_ && cloth_.add_brakes(settings_.length / 2);
        if (round > 0 && !has_new_brakes &&
            std::max(aimed.strings.off, aimed.contacts.off) <= std::max(settled, 2 * error * settings_.length))
            break;
        if (round == 0) {
            holds_.for_each_point([half = settings_.length / 2](const Point& point) {
                point.velocity += std::exchange(point.sum, {}) * half;
            });
        }
        couplings_.for_each([](auto& kind) { kind.redirect(); });
        error = solver_.solve(rows_, settings_.length, budget);
        holds_.hold_pushed();
        move();
    }
    return error;
}

void SubstepSolver::move() {
    const auto shift_of = [length = settings_.length](const Point& point) {
        return (point.velocity - point.hold.known_velocity) * length;
    };
    // Short of this, no pace would be chosen otherwise.
    constexpr double far = pace::max_correction * pace::max_correction / 4;
    const Walls& walls = links_.walls();
    holds_.for_each_active(
        [shift_of, &walls](const Point& point) {
            Mover& mover = point.mover;
            const Vec2 shift = shift_of(point);
            const Vec2 position = mover.path.position + shift;
            point.position = mover.path.position = position;
            if (mover.radius > 0 &&
                (length_squared(shift) > far * mover.radius * mover.radius || !mover.has_room_at(position) ||
                 walls.crossed(point.index, point.hold.safe_position) != nullptr)) {
                return true;
            }
            point.hold.known_velocity = point.velocity;
            return false;
        },
        [&](const Point& point) {
            correction_ = std::max(correction_, length(shift_of(point)) / point.mover.radius);
            point.hold.known_velocity = point.velocity;
            search_.make_room_after_move(point.index, point.hold.safe_position);
            if (walls.crossed(point.index, point.hold.safe_position) != nullptr) escaped_.push_back(point.index);
        });
}

double SubstepSolver::hold_velocities(double& budget) {
    for (const std::uint32_t index : escaped_) {
        if (!remedies_.keep_inside_walls(index)) continue;
        reports_.contacts += {.past_slop = true, .anchored = true};
        correction_ = std::max(correction_, 2 * pace::max_correction);
    }
    const auto turn = [&] {
        Reports reports = run([&](Section& section) {
            links_.walls().measure_for_turn(section, rows_, settings_.length);
            return turn_rows(section, rows_);
        });
        couplings_.for_each([&](auto& kind) { kind.turn(settings_, reports.strings); });
        return reports;
    };
    const Reports turned = turn();
    reports_ += turned;
    if (turned.strings.new_error > torn ||
        (correction_ > pace::max_correction && remedies_.has_blown_up(clock_.substep))) {
        remedies_.stand_still(settings_.length);
        turn();
    }
    holds_.for_each_active([half = settings_.length / 2](const Point& point) {
        const Vec2 unheld = point.velocity + (point.mover.path.acceleration - point.hold.link_acceleration) * half;
        point.hold.known_velocity = unheld;
        point.velocity = unheld + std::exchange(point.sum, {}) * point.mover.inverse_mass;
    });
    const double error = solver_.solve(rows_, settings_.length, budget);
    holds_.for_each_active([](const Point& point) {
        if (point.mover.held() || point.velocity != point.hold.known_velocity)
            point.mover.path.velocity = point.velocity;
        point.supports.x = 0;
    });
    // From here on, whoever joins is presented as at the start of the next sub-step.
    clock_.substep_start = clock_.now;
    holds_.hold_pushed();
    return error;
}

}  // namespace tautline::physics
