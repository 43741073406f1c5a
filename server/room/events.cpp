#include "server/room/events.hpp"

#include <algorithm>
#include <array>

#include "common/protocol/subscription.hpp"
#include "common/protocol/wire.hpp"
#include "server/scene/event_facts.hpp"

namespace tautline::room {
namespace {

/// In the order of physics::Event's alternatives.
constexpr std::array<v1::Event::Kind, std::variant_size_v<decltype(physics::Event::what)>> event_kinds{
    v1::Event::IMPACT,  v1::Event::TAUT, v1::Event::SLACK,  v1::Event::ENTERED, v1::Event::LEFT,
    v1::Event::REMOVED, v1::Event::REST, v1::Event::CAUGHT, v1::Event::RELEASED};

void write(const scene::NamedPart& part, v1::NamedPart* out) {
    out->set_kind(part.kind == "body"     ? v1::NamedPart::BODY
                  : part.kind == "string" ? v1::NamedPart::STRING
                  : part.kind == "wall"   ? v1::NamedPart::WALL
                                          : v1::NamedPart::ZONE);
    out->set_id(part.id);
    out->set_name(std::string(part.name));
}

/// Takes as many as there is still room for.
template <class Id>
void read_tensions(const physics::World& world, std::size_t& room, auto* ids, auto* tensions) {
    const std::span<const Id> all = world.ids<Id>();
    for (const Id id : all.first(std::min(all.size(), room))) {
        ids->Add(number(id));
        tensions->Add(world.tension(id));
        --room;
    }
}

}  // namespace

bool wants(const v1::Subscription& subscription, const v1::Event& event) {
    switch (event.kind()) {
        case v1::Event::IMPACT:
            return subscription.impacts() && !(event.impulse() < subscription.min_impulse());
        case v1::Event::TAUT:
        case v1::Event::SLACK:
            return subscription.strings();
        case v1::Event::CAUGHT:
        case v1::Event::RELEASED:
            return subscription.wraps();
        case v1::Event::ENTERED:
        case v1::Event::LEFT:
            return subscription.zones();
        case v1::Event::REMOVED:
            return subscription.removals();
        case v1::Event::REST:
            return subscription.rest();
        case v1::Event::MESSAGE:
            return subscription.messages();
        case v1::Event::JOINED:
        case v1::Event::DEPARTED:
            return subscription.presence();
        default:
            return wants_events(subscription);
    }
}

void widen(v1::Subscription& all, const v1::Subscription& one) {
    double threshold = all.min_impulse();
    if (one.impacts()) {
        const double wanted = one.min_impulse() > 0 ? one.min_impulse() : 0;  // NaN too.
        threshold = all.impacts() ? std::min(threshold, wanted) : wanted;
    }
    const int bodies =
        std::min(all.bodies_size() + std::min(one.bodies_size(), max_read_bodies_per_subscription), max_read_bodies);
    all.MergeFrom(one);  // Takes the flags that are set.
    auto& ids = *all.mutable_bodies();
    ids.Truncate(bodies);
    std::sort(ids.begin(), ids.end());
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    all.set_min_impulse(threshold);
}

void collect_events(const scene::Scene& scene, std::uint64_t epoch, const v1::Subscription& interest,
                    std::vector<v1::Event>& events) {
    for (const physics::Event& happened : scene.world.events()) {
        v1::Event event;
        event.set_kind(event_kinds[happened.what.index()]);
        if (const auto* impact = std::get_if<physics::Impact>(&happened.what)) event.set_impulse(impact->impulse);
        if (!wants(interest, event)) continue;
        if (events.size() + 1 >= max_kept_events) {
            if (events.size() < max_kept_events) events.emplace_back().set_kind(v1::Event::GAP);
            return;
        }
        const scene::EventFacts facts = scene::facts_of(happened, scene);
        event.set_epoch(epoch);
        event.set_tick(scene.world.tick());
        event.set_time(happened.time);
        event.set_impulse(facts.impulse.value_or(0));
        if (facts.subject) write(*facts.subject, event.mutable_subject());
        if (facts.other) write(*facts.other, event.mutable_other());
        if (facts.point) to_wire(*facts.point, event.mutable_point());
        if (facts.normal) to_wire(*facts.normal, event.mutable_normal());
        events.push_back(std::move(event));
    }
}

std::shared_ptr<const std::string> attachment_of(const std::vector<v1::Event>& events, const v1::Subscription& wanted) {
    v1::Events chosen;
    for (const v1::Event& event : events) {
        if (wants(wanted, event)) *chosen.add_events() = event;
    }
    return chosen.events().empty() ? nullptr : std::make_shared<const std::string>(chosen.SerializeAsString());
}

v1::Readings take_readings(const physics::World& world, std::uint64_t epoch, const v1::Subscription& wanted) {
    v1::Readings readings;
    readings.set_epoch(epoch);
    readings.set_tick(world.tick());
    readings.set_time(world.time());
    readings.set_kinetic_energy(world.kinetic_energy());
    readings.set_potential_energy(world.potential_energy());
    to_wire(world.momentum(), readings.mutable_momentum());
    std::size_t room = wanted.tensions() ? max_tensions : 0;
    read_tensions<StringId>(world, room, readings.mutable_strings(), readings.mutable_tensions());
    read_tensions<RodId>(world, room, readings.mutable_rods(), readings.mutable_rod_tensions());
    read_tensions<SpringId>(world, room, readings.mutable_springs(), readings.mutable_spring_tensions());
    for (const std::uint64_t id : wanted.bodies()) {
        if (!world.contains(BodyId{id})) continue;
        const physics::Body body = world.body(BodyId{id});
        readings.mutable_bodies()->add_ids(id);
        for (const double value : {body.position.x, body.position.y, body.velocity.x, body.velocity.y}) {
            readings.mutable_bodies()->add_motions(value);
        }
    }
    return readings;
}

}  // namespace tautline::room
