#include "server/physics/island/remedies.hpp"

namespace tautline::physics {
namespace {

constexpr double blown_up = 2;       // Times the kinetic energy that was predicted.
constexpr double inertia_ratio = 8;  // A body is given inertia up to the heaviest one's mass over this.

/// What some bodies could pull a rope with, by their weight and by whirling on it.
struct Burden {
    double weight = 0;    ///< N
    double whirling = 0;  ///< N m

    void add(const Movers& movers, std::uint32_t index) {
        if (index == 0) return;
        const Mover& mover = movers[index];
        weight += movers.traits(mover).mass * mover.pull;
        whirling += movers.traits(mover).mass * length_squared(mover.path.velocity);
    }
};

/// Adds to `inertia` (kg, by mover) what the ropes' steady tensions call for. Far higher ones come and go in a rope
/// that shakes, and mass that was added to its beads then would bring energy with it, and shake them harder. Those are
/// left to `side_damping`, as is the extra tension in a rope that is pulled nearly straight.
void weigh_down_ropes(const Movers& movers, Rows& rows, double substep, std::span<double> inertia) {
    Section& strings = rows.strings();
    spend(15 * strings.count() + (rows.chains_meet ? 5 * movers.size() : 0));
    Burden island;
    for (std::uint32_t index = 1; rows.chains_meet && index < movers.size(); ++index) {
        if (movers[index].strings > 0) island.add(movers, index);
    }
    for (const Chain& chain : rows.chains) {
        const std::uint32_t end = chain.first + chain.count;
        Burden own;
        double span = 0;
        own.add(movers, strings[chain.first].a());
        for (std::uint32_t i = chain.first; i < end; ++i) {
            own.add(movers, strings[i].b());
            span += strings[i][&RowBlock::span];
        }
        const Burden& burden = rows.chains_meet ? island : own;
        const double steady = burden.weight + burden.whirling / span;
        for (std::uint32_t i = chain.first; i < end; ++i) {
            const RowRef row = strings[i];
            const double needed = substep * substep * std::min(row[&RowBlock::force], steady) *
                                  row[&RowBlock::inverse_size] * strings.law().inertia;
            inertia[row.a()] += needed;
            inertia[row.b()] += needed;
        }
    }
}

}  // namespace

void Remedies::add_inertia(double substep) {
    if (holds_.mass_ratio() <= inertia_ratio) return;
    inertia_.resize(movers_.size());
    holds_.for_each_point([&](const Point& point) { inertia_[point.index] = 0; });
    weigh_down_ropes(movers_, rows_, substep, inertia_);
    for (Section& section : rows_.sections()) {
        if (section.law().chained) continue;
        section.for_each_row([&, share = section.law().inertia](const RowRef& row) {
            const Link& link = links_[row.link()];
            const double needed = substep * substep * row[&RowBlock::force] * row[&RowBlock::inverse_size] * share;
            inertia_[link.a] += needed;
            inertia_[link.b] += needed;
        });
    }
    for (const CoupledRow& row : rows_.coupled.rows) {
        for (const Term& term : rows_.coupled.terms_of(row)) inertia_[term.point] += substep * substep * row.stiffening;
    }
    holds_.for_each_active([&](const Point& point) {
        const double own = movers_.traits(point.mover).inverse_mass;
        const double inertia = std::min(inertia_[point.index], holds_.top_mass() / inertia_ratio);
        rows_.inverse_masses[point.index] = point.mover.inverse_mass = inertia * own > 1 ? 1 / inertia : own;
    });
}

bool Remedies::keep_inside_walls(std::uint32_t index) {
    const Vec2 safe = holds_[index].safe_position;
    const Link* wall = links_.walls().crossed(index, safe);
    if (wall == nullptr) return false;
    const Vec2 normal = links_.walls().gap_after(*wall, safe, rows_.positions[index], 0).normal;
    rows_.velocities[index] -= normal * std::min(dot(normal, rows_.velocities[index]), 0.0);
    rows_.positions[index] = movers_[index].path.position = safe;
    return true;
}

bool Remedies::has_blown_up(double substep) const {
    double excess = 0;
    for (const Mover& mover : movers_.without_ground()) {
        if (!mover.held() || mover.is_driven()) continue;
        const double fall = mover.pull * substep;
        excess += (length_squared(rows_.velocities[movers_.index_of(mover)]) -
                   blown_up * (length_squared(mover.path.velocity) + fall * fall)) /
                  mover.inverse_mass;
    }
    return excess > 0;
}

/// N
double Remedies::jamming_force() const {
    constexpr double spare = 2;
    return spare * rows_.total_mass * (holds_.top_pull() + couplings_.drives.acceleration());
}

/// N: the most with which a drive presses on anything.
double Remedies::driving_force() const {
    double force = 0;
    couplings_.drives.for_each_mover([&](std::uint32_t mover) {
        links_.for_each_of(mover, [&](std::uint32_t index) {
            spend(10);
            if (links_.touches(links_[index])) force = std::max(force, row_of(links_[index], rows_)[&RowBlock::force]);
        });
    });
    return force;
}

bool Remedies::is_jammed() const { return !couplings_.drives.empty() && driving_force() > jamming_force(); }

bool Remedies::calm(bool strained) {
    const double force = driving_force();
    const bool jammed = force > jamming_force();
    if (jammed) ease_jam();
    const bool stirs = holds_.is_heap() && rows_.count > 2 * rows_.tie_count();
    if (force == 0 && !strained && !stirs) return false;
    const Frame& frame = movers_.frame();
    const auto unforced = [&](const Mover& mover) {
        return std::max(couplings_.boost() / 2,
                        length(frame.state.motions[mover.body].velocity) + mover.pull * frame.duration);
    };
    double fastest = stirs ? 0 : never;
    if (stirs) {
        for (const Mover& mover : movers_.without_ground()) fastest = std::max(fastest, unforced(mover));
        spend(8 * movers_.size());
    }
    holds_.for_each_active([&](const Point& point) {
        Mover& mover = point.mover;
        const bool is_wedged = jammed || strained || (force > 0 && point.supports.x >= 2);
        const double most = is_wedged ? unforced(mover) : fastest;
        const double speed = length(mover.path.velocity);
        if (speed > most)
            point.velocity = point.hold.known_velocity = mover.path.velocity = mover.path.velocity * (most / speed);
    });
    return jammed;
}

/// Keeps the forces that the next sub-step expects within reason.
void Remedies::ease_jam() {
    double greatest = 0;
    rows_.for_each_row([&](const RowRef& row, const RowLaw&) { greatest = std::max(greatest, row[&RowBlock::force]); });
    const double share = std::min(2 * jamming_force() / greatest, 1.0);
    rows_.for_each_row([&](const RowRef& row, const RowLaw&) {
        row[&RowBlock::force] *= share;
        row.set(&RowBlock::side_force, row[&RowBlock::side_force] * share);
    });
}

void Remedies::stand_still(double substep) {
    holds_.for_each_active([&](const Point& point) {
        Mover& mover = point.mover;
        point.sum = {};
        if (!mover.held() || mover.is_driven()) return;
        point.position = mover.path.position = point.hold.safe_position;
        point.velocity = mover.path.velocity - (mover.path.acceleration + point.hold.link_acceleration) * (substep / 2);
    });
    for (Section& section : rows_.sections()) {
        for (RowBlock& block : section.blocks()) block.impulse = block.side_impulse = {};
    }
    for (CoupledRow& row : rows_.coupled.rows) row.impulse = 0;
}

}  // namespace tautline::physics
