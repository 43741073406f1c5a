#include "server/physics/step/rigging.hpp"

#include <algorithm>
#include <cmath>

#include "server/physics/drive.hpp"
#include "server/physics/ranges.hpp"

namespace tautline::physics {
namespace {

constexpr double spare_sway = 1.5;  // Times the sway that is expected, so that few islands are stepped twice.

double size_sum(Vec2 vector) { return std::abs(vector.x) + std::abs(vector.y); }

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
    wrapping_.clear();
    if (layout.couplings.empty()) return;
    most_work_ = static_cast<std::int64_t>(neighbours.is_rough() ? limits.rough_search_work / layout.couplings.size()
                                                                 : Budget::unlimited);
    for (std::uint32_t coupling = 0; coupling < layout.couplings.size(); ++coupling) {
        gather(coupling, duration);
        const Coupling& own = layout.couplings[coupling];
        if (own.kind == Coupling::Kind::route && state.strings.parts[own.part].wraps) {
            wrapping_.push_back(coupling);
            outline(coupling);
            search_awake(coupling, neighbours.grid, {});
            if (rigs_[coupling].body != Rig::idle) search_dormant(coupling);
        }
        if (rigs_[coupling].body == Rig::idle) continue;
        active_.push_back(coupling);
        disturb_sleepers(coupling);
    }
}

void Rigging::find_missed(std::span<const CouplingOutcome> outcomes, const BoxGrid* later,
                          const std::function<void(std::uint32_t, std::uint32_t)>& missed) {
    for (const std::uint32_t coupling : wrapping_) {
        Rig& rig = rigs_[coupling];
        const bool was_idle = rig.body == Rig::idle;
        const bool strayed = !was_idle && outcomes[coupling].sway > rig.sway;
        if (!strayed && later == nullptr) continue;
        const std::size_t known = rig.bodies.size();
        outline(coupling);
        if (strayed) {
            rig.sway = std::min(spare_sway * outcomes[coupling].sway, ranges::max_coordinate);
            search_awake(coupling, neighbours_->grid, {});
        }
        if (later != nullptr) search_awake(coupling, *later, neighbours_->bodies);
        if (strayed || (was_idle && rig.body != Rig::idle)) search_dormant(coupling);
        if (rig.bodies.size() == known) continue;
        if (was_idle) active_.push_back(coupling);
        disturb_sleepers(coupling);
        for_each_body(layout_->couplings[coupling], rig, [&](std::uint32_t body) {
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
    box_ = {last.center, last.center};
    capsules_.clear();
    const auto lead_to = [&](const Circle& next) {
        capsules_.push_back({last.center, next.center - last.center, std::max(last.radius, next.radius)});
        box_ = merged(box_, widened({next.center, next.center}, next.radius));
        last = next;
    };
    for (const Wrap& wrap : string.over) lead_to(state_->circle_of(wrap.body));
    lead_to({state_->motions[own.b].position + string.offset_b, 0});
    spend(20 * capsules_.size());
}

/// Returns places in the grid. In a rough frame, a string that has too much near it catches on nothing new.
std::span<const std::uint32_t> Rigging::query(const BoxGrid& grid, const Rig& rig) {
    found_.clear();
    const std::int64_t work = grid.query(Reach::of(box_, rig.sway), found_, most_work_) +
                              static_cast<std::int64_t>(6 * found_.size() * (capsules_.size() + found_.size() / 16));
    if (work >= most_work_) return {};
    spend(static_cast<std::uint64_t>(work));
    return found_.items();
}

/// `body_of_item` is empty if the grid's items are bodies.
void Rigging::search_awake(std::uint32_t coupling, const BoxGrid& grid, std::span<const std::uint32_t> body_of_item) {
    for (const std::uint32_t place : query(grid, rigs_[coupling])) {
        const std::uint32_t item = grid.items()[place];
        // An impact may turn it any way.
        offer(coupling, body_of_item.empty() ? item : body_of_item[item], grid.reach(place), 2);
    }
}

void Rigging::search_dormant(std::uint32_t coupling) {
    for (const std::uint32_t place : query(layout_->dormant, rigs_[coupling])) {
        const std::uint32_t thing = layout_->dormant.items()[place];
        if ((thing & wall_bit) == 0) offer(coupling, thing, layout_->dormant.reach(place), 1);
    }
}

/// Takes the disc if it comes near the route, with its room made `spare` times as large.
void Rigging::offer(std::uint32_t coupling, std::uint32_t body, const Reach& reach, double spare) {
    const Coupling& own = layout_->couplings[coupling];
    Rig& rig = rigs_[coupling];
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
    if (!std::ranges::any_of(capsules_, is_near)) return;
    if (++catches_ > limits_->catches) {
        if (neighbours_->is_rough()) return;
        throw OverBudget();
    }
    rig.bodies.push_back(body);
    if (rig.body == Rig::idle && layout_->is_awake(*state_, body)) rig.body = body;
}

}  // namespace tautline::physics
