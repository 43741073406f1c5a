#include "server/physics/step/rigging.hpp"

#include <algorithm>
#include <cmath>

#include "server/physics/drive.hpp"
#include "server/physics/geometry/size_sum.hpp"
#include "server/physics/ranges.hpp"

namespace tautline::physics {
namespace {

constexpr double spare_sway = 1.5;  // Times the sway that is expected, so that few islands are stepped twice.

}  // namespace

void Rigging::find(const State& state, const Layout& layout, const Limits& limits, double duration,
                   Neighbours& neighbours) {
    state_ = &state;
    layout_ = &layout;
    limits_ = &limits;
    neighbours_ = &neighbours;
    catches_ = 0;
    rigs_.resize(layout.couplings.size());
    active_.clear();
    outlines_.clear();
    capsules_.clear();
    for (std::uint32_t coupling = 0; coupling < layout.couplings.size(); ++coupling) {
        gather(coupling, duration);
        const Coupling& own = layout.couplings[coupling];
        if (own.kind == Coupling::Kind::route && state.strings.parts[own.part].wraps) outline(coupling);
    }
    if (has_wrapping()) {
        file_outlines();
        search(neighbours.grid, Discs::awake);
        search(layout.dormant, Discs::dormant);
    }
    for (std::uint32_t coupling = 0; coupling < layout.couplings.size(); ++coupling) {
        if (rigs_[coupling].body == Rig::idle) continue;
        active_.push_back(coupling);
        disturb_sleepers(coupling);
    }
}

void Rigging::find_missed(std::span<const CouplingOutcome> outcomes, const BoxGrid* later,
                          const std::function<void(std::uint32_t, std::uint32_t)>& missed) {
    bool has_strayed = false;
    for (Outline& outline : outlines_) {
        Rig& rig = rigs_[outline.coupling];
        outline.known = rig.bodies.size();
        outline.was_idle = rig.body == Rig::idle;
        if (outline.was_idle || !(outcomes[outline.coupling].sway > rig.sway)) continue;
        rig.sway = std::min(spare_sway * outcomes[outline.coupling].sway, ranges::max_coordinate);
        has_strayed = true;
    }
    if (!has_strayed && later == nullptr) return;
    const std::size_t known = catches_;
    if (has_strayed) {
        file_outlines();
        search(neighbours_->grid, Discs::awake);
    }
    if (later != nullptr) search(*later, Discs::later);
    if (has_strayed || catches_ > known) search(layout_->dormant, Discs::dormant);
    for (const Outline& outline : outlines_) {
        const Rig& rig = rigs_[outline.coupling];
        if (rig.bodies.size() == outline.known) continue;
        if (outline.was_idle) active_.push_back(outline.coupling);
        disturb_sleepers(outline.coupling);
        for_each_body(layout_->couplings[outline.coupling], rig, [&](std::uint32_t body) {
            if (layout_->is_awake(*state_, body)) missed(rig.body, body);
        });
    }
}

/// For a rig that is active.
void Rigging::disturb_sleepers(std::uint32_t coupling) {
    for_each_body(layout_->couplings[coupling], rigs_[coupling], [&](std::uint32_t body) {
        if (state_->naps[body] != 0) neighbours_->note_disturbed(state_->naps[body]);
    });
}

/// Starts a rig from the bodies that its coupling already has.
void Rigging::gather(std::uint32_t coupling, double duration) {
    const Coupling& own = layout_->couplings[coupling];
    Rig& rig = rigs_[coupling];
    rig.body = Rig::idle;
    rig.bodies.clear();
    rig.sway = 0;
    const auto note = [&](std::uint32_t body) {
        if (!layout_->is_awake(*state_, body)) return;
        rig.body = body;
        const Traits& traits = layout_->traits[body];
        const double speed = traits.driven ? top_speed(state_->bodies.parts[body].drive.value())
                                           : size_sum(state_->motions[body].velocity) + traits.pull * duration;
        rig.sway = std::max(rig.sway, spare_sway * speed * duration);
    };
    note(own.a);
    note(own.b);
    if (own.kind != Coupling::Kind::route) return;
    const std::vector<Wrap>& over = state_->strings.parts[own.part].over;
    spend(20 + over.size() * (10 + over.size() / 4));
    for (const Wrap& wrap : over) {
        const std::uint32_t body = state_->bodies.find(wrap.body).value();
        if (std::ranges::find(rig.bodies, body) != rig.bodies.end()) continue;
        rig.bodies.push_back(body);
        note(body);
    }
}

void Rigging::outline(std::uint32_t coupling) {
    const Coupling& own = layout_->couplings[coupling];
    const String& string = state_->strings.parts[own.part];
    Circle last{state_->motions[own.a].position + string.offset_a, 0};
    Outline outline{coupling, capsules_.size(), string.over.size() + 1, {last.center, last.center}};
    const auto lead_to = [&](const Circle& next) {
        capsules_.add({last.center, next.center - last.center, std::max(last.radius, next.radius)});
        outline.box = merged(outline.box, widened({next.center, next.center}, next.radius));
        last = next;
    };
    for (const Wrap& wrap : string.over) lead_to(state_->circle_of(wrap.body));
    lead_to({state_->motions[own.b].position + string.offset_b, 0});
    spend(20 * outline.capsules);
    outlines_.add(outline);
}

void Rigging::file_outlines() {
    entries_.clear();
    for (const Outline& outline : outlines_)
        entries_.add(
            {Reach::of(outline.box, rigs_[outline.coupling].sway), static_cast<std::uint32_t>(entries_.size())});
    spend(60 * entries_.size());
    if (!grid_) grid_.emplace();
    grid_->build(entries_);
}

/// In a rough frame the search ends once it has done its share of the work, and the strings catch on nothing more.
void Rigging::search(const BoxGrid& grid, Discs discs) {
    std::uint64_t work = 0;
    const auto take = [&](const PairList& batch) {
        batch.for_each([&](std::uint32_t own_place, std::uint32_t place) {
            const Outline& outline = outlines_[grid_->items()[own_place]];
            const Rig& rig = rigs_[outline.coupling];
            const std::uint32_t item = grid.items()[place];
            const std::size_t cost = 20 + 6 * outline.capsules + rig.bodies.size() / 2;
            work += cost;
            if (work > limits_->rough_search_work && neighbours_->is_rough()) return;
            spend(cost);
            if (discs != Discs::dormant) {
                // An impact may turn it any way.
                offer(outline, discs == Discs::later ? neighbours_->bodies[item] : item, grid.reach(place), 2);
            } else if ((item & wall_bit) == 0 && rig.body != Rig::idle) {
                offer(outline, item, grid.reach(place), 1);
            }
        });
        return work <= limits_->rough_search_work || !neighbours_->is_rough();
    };
    grid_->find_pairs_with(grid, pairs_, std::cref(take));
}

/// Takes the disc if it comes near the route, with its room made `spare` times as large.
void Rigging::offer(const Outline& outline, std::uint32_t body, const Reach& reach, double spare) {
    const Coupling& own = layout_->couplings[outline.coupling];
    Rig& rig = rigs_[outline.coupling];
    if (body == own.a || body == own.b || std::ranges::find(rig.bodies, body) != rig.bodies.end()) return;
    const Box room = reach.room.exact();
    const Vec2 center = (room.min + room.max) / 2;
    const double margin = reach.radius + rig.sway + spare * length(room.max - center);
    const auto is_near = [&](const Capsule& capsule) {
        const Vec2 away = center - capsule.from;
        const double along = dot(away, capsule.line);
        const double share = along <= 0 ? 0 : std::min(along / length_squared(capsule.line), 1.0);
        return length_squared(away - capsule.line * share) <= (margin + capsule.radius) * (margin + capsule.radius);
    };
    if (!std::ranges::any_of(std::span(capsules_).subspan(outline.first_capsule, outline.capsules), is_near)) return;
    if (++catches_ > limits_->catches) {
        if (neighbours_->is_rough()) return;
        throw OverBudget();
    }
    rig.bodies.push_back(body);
    if (rig.body == Rig::idle && layout_->is_awake(*state_, body)) rig.body = body;
}

}  // namespace tautline::physics
