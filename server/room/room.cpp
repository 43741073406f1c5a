#include "server/room/room.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include <tautline/printable.hpp>

#include "common/wire.hpp"
#include "server/room/describe.hpp"

namespace tautline::room {
namespace {

constexpr std::uint64_t first_epoch = 1;

// A reply must stay small whatever name the command held.
constexpr std::size_t max_quoted_name_bytes = 200;

std::string quoted(const v1::BodyRef& body) {
    if (!body.has_name()) return std::to_string(body.id());
    const bool cut = body.name().size() > max_quoted_name_bytes;
    return '"' + printable(body.name().substr(0, max_quoted_name_bytes)) + (cut ? "...\"" : "\"");
}

}  // namespace

Outcome refuse(const v1::Command& command, v1::Refusal::Reason reason, const std::string& message) {
    Outcome outcome;
    outcome.reply.set_number(command.number());
    outcome.reply.mutable_refusal()->set_reason(reason);
    outcome.reply.mutable_refusal()->set_message(message);
    return outcome;
}

Room::Room(scene::Scene scene) : scene_(std::move(scene)) {
    for (const auto& [id, label] : scene_.bodies) {
        if (!label.name.empty()) body_names_.emplace(label.name, id);
    }
}

Outcome Room::apply(const v1::Command& command) {
    switch (command.action_case()) {
        case v1::Command::kPush:
            return push(command);
        case v1::Command::kGetState: {
            Outcome outcome = accept(command);
            outcome.state = snapshot();
            return outcome;
        }
        case v1::Command::ACTION_NOT_SET:
            break;
    }
    return refuse(command, v1::Refusal::UNSUPPORTED, "this server does not know that command; it may be too old");
}

std::size_t Room::step() {
    scene_.world.step();
    return static_cast<std::size_t>(std::ranges::count_if(scene_.world.events(), [](const physics::Event& event) {
        return std::holds_alternative<physics::BodyLost>(event.what);
    }));
}

std::shared_ptr<const Snapshot> Room::snapshot() {
    const physics::World& world = scene_.world;
    if (!structure_ || described_world_version_ != world.structure_version()) {
        described_world_version_ = world.structure_version();
        structure_ = std::make_shared<const Structure>(describe(scene_, structure_ ? structure_->version + 1 : 1));
    }
    Snapshot snapshot{.sequence = ++sequence_,
                      .epoch = first_epoch,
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

Outcome Room::push(const v1::Command& command) {
    const v1::BodyRef& named = command.push().body();
    const BodyId id = find_body(named);
    if (!scene_.world.contains(id)) {
        return refuse(command, v1::Refusal::UNKNOWN_BODY,
                      (named.has_name() ? "no body is named " : "no body has the id ") + quoted(named));
    }
    const physics::Body body = scene_.world.body(id);
    if (body.fixed) return refuse(command, v1::Refusal::FIXED_BODY, "body " + quoted(named) + " is fixed");

    const Vec2 impulse = from_wire(command.push().impulse());
    if (!is_finite(impulse)) {
        return refuse(command, v1::Refusal::NOT_FINITE, "an impulse must be finite, not NaN or infinite");
    }
    if (length(impulse) > max_push_speed * body.mass) {
        std::ostringstream message;
        message << "the impulse is over the limit of " << max_push_speed * body.mass << " N s for body "
                << quoted(named) << ", which is a change of " << max_push_speed << " m/s";
        return refuse(command, v1::Refusal::OVER_LIMIT, message.str());
    }
    try {
        scene_.world.apply_impulse(id, impulse);
    } catch (const physics::WorldError& error) {
        return refuse(command, v1::Refusal::OVER_LIMIT,
                      "the impulse would take body " + quoted(named) + " over the speed limit: " + error.what());
    }
    return accept(command);
}

Outcome Room::accept(const v1::Command& command) const {
    Outcome outcome;
    outcome.reply.set_number(command.number());
    outcome.reply.set_epoch(first_epoch);
    outcome.reply.set_tick(scene_.world.tick());
    return outcome;
}

BodyId Room::find_body(const v1::BodyRef& body) const {
    if (!body.has_name()) return BodyId{body.id()};
    const auto found = body_names_.find(body.name());
    return found != body_names_.end() ? found->second : BodyId{};
}

}  // namespace tautline::room
