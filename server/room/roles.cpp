#include "server/room/roles.hpp"

#include <algorithm>

#include "server/room/outcome.hpp"

namespace tautline::room {

Activity activity_of(const v1::Command& command) {
    const bool only_pushes =
        command.has_batch() && std::ranges::all_of(command.batch().edits(), &v1::Command::has_push);
    return only_pushes ? Activity::playing : verb_of(command).activity;
}

bool touches_world(const v1::Command& command) {
    const Activity activity = verb_of(command).activity;
    return activity == Activity::playing || activity == Activity::building;
}

bool changes_room(const v1::Command& command) {
    return activity_of(command) != Activity::watching && !command.has_set_barrier();
}

void check_role(const v1::Command& command, v1::Role role) {
    const Activity activity = activity_of(command);
    if (role == v1::ROLE_HOST || activity == Activity::watching) return;
    if (activity == Activity::hosting) throw Refusal(v1::Refusal::FORBIDDEN, only_for_hosts);
    if (role == v1::ROLE_SPECTATOR)
        throw Refusal(v1::Refusal::FORBIDDEN, "a spectator may only watch; join as a player");
}

}  // namespace tautline::room
