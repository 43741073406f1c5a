#include "server/physics/island/impulse_meter.hpp"

#include <bit>
#include <cmath>
#include <variant>

#include "server/physics/island/twins.hpp"

namespace tautline::physics {
namespace {

// The least fall that ends in a blow, as a share of the link's size. Bodies that lie on each other part by less.
constexpr double least_drop = 1e-5;
constexpr double least_slack = 1e-6;

constexpr double sliver = 0.02;    // Of a sub-step: too short a time to tell a force from a blow in.
constexpr double wavering = 0.01;  // Of a link's impulses: so much of a blow may be only a force that is changing.

/// Null if events of its kind have none.
double* impulse_of(Event& event) {
    return std::visit(
        [](auto& what) -> double* {
            if constexpr (requires { what.impulse; }) return &what.impulse;
            return nullptr;
        },
        event.what);
}

}  // namespace

void ImpulseMeter::begin() {
    blows_.clear();
    if (!movers_.frame().reports_events) return;
    // Before the forces are known, a link to a body that will turn out to be held up is not bound.
    const unsigned unbound_too = clock_.substep_number == 1 && !holds_.is_heap() ? ~0U : 0;
    for (const Section& section : rows_.sections()) {
        if (section.law().touches && holds_.is_heap()) continue;
        for (const RowBlock& block : section.blocks()) {
            for (unsigned bits = (block.bound | unbound_too) & ((1U << block.count) - 1); bits != 0; bits &= bits - 1) {
                const auto lane = static_cast<std::size_t>(std::countr_zero(bits));
                if (block.force[lane] == 0) look_for_landing(block.link[lane]);
            }
        }
    }
}

void ImpulseMeter::look_for_landing(std::uint32_t index) {
    const Budget::Scope uncounted(nullptr);
    const Link& link = links_[index];
    const double pull = std::max(movers_[link.a].pull, movers_[link.b].pull);
    Parabola line = links_.line_of(link, clock_.now);
    // Ends that are expected to fall together meet only if one of them is held up.
    const bool together = line.acceleration == Vec2{} && line.velocity == Vec2{};
    if (together) line.acceleration = links_.gap_of(link, line.position).normal * -pull;
    if (!together && !row_of(link, rows_).is_bound()) return;
    const double horizon = 2 * (clock_.substep_end - clock_.now);  // The solver also stops one that is all but closed.
    const double delay = links_.time_to_close(link, line, horizon);
    if (!(delay <= horizon)) return;
    const double speed = -dot(links_.gap_of(link, line.position_at(delay)).normal, line.velocity_at(delay));
    const double fall = (links_.touches(link) ? least_drop : least_slack) * links_.shape(link).size;
    if (speed <= std::sqrt(2 * holds_.top_pull() * fall) + links_.speed_noise(link)) return;
    Blow& blow = blow_on(index);
    blow.time = clock_.now + delay;
    blow.least = wavering * speed / (movers_[link.a].inverse_mass + movers_[link.b].inverse_mass);
}

void ImpulseMeter::note_impact(std::uint32_t link, double impulse, std::size_t first_event) {
    if (!movers_.frame().reports_events) return;
    Blow& blow = blow_on(link);
    blow.time = clock_.now;
    if (first_event < events_.size() && impulse_of(events_[first_event]) != nullptr) {
        blow.event = first_event;
    } else {
        blow.impulse += impulse;
    }
}

ImpulseMeter::Blow& ImpulseMeter::blow_on(std::uint32_t link) {
    if (blow_of_.size() <= link) blow_of_.resize(links_.size());
    std::uint32_t& number = blow_of_[link];
    if (number >= blows_.size() || blows_[number].link != link) {
        number = static_cast<std::uint32_t>(blows_.size());
        blows_.add({.link = link});
    }
    return blows_[number];
}

void ImpulseMeter::note_first_impulses() {
    substep_ = clock_.substep_end - clock_.substep_start;
    for (Blow& blow : blows_) {
        const RowRef row = row_of(links_[blow.link], rows_);
        blow.carried = row[&RowBlock::force] * substep_ / 2;
        blow.first_impulse = row[&RowBlock::impulse];
    }
}

/// N s: B.
double ImpulseMeter::passed_on(const Blow& blow, double second_impulse) const {
    const double first = blow.first_impulse - blow.carried;
    const double both = first + second_impulse - blow.carried;
    const double left = clock_.substep_end - blow.time;
    const double impulse = left > sliver * clock_.substep ? std::min(2 * first * substep_ / left - both, both) : both;
    return impulse > wavering * (blow.first_impulse + second_impulse) ? impulse : 0;
}

void ImpulseMeter::report() {
    // Reporting a snap marks its string taut, so it is left out unless that is about to happen anyway.
    std::erase_if(blows_, [&](const Blow& blow) {
        const Link& link = links_[blow.link];
        return !blow.event && !links_.touches(link) && !Strings::is_taut(row_of(link, rows_));
    });
    for (Blow& blow : blows_) {
        const RowRef row = row_of(links_[blow.link], rows_);
        blow.normal = row.normal();
        blow.impulse += passed_on(blow, row[&RowBlock::impulse]);
    }
    share_among_twins<Blow>(links_, blows_);
    for (const Blow& blow : blows_) {
        const Link& link = links_[blow.link];
        if (blow.event) {
            *impulse_of(events_[*blow.event]) += blow.impulse;
        } else if (blow.impulse > blow.least) {
            const Bounce landing{movers_.frame().start + std::min(blow.time, clock_.now), blow.impulse, blow.normal,
                                 true};
            links_.visit(link, [&](auto& kind) { kind.report(link, landing, events_); });
        }
    }
}

}  // namespace tautline::physics
