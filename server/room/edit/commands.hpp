#pragma once

#include <tautline/v1/command.pb.h>

#include "server/room/edit/permit.hpp"
#include "server/room/edit/transaction.hpp"

// What the commands that edit a world do.
namespace tautline::room {

/// The most (m/s) by which one push may change a body's velocity.
constexpr double max_push_speed = 1e4;

constexpr int max_edits_per_batch = 1024;

/// Puts a push, an edit or a batch into the transaction, and notes in `reply` what it would add. Throws Refusal.
void plan_edit(const v1::Command& command, Transaction& scene, const Permit& permit, v1::Reply& reply);

}  // namespace tautline::room
