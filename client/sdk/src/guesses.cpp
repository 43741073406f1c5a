#include "client/sdk/src/guesses.hpp"

#include <algorithm>
#include <optional>

#include "client/sdk/src/routes_between.hpp"
#include "common/hand.hpp"
#include "common/protocol/wire.hpp"

namespace tautline {
namespace {

constexpr double max_guessed_size = 1e18;  // Of a target or an impulse. The server refuses any that is larger.

/// N s; 0 for no cap.
double impulse_cap_in(const RoomReplica& room) { return room.me.role == Role::host ? 0 : room.room.rules.max_impulse; }

/// Whether the server will let this person move the body, with no other hand on it.
bool has_to_itself(BodyId body, const RoomReplica& room) {
    const auto is_rival = [&](const auto& grab) { return grab.second == body && grab.first != room.me.id; };
    if (std::ranges::any_of(room.room.grabs, is_rival)) return false;
    if (room.me.role != Role::player) return room.me.role == Role::host;
    const auto owner = room.room.owners.find(body);
    return !room.room.rules.frozen && (owner == room.room.owners.end() || owner->second == room.me.id);
}

BodyId id_named_by(const v1::BodyRef& named, const Structure& structure) {
    if (!named.has_name()) return BodyId{named.id()};
    const BodyInfo* body = structure.find_body(named.name());
    return body != nullptr ? body->id : BodyId{};
}

}  // namespace

std::uint64_t Guesses::note(const v1::Command& command, const Replica& replica, const RoomReplica& room, Time now) {
    const bool pushes = command.has_push();
    if (!(pushes || command.has_grab() || command.has_let_go()) || replica.timeline().empty()) return 0;
    const Snapshot& newest = replica.timeline().newest();
    tick_rate_ = newest.structure->tick_rate;
    const BodyId body = id_named_by(pushes ? command.push().body() : command.grab().body(), *newest.structure);
    const Act act{pushes ? Act::Kind::push : Act::Kind::grab,
                  from_wire(pushes ? command.push().impulse() : command.grab().target()), replica.draw_time(now)};
    const double cap = impulse_cap_in(room);
    if (!(length(act.vector) < max_guessed_size) || (pushes && cap > 0 && length(act.vector) > cap)) return 0;

    ++last_ticket_;
    for (Guess& guess : guesses_) {
        // A person has one hand.
        if (!pushes && guess.body() != body && guess.is_held())
            guess.add(last_ticket_, {Act::Kind::let_go, {}, act.time});
    }
    if (command.has_let_go() || newest.clock_speed == 0 || !has_to_itself(body, room)) return last_ticket_;
    if (Guess* guess = guess_for(body, replica, now)) guess->add(last_ticket_, act);
    return last_ticket_;
}

Guess* Guesses::guess_for(BodyId body, const Replica& replica, Time now) {
    if (const auto known = std::ranges::find(guesses_, body, &Guess::body); known != guesses_.end()) return &*known;
    if (guesses_.size() == max_bodies) return nullptr;
    const Snapshot world = replica.timeline().sample(replica.draw_time(now));
    const BodyInfo* info = world.structure->find_body(body);
    return info != nullptr && !info->fixed ? &guesses_.emplace_back(world, body, now) : nullptr;
}

void Guesses::hear_answer(std::uint64_t ticket, const v1::Reply& reply) {
    const auto applied =
        reply.has_refusal() ? std::nullopt : std::optional(static_cast<double>(reply.tick()) / tick_rate_);
    for (Guess& guess : guesses_) guess.hear_answer(ticket, applied);
}

void Guesses::give_up() {
    for (Guess& guess : guesses_) guess.give_up();
}

void Guesses::draw(Snapshot& world, const Replica& replica, const RoomReplica& room, Time now) {
    if (guesses_.empty()) return;
    const Snapshot& newest = replica.timeline().newest();
    const GuessTerms terms{now, newest.clock_speed, replica.snapshot_interval(),
                           impulse_cap_in(room) / impulse_cap_time, std::max(world.time - newest.time, 0.0)};
    for (auto guess = guesses_.begin(); guess != guesses_.end();) {
        if (!has_to_itself(guess->body(), room)) guess->give_up();
        guess = guess->draw(world, terms) ? guess + 1 : guesses_.erase(guess);
    }
    if (guesses_.empty()) return;
    world.exact = false;
    settle_routes(world);
}

}  // namespace tautline
