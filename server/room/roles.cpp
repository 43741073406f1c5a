#include "server/room/roles.hpp"

#include <algorithm>
#include <utility>

namespace tautline::room {

Answer answer(const Request& request, Outcome outcome) {
    const bool changed_room = changes_room(request.command) && !outcome.reply.has_refusal();
    return {request.player, std::move(outcome), changed_room};
}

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
    if (verb_of(command).handler == Handler::copies) return command.show_copy().has_copy();
    return activity_of(command) != Activity::watching && !command.has_set_barrier();
}

void require_host(const Actor& actor) {
    if (actor.role == v1::ROLE_HOST) return;
    throw Refusal(v1::Refusal::FORBIDDEN, "only a host may do that; join with the host token (TAUTLINE_HOST_TOKEN)");
}

void check_role(const v1::Command& command, v1::Role role) {
    const Activity activity = activity_of(command);
    if (role == v1::ROLE_HOST || activity == Activity::watching) return;
    if (activity == Activity::hosting) require_host({.role = role});
    if (role == v1::ROLE_SPECTATOR)
        throw Refusal(v1::Refusal::FORBIDDEN, "a spectator may only watch; join as a player");
}

}  // namespace tautline::room
