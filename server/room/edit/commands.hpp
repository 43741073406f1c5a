#pragma once

#include <cstddef>

#include <tautline/v1/command.pb.h>

#include "server/room/edit/permit.hpp"
#include "server/room/edit/transaction.hpp"

// What the commands that edit a world do.
namespace tautline::room {

/// The most (m/s) by which one push may change a body's velocity.
constexpr double max_push_speed = 1e4;

constexpr int max_edits_per_batch = 1024;

/// As many as a world holds. Only a batch that also removes parts could add more, and it would hold them all in memory.
constexpr std::size_t max_parts_added_at_once =
    keys::Scene::bodies.most() + keys::Scene::strings.most() + keys::Scene::walls.most() + keys::Scene::zones.most();

/// Puts a push, an edit or a batch into the transaction, and notes in `reply` what it would add. Throws Refusal.
void plan_edit(const v1::Command& command, Transaction& scene, const Permit& permit, v1::Reply& reply);

}  // namespace tautline::room
