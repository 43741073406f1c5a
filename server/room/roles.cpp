#include "server/room/roles.hpp"

#include <algorithm>

#include "server/room/outcome.hpp"

namespace tautline::room {

Activity activity_of(const v1::Command& command) {
    switch (command.action_case()) {
        case v1::Command::kGetState:
        case v1::Command::kExportScene:
        case v1::Command::kListRooms:
        case v1::Command::kSubscribe:
        case v1::Command::kSetProfile:
        case v1::Command::kLetGo:
        case v1::Command::ACTION_NOT_SET:
            return Activity::watching;
        case v1::Command::kSay:
            return Activity::talking;
        case v1::Command::kPush:
        case v1::Command::kGrab:
            return Activity::playing;
        case v1::Command::kAdd:
        case v1::Command::kRemove:
        case v1::Command::kPlace:
        case v1::Command::kSet:
        case v1::Command::kCut:
        case v1::Command::kSetForce:
        case v1::Command::kSetGravity:
            return Activity::building;
        case v1::Command::kBatch:
            return std::ranges::all_of(command.batch().edits(), &v1::Command::has_push) ? Activity::playing
                                                                                        : Activity::building;
        case v1::Command::kStep:
            return Activity::stepping;
        default:
            return Activity::hosting;
    }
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
