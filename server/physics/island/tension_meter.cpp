#include "server/physics/island/tension_meter.hpp"

#include <algorithm>
#include <cmath>

#include "server/physics/island/stillness.hpp"

namespace tautline::physics {
namespace {

constexpr double moment = 1.0 / 120;  // s: T.
constexpr double instant = 1e-30;     // s: a step so short that no string needs its `side_damping`.

constexpr double probe = 1e-5;  // Of a link's size: the move over which a normal's turn is measured.

constexpr double not_easing = 1e-3;  // Of its size a second squared.

constexpr int max_solves = 4;
constexpr double solver_budget = 2e6;  // See Solver.

// Shares of the greatest tension, by which a new split may leave a body out of balance.
constexpr double balanced = 1e-10;
constexpr double nearly_balanced = 1e-5;
constexpr int max_sharings = 5;
constexpr int max_revisions = 10;

}  // namespace

bool TensionMeter::may_be_redundant() {
    Section& strings = rows_.strings();
    return rows_.chains_meet || std::ranges::any_of(rows_.chains, [&](const Chain& chain) {
               return strings[chain.first].a() == 0 && strings[chain.first + chain.count - 1].b() == 0;
           });
}

void TensionMeter::measure() {
    spend(60 * std::size_t{links_.size()});
    for (const Link& link : links_.all()) {
        if (!link.has_row() || !is_closed(link)) continue;
        holds_.hold(link.a);
        holds_.hold(link.b);
    }
    start_points();
    start_rows();
    couplings_.for_each([](auto& kind) { kind.start_measuring(moment); });
    double budget = solver_budget;
    for (int solves = 1; solver_.solve(rows_, instant, budget) > Solver::converged && solves < max_solves;) ++solves;
    rows_.brakes.clear();
    couplings_.for_each([](auto& kind) { kind.finish_measuring(); });
    rows_.strings().for_each_row([](const RowRef& row) { row[&RowBlock::force] = row[&RowBlock::impulse]; });
    if (may_be_redundant()) share_evenly();
}

bool TensionMeter::is_closed(const Link& link) {
    const Parabola line = links_.settled_line_of(link);
    const Gap gap = links_.gap_of(link, line.position);
    const double size = links_.shape(link).size;
    const double force = row_of(link, rows_)[&RowBlock::force];
    const double stopped_by_load = force * (movers_[link.a].inverse_mass + movers_[link.b].inverse_mass) * moment;
    return rest::stays_closed(gap.distance - holds_.rounding(), dot(gap.normal, line.velocity), length(line.velocity),
                              size, stopped_by_load);
}

double TensionMeter::target_of(const Link& link, Vec2 normal) const {
    const Parabola line = links_.settled_line_of(link);
    const double opening = dot(normal, line.velocity) / moment;
    const double slip = cross(normal, line.velocity);
    const double step = probe * links_.shape(link).size + 1e4 * holds_.rounding();
    const Gap ahead = links_.gap_of(link, line.position + perpendicular(normal) * std::copysign(step, slip));
    if (!(ahead.distance < out_of_reach)) return opening;
    return opening - cross(normal, ahead.normal) * slip * std::abs(slip) / step;
}

void TensionMeter::start_points() {
    holds_.for_each_in_turn([&](std::uint32_t index, const Mover& mover) {
        const Traits& traits = movers_.traits(mover);
        const Body& body = movers_.frame().state.bodies.parts[mover.body];
        rows_.inverse_masses[index] = traits.inverse_mass;
        rows_.positions[index] = mover.path.position;
        rows_.velocities[index] =
            traits.acceleration + mover.path.velocity * (1 / moment - (traits.resisted ? body.drag : 0));
        if (body.deceleration > 0 && !mover.is_driven())
            rows_.brakes.push_back({index, 1 / stillness::size_of(mover.radius), body.deceleration, {}});
    });
}

/// The rows start from the forces that they had, which settles what friction leaves open as the motion did.
void TensionMeter::start_rows() {
    spend(100 * rows_.count);
    rows_.for_each_row([&](const RowRef& row, const RowLaw&) {
        const Link& link = links_[row.link()];
        const Vec2 normal = links_.gap_of(link, links_.settled_line_of(link).position).normal;
        const bool acts = is_closed(link);
        row.set_normal(normal);
        row.block.near |= static_cast<unsigned>(acts) << row.lane;
        row[&RowBlock::target] = acts ? target_of(link, normal) : -out_of_reach;
        row[&RowBlock::impulse] = acts ? row[&RowBlock::force] : 0;
        row[&RowBlock::side_impulse] = acts && row[&RowBlock::friction] > 0 ? row[&RowBlock::side_force] : 0;
        const Vec2 force = normal * row[&RowBlock::impulse] + perpendicular(normal) * row[&RowBlock::side_impulse];
        rows_.velocities[link.a] -= force * rows_.inverse_masses[link.a];
        rows_.velocities[link.b] += force * rows_.inverse_masses[link.b];
    });
}

/// Sweeps give a load to whichever string comes first. Of all the tensions that pull the bodies in the same way, a
/// direct solve that starts from none finds those with the least sum of squares, in which like strings carry alike.
void TensionMeter::share_evenly() {
    if (!sharing_) sharing_ = std::make_unique<Sharing>();
    Problem& taut = sharing_->taut;
    taut.particles.assign(1, {});
    taut.rows.clear();
    sharing_->particles.assign(movers_.size(), 0);
    const auto particle_for = [&](std::uint32_t point, Vec2 force) {
        std::uint32_t& particle = sharing_->particles[point];
        if (rows_.inverse_masses[point] > 0 && particle == 0) {
            particle = static_cast<std::uint32_t>(taut.particles.size());
            taut.particles.push_back({{}, rows_.inverse_masses[point]});
        }
        taut.particles[particle].velocity -= force * rows_.inverse_masses[point];
        return particle;
    };
    double greatest = 0;
    rows_.strings().for_each_row([&](const RowRef& row) {
        const double target = row[&RowBlock::target];
        const double tension = row[&RowBlock::force];
        const double easing = dot(row.normal(), rows_.velocities[row.b()] - rows_.velocities[row.a()]) - target;
        if (tension == 0 && easing > not_easing / row[&RowBlock::inverse_size] + rest::not_opening * std::abs(target))
            return;
        greatest = std::max(greatest, tension);
        taut.rows.push_back({.a = particle_for(row.a(), row.normal() * -tension),
                             .b = particle_for(row.b(), row.normal() * tension),
                             .normal = row.normal(),
                             .mass = 1 / (rows_.inverse_masses[row.a()] + rows_.inverse_masses[row.b()]),
                             .weight = row[&RowBlock::inverse_size],
                             .source = row.link()});
    });
    if (greatest == 0 || taut.particles.size() > DirectSolver::max_particles ||
        sharing_->direct.prepare(taut) > BlockCholesky::max_work)
        return;
    double imbalance = never;
    for (int sharings = 0; sharings < max_sharings && imbalance > balanced * greatest; ++sharings) {
        sharing_->direct.improve(taut, max_revisions,
                                 sharings == 0 ? DirectSolver::Start::all_push : DirectSolver::Start::warm);
        imbalance = 0;
        for (const Particle& particle : std::span(taut.particles).subspan(1))
            imbalance = std::max(imbalance, length(particle.velocity) / particle.inverse_mass);
    }
    if (!(imbalance <= nearly_balanced * greatest)) return;
    for (const Row& row : taut.rows) rows_.strings()[row.source][&RowBlock::force] = row.impulse;
}

}  // namespace tautline::physics
