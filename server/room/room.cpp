#include "server/room/room.hpp"

#include <utility>

#include "server/room/actions.hpp"
#include "server/room/describe.hpp"

namespace tautline::room {

Outcome refuse(const v1::Command& command, v1::Refusal::Reason reason, const std::string& message) {
    Outcome outcome;
    outcome.reply.set_number(command.number());
    outcome.reply.mutable_refusal()->set_reason(reason);
    outcome.reply.mutable_refusal()->set_message(message);
    return outcome;
}

Room::Room(scene::Scene scene) : scene_(std::move(scene)) {}

Outcome Room::apply(const v1::Command& command) {
    Outcome outcome;
    try {
        carry_out(command, outcome);
    } catch (const Refusal& refusal) {
        return refuse(command, refusal.reason(), refusal.what());
    }
    outcome.reply.set_number(command.number());
    outcome.reply.set_epoch(epoch_);
    outcome.reply.set_tick(scene_.world().tick());
    return outcome;
}

void Room::carry_out(const v1::Command& command, Outcome& outcome) {
    switch (command.action_case()) {
        case v1::Command::kPush:
            return push(command.push(), scene_);
        case v1::Command::kGetState:
            outcome.state = snapshot();
            return;
        case v1::Command::kAdd:
            *outcome.reply.mutable_added() = add(command.add(), scene_);
            return;
        case v1::Command::kRemove:
            return remove(command.remove(), scene_);
        case v1::Command::kPlace:
            return place(command.place(), scene_);
        case v1::Command::kReset:
            scene_.reset();
            ++epoch_;
            return;
        case v1::Command::ACTION_NOT_SET:
            break;
    }
    throw Refusal(v1::Refusal::UNSUPPORTED, "this server does not know that command; it may be too old");
}

std::size_t Room::step() { return scene_.step(); }

std::shared_ptr<const Snapshot> Room::snapshot() {
    const physics::World& world = scene_.world();
    if (described_epoch_ != epoch_ || described_world_version_ != world.structure_version()) {
        described_epoch_ = epoch_;
        described_world_version_ = world.structure_version();
        structure_ = std::make_shared<const Structure>(describe(scene_, structure_ ? structure_->version + 1 : 1));
    }
    Snapshot snapshot{.sequence = ++sequence_,
                      .epoch = epoch_,
                      .tick = world.tick(),
                      .time = world.time(),
                      .clock_speed = clock_speed_,
                      .structure = structure_};
    world.read_motions(motions_);
    const std::span<const BodyId> ids = world.body_ids();
    snapshot.bodies.reserve(ids.size());
    for (std::size_t i = 0; i < ids.size(); ++i) {
        snapshot.bodies.push_back({ids[i], motions_[i].position, motions_[i].velocity});
    }
    return std::make_shared<const Snapshot>(std::move(snapshot));
}

}  // namespace tautline::room
