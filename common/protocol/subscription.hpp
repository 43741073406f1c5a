#pragma once

#include <tautline/v1/room.pb.h>

namespace tautline {

/// Whether it asks for any of the events that the physics reports.
inline bool wants_world_events(const v1::Subscription& wanted) {
    return wanted.impacts() || wanted.strings() || wanted.zones() || wanted.removals() || wanted.rest() ||
           wanted.wraps();
}

inline bool wants_events(const v1::Subscription& wanted) {
    return wants_world_events(wanted) || wanted.messages() || wanted.presence();
}

}  // namespace tautline
