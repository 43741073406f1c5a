#pragma once

#include <cstddef>

#include <tautline/v1/command.pb.h>

#include "server/room/permit.hpp"
#include "server/scene/live_scene.hpp"

// What the commands do to a scene.
namespace tautline::room {

/// The most (m/s) by which one push may change a body's velocity.
constexpr double max_push_speed = 1e4;

constexpr int max_edits_per_batch = 1024;

/// Applies a push, an edit or a batch whole, and notes what it added in `reply`. Else it throws Refusal and changes
/// nothing.
void edit(const v1::Command& command, scene::LiveScene& scene, const Permit& permit, v1::Reply& reply);

/// Throws Refusal. It never reads the disk.
[[nodiscard]] scene::Scene load_scene(const v1::SceneSource& source);

}  // namespace tautline::room
