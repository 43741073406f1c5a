#include "server/room/publisher.hpp"

#include <cassert>
#include <span>

#include "common/protocol/subscription.hpp"
#include "server/room/events.hpp"

namespace tautline::room {

void Publisher::note_new_world() {
    structure_.forget();
    info_changed_ = true;
}

bool Publisher::wants_world_events() const { return tautline::wants_world_events(interest_); }

void Publisher::note_tick(const scene::Scene& scene, std::uint64_t epoch) {
    structure_.note_tick(scene.world);
    if (wants_world_events()) collect_events(scene, epoch, interest_, events_);
}

std::shared_ptr<const Snapshot> Publisher::snapshot(const LiveScene& live, std::uint64_t epoch, double clock_speed) {
    const physics::World& world = live.world();
    Snapshot snapshot{.sequence = ++sequence_,
                      .epoch = epoch,
                      .tick = world.tick(),
                      .time = world.time(),
                      .clock_speed = clock_speed,
                      .structure = structure_.get(live)};
    const std::span<const BodyId> ids = world.body_ids();
    const std::span<const physics::Motion> motions = world.motions();
    assert(ids.size() == snapshot.structure->bodies.size() && "every change to the structure has been noted");
    snapshot.bodies.reserve(ids.size());
    for (std::size_t i = 0; i < ids.size(); ++i) {
        snapshot.bodies.push_back({ids[i], motions[i].position, motions[i].velocity});
    }
    for (const StringId id : world.routed_strings()) {
        physics::String string = world.string(id);
        if (string.reel || !string.over.empty()) snapshot.routes.push_back({id, string.length, std::move(string.over)});
    }
    return std::make_shared<const Snapshot>(std::move(snapshot));
}

std::optional<v1::Readings> Publisher::readings(const physics::World& world, std::uint64_t epoch) const {
    if (!interest_.readings() && !interest_.tensions()) return std::nullopt;
    return take_readings(world, epoch, interest_);
}

std::optional<v1::RoomInfo> Publisher::take_info(const RoomRules& rules, const RecordedWorld& world) {
    const Hands none;
    const Hands& hands = world.is_at_hand() ? world.sandbox().hands() : none;
    const History& history = world.recorder().history();
    const bool is_built_on = !world.is_at_hand() || world.sandbox().is_built_on();  // If in doubt, people are asked.
    const std::tuple facts(hands.version(), history.oldest_tick(), history.run_start(), world.is_rewound(),
                           is_built_on);
    if (!std::exchange(info_changed_, false) && told_ == facts) return std::nullopt;
    told_ = facts;

    v1::RoomInfo info;
    const v1::RoomSettings settings = rules.save();
    *info.mutable_rules() = settings.rules();
    *info.mutable_clock() = settings.clock();
    *info.mutable_owners() = settings.owners();
    *info.mutable_values() = settings.values();
    for (const auto& [person, hand] : hands.all()) {
        v1::Claim& grab = *info.add_grabs();
        grab.set_body(number(hand.body));
        grab.set_person(number(person));
    }
    info.set_oldest_tick(history.oldest_tick());
    if (world.is_rewound()) info.set_newest_tick(history.newest_tick());
    info.set_keeps_future(world.keeps_future());
    info.set_run_start(history.run_start());
    info.set_is_built_on(is_built_on);
    info.set_is_built_ahead(history.is_built_after(world.tick()));
    info.set_scene_epoch(world.scene_epoch());
    return info;
}

}  // namespace tautline::room
