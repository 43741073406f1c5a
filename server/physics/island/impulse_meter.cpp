#include "server/physics/island/impulse_meter.hpp"

#include <bit>

#include "server/physics/island/twins.hpp"

namespace tautline::physics {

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
    if (speed <=
        Blow::least_speed(links_.touches(link), links_.shape(link).size, holds_.top_pull()) + links_.speed_noise(link))
        return;
    blow_on(index).expect_landing(clock_.now + delay,
                                  speed / (movers_[link.a].inverse_mass + movers_[link.b].inverse_mass));
}

void ImpulseMeter::note_impact(std::uint32_t link, double impulse, std::size_t first_event) {
    if (!movers_.frame().reports_events) return;
    blow_on(link).note_impact(clock_.now, impulse, events_, first_event);
}

ImpulseMeter::LinkBlow& ImpulseMeter::blow_on(std::uint32_t link) {
    if (blow_of_.size() <= link) blow_of_.resize(links_.size());
    std::uint32_t& number = blow_of_[link];
    if (number >= blows_.size() || blows_[number].link != link) {
        number = static_cast<std::uint32_t>(blows_.size());
        blows_.add({{}, link});
    }
    return blows_[number];
}

void ImpulseMeter::note_first_impulses() {
    for (LinkBlow& blow : blows_) {
        const RowRef row = row_of(links_[blow.link], rows_);
        blow.note_first_impulse(clock_, row[&RowBlock::force], row[&RowBlock::impulse]);
    }
}

void ImpulseMeter::report() {
    // Reporting a snap marks its string taut, so it is left out unless that is about to happen anyway.
    std::erase_if(blows_, [&](const LinkBlow& blow) {
        const Link& link = links_[blow.link];
        return !blow.event && !links_.touches(link) && !Strings::is_taut(row_of(link, rows_));
    });
    for (LinkBlow& blow : blows_) {
        const RowRef row = row_of(links_[blow.link], rows_);
        blow.normal = row.normal();
        blow.note_second_impulse(clock_, row[&RowBlock::impulse]);
    }
    share_among_twins<LinkBlow>(links_, blows_);
    for (const LinkBlow& blow : blows_) {
        const Link& link = links_[blow.link];
        if (!blow.complete(events_) && blow.impulse > blow.least) {
            const Bounce landing{movers_.frame().start + std::min(blow.time, clock_.now), blow.impulse, blow.normal,
                                 true};
            links_.visit(link, [&](auto& kind) { kind.report(link, landing, events_); });
        }
    }
}

}  // namespace tautline::physics
