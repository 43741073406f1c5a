#include "server/room/room.hpp"

#include <utility>

#include "server/room/describe.hpp"
#include "server/room/events.hpp"

// What a room shows of itself. The other room_*.cpp files have its commands, its steps and its records.
namespace tautline::room {

std::size_t Room::step(const scene::Witness& also_tell) {
    const bool has_listeners = wants_world_events(interest_);
    sandbox_.report_events(has_listeners || also_tell);
    const std::size_t lost = sandbox_.step([&](const scene::Scene& scene) {
        if (has_listeners) collect_events(scene, epoch_, interest_, events_);
        if (also_tell) also_tell(scene);
    });
    history_.reach(tick());
    if (history_.wants_checkpoint()) record_checkpoint();
    return lost;
}

bool Room::has_new_structure(const Snapshot& earlier) const {
    return earlier.structure != structure_ || described_ != std::pair(epoch_, sandbox_.live().structure_version());
}

std::shared_ptr<const Snapshot> Room::snapshot() {
    const physics::World& world = sandbox_.world();
    if (const std::pair version(epoch_, sandbox_.live().structure_version()); described_ != version) {
        described_ = version;
        structure_ =
            std::make_shared<const Structure>(describe(sandbox_.live(), structure_ ? structure_->version + 1 : 1));
    }
    Snapshot snapshot{.sequence = ++sequence_,
                      .epoch = epoch_,
                      .tick = world.tick(),
                      .time = world.time(),
                      .clock_speed = rules_.clock_runs() ? clock_speed_ * rules_.clock().speed() : 0,
                      .structure = structure_};
    world.read_motions(motions_);
    const std::span<const BodyId> ids = world.body_ids();
    snapshot.bodies.reserve(ids.size());
    for (std::size_t i = 0; i < ids.size(); ++i) {
        snapshot.bodies.push_back({ids[i], motions_[i].position, motions_[i].velocity});
    }
    return std::make_shared<const Snapshot>(std::move(snapshot));
}

std::optional<v1::Readings> Room::readings() const {
    if (!interest_.readings() && !interest_.tensions()) return std::nullopt;
    return take_readings(sandbox_.world(), epoch_, interest_.tensions());
}

std::optional<v1::RoomInfo> Room::take_info() {
    const std::tuple facts(sandbox_.hands().version(), history_.oldest_tick(), history_.rewound());
    if (!std::exchange(info_changed_, false) && told_ == facts) return std::nullopt;
    told_ = facts;

    v1::RoomInfo info;
    const v1::RoomSettings settings = rules_.save();
    *info.mutable_rules() = settings.rules();
    *info.mutable_clock() = settings.clock();
    *info.mutable_owners() = settings.owners();
    for (const auto& [person, hand] : sandbox_.hands().all()) {
        v1::Claim& grab = *info.add_grabs();
        grab.set_body(number(hand.body));
        grab.set_person(number(person));
    }
    info.set_oldest_tick(history_.oldest_tick());
    if (history_.rewound()) info.set_newest_tick(history_.newest_tick());
    return info;
}

}  // namespace tautline::room
