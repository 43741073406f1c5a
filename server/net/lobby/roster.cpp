#include "server/net/lobby/roster.hpp"

#include "common/security/secrets.hpp"
#include "server/net/rooms/served_room.hpp"

namespace tautline::net {
namespace {

constexpr std::size_t resume_token_bytes = 16;

}  // namespace

std::shared_ptr<Player> Roster::add(SessionId session, bool resumable) {
    return players_[session] =
               std::make_shared<Player>(Player{.id = session,
                                               .resume_token = resumable ? unguessable_bytes(resume_token_bytes) : "",
                                               .commands = CommandLedger(resumable),
                                               .session = session});
}

std::shared_ptr<Player> Roster::add(const v1::Resume& claim, CommandLedger commands, SessionId session) {
    const SessionId id{claim.player_id()};
    return players_[id] = std::make_shared<Player>(
               Player{.id = id, .resume_token = claim.token(), .commands = std::move(commands), .session = session});
}

Player* Roster::get(SessionId player) const {
    const auto found = players_.find(player);
    return found != players_.end() ? found->second.get() : nullptr;
}

std::shared_ptr<Player> Roster::evict(const Player& player) {
    absent_.erase({player.away_since, player.id});
    return std::move(players_.extract(player.id).mapped());
}

std::shared_ptr<Player> Roster::find(const v1::Resume& claim, Time now) {
    give_up_places(now);
    const auto found = players_.find(SessionId{claim.player_id()});
    if (found == players_.end() || claim.token().empty()) return nullptr;
    return same_secret(claim.token(), found->second->resume_token) ? found->second : nullptr;
}

void Roster::resume(Player& player, SessionId session) {
    absent_.erase({player.away_since, player.id});
    player.session = session;
    player.commands.rewind();
}

void Roster::leave(Player& player, Time now) {
    player.session.reset();
    if (get(player.id) != &player) return;  // It was evicted.
    player.commands.drop_bulk();
    player.away_since = now;
    if (player.resume_token.empty()) {
        erase(player.id);
    } else {
        absent_.emplace(now, player.id);
        if (player.room) player.room->recount(player);
    }
    give_up_places(now);
}

std::optional<SessionId> Roster::deliver(SessionId player, room::Outcome outcome) {
    Player* known = get(player);
    if (known == nullptr) return std::nullopt;
    if (!known->session) outcome.drop_bulk();
    known->commands.settle(std::move(outcome));
    return known->session;
}

void Roster::give_up_places(Time now) {
    while (!absent_.empty() && (absent_.size() > max_absent_players || now >= absent_.begin()->first + resume_limit)) {
        erase(absent_.begin()->second);
        absent_.erase(absent_.begin());
    }
}

void Roster::erase(SessionId player) {
    const std::shared_ptr<Player> gone = std::move(players_.extract(player).mapped());
    if (!gone->room) return;
    gone->room->forget(*gone);
    if (!gone->may_have_copies) return;
    room::Request request{gone->id, gone->actor()};
    request.command.mutable_drop_copies();
    gone->room->hooks.submit(std::move(request));
}

}  // namespace tautline::net
