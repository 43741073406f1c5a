#pragma once

#include <string>

#include <tautline/v1/command.pb.h>

#include "server/room/edit/permit.hpp"
#include "server/room/edit/transaction.hpp"
#include "server/room/outcome.hpp"

// Finds what a command names. Each throws Refusal if it is not there, or is another player's.
namespace tautline::room {

template <class Id>
Id existing(std::uint64_t id, const Transaction& scene) {
    if (scene.contains(Id{id})) return Id{id};
    throw Refusal(v1::Refusal::UNKNOWN_BODY,
                  std::string("no ") + physics::Kind<Id>::name + " has the id " + std::to_string(id));
}

[[nodiscard]] BodyId find_body(const v1::BodyRef& body, const Transaction& scene, const Permit& permit = {});

/// Also refuses a fixed one.
[[nodiscard]] BodyId find_free_body(const v1::BodyRef& body, const Transaction& scene, const Permit& permit);

/// A string, rod or spring is another player's if either of its ends is, and a rope if any of its beads is.
[[nodiscard]] scene::Part find_part(const v1::PartRef& part, const Transaction& scene, const Permit& permit);

void check_touch(BodyId body, const Transaction& scene, const Permit& permit);

void check_touch(const physics::Tied auto& part, const Transaction& scene, const Permit& permit) {
    for (const BodyId end : {part.a, part.b}) check_touch(end, scene, permit);
}

/// `what` is its name in the refusal of one that is not.
[[nodiscard]] Vec2 finite(const v1::Vector& vector, const char* what);

/// As in `body "bob"` or `wall 7`.
template <class Id>
[[nodiscard]] std::string mention(Id id, const scene::Tag& tag) {
    return physics::Kind<Id>::name + (' ' + (tag.name.empty() ? std::to_string(number(id)) : quoted_name(tag.name)));
}

[[nodiscard]] inline std::string mention(BodyId body, const Transaction& scene) {
    return mention(body, scene.tag(body));
}

}  // namespace tautline::room
