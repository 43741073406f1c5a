#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <tautline/v1/room.pb.h>

#include "server/scene/scene.hpp"

// Events and readings, as clients get them.
namespace tautline::room {

/// That a room keeps for its clients to take. Beyond it, they get a GAP.
constexpr std::size_t max_kept_events = 16'384;

/// Readings have those of the first strings, rods and springs only, in that order, so as to fit a message.
constexpr std::size_t max_tensions = 50'000;

// Readings have the exact motions of the first bodies that are asked for.
constexpr int max_read_bodies_per_subscription = 16;
constexpr int max_read_bodies = 1024;

[[nodiscard]] bool wants(const v1::Subscription& subscription, const v1::Event& event);

/// Makes `all` cover `one` too.
void widen(v1::Subscription& all, const v1::Subscription& one);

/// Appends what `interest` wants of the events of the tick that the scene has just made.
void collect_events(const scene::Scene& scene, std::uint64_t epoch, const v1::Subscription& interest,
                    std::vector<v1::Event>& events);

/// The events that a step's sender wants, as the attachment to its answer. Null if there are none.
[[nodiscard]] std::shared_ptr<const std::string> attachment_of(const std::vector<v1::Event>& events,
                                                               const v1::Subscription& wanted);

[[nodiscard]] v1::Readings take_readings(const physics::World& world, std::uint64_t epoch,
                                         const v1::Subscription& wanted);

}  // namespace tautline::room
