#pragma once

#include <stdexcept>
#include <string>

#include <tautline/v1/command.pb.h>

#include "server/scene/live_scene.hpp"

// What the commands do to a scene. Each applies whole, or throws Refusal and changes nothing.
namespace tautline::room {

/// The most (m/s) by which one push may change a body's velocity.
constexpr double max_push_speed = 1e4;

class Refusal : public std::runtime_error {
public:
    Refusal(v1::Refusal::Reason reason, const std::string& message) : std::runtime_error(message), reason_(reason) {}

    [[nodiscard]] v1::Refusal::Reason reason() const { return reason_; }

private:
    v1::Refusal::Reason reason_;
};

void push(const v1::Push& command, scene::LiveScene& scene);
void place(const v1::Place& command, scene::LiveScene& scene);
void remove(const v1::Remove& command, scene::LiveScene& scene);
[[nodiscard]] v1::Added add(const v1::Add& command, scene::LiveScene& scene);

}  // namespace tautline::room
