#include "server/net/rooms/stored_players.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "common/security/secrets.hpp"
#include "server/net/lobby/broadcasts.hpp"
#include "server/net/lobby/roster.hpp"

namespace tautline::net {
namespace {

/// The only clock that two runs, or two machines, have in common.
std::int64_t seconds_since_1970() { return static_cast<std::int64_t>(microseconds_since_1970() / 1'000'000); }

std::chrono::seconds time_away(const v1::StoredPlayer& player) {
    return std::chrono::seconds(seconds_since_1970() - player.left_at());
}

bool is_overdue(const v1::StoredPlayer& player) { return time_away(player) > resume_limit; }

template <class Message>
bool assign_if_other(Message& target, const Message& value) {
    if (target.SerializeAsString() == value.SerializeAsString()) return false;
    target = value;
    return true;
}

}  // namespace

void StoredPlayers::restore(std::span<const v1::Record> records) {
    const std::scoped_lock lock(mutex_);
    for (const v1::Record& record : records) {
        if (const auto& people = record.members().people(); !people.empty())
            members_.emplace(people.begin(), people.end());
        if (!record.has_player()) continue;
        v1::StoredPlayer player = record.player();
        const SessionId id{player.id()};
        if (player.left_at() == 0 || is_overdue(player)) changed_.insert(id);
        if (player.left_at() == 0) player.set_left_at(seconds_since_1970());
        if (is_overdue(player)) continue;
        players_[id] = std::move(player);
        unclaimed_.insert(id);
    }
    was_restored_ = true;
}

bool StoredPlayers::has_older_clients() const {
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(unclaimed_, [this](SessionId id) { return !players_.at(id).tells_last_reply(); });
}

std::vector<std::uint64_t> StoredPlayers::seated() const {
    const std::scoped_lock lock(mutex_);
    std::vector<std::uint64_t> people;
    for (const SessionId id : unclaimed_) {
        const v1::StoredPlayer& player = players_.at(id);
        if (player.person().role() == v1::ROLE_PLAYER && time_away(player) < seat_hold)
            people.push_back(player.person().id());
    }
    return people;
}

std::optional<v1::StoredPlayer> StoredPlayers::find(const v1::Resume& claim) const {
    const std::scoped_lock lock(mutex_);
    const SessionId id{claim.player_id()};
    if (!unclaimed_.contains(id)) return std::nullopt;
    const v1::StoredPlayer& player = players_.at(id);
    return same_secret(digest_of(claim.token()), player.token_digest()) ? std::optional(player) : std::nullopt;
}

bool StoredPlayers::contains(SessionId player) const {
    const std::scoped_lock lock(mutex_);
    return players_.contains(player);
}

std::optional<std::vector<std::uint64_t>> StoredPlayers::members() const {
    const std::scoped_lock lock(mutex_);
    return members_;
}

bool StoredPlayers::note(const Player& player) {
    if (player.resume_token.empty()) return false;
    if (player.dismissal) return forget(player.id);
    const std::scoped_lock lock(mutex_);
    unclaimed_.erase(player.id);
    const auto [entry, is_new] = players_.try_emplace(player.id);
    v1::StoredPlayer& stored = entry->second;
    if (is_new) {
        stored.set_id(number(player.id));
        stored.set_token_digest(digest_of(player.resume_token));
        stored.set_tells_last_reply(player.tells_last_reply);
    }
    const bool came_or_left = player.session.has_value() != (stored.left_at() == 0);
    if (came_or_left) stored.set_left_at(player.session ? 0 : seconds_since_1970());
    const bool has_new_profile = assign_if_other(*stored.mutable_person(), player.person);
    const bool has_new_subscription = assign_if_other(*stored.mutable_subscription(), player.subscription);
    if (!is_new && !came_or_left && !has_new_profile && !has_new_subscription) return false;
    changed_.insert(player.id);
    return true;
}

bool StoredPlayers::forget(SessionId player) {
    const std::scoped_lock lock(mutex_);
    unclaimed_.erase(player);
    if (players_.erase(player) == 0) return false;
    changed_.insert(player);
    return true;
}

bool StoredPlayers::forget_the_overdue() {
    const std::scoped_lock lock(mutex_);
    std::erase_if(unclaimed_, [this](SessionId id) {
        if (!is_overdue(players_.at(id))) return false;
        changed_.insert(id);
        players_.erase(id);
        return true;
    });
    return !changed_.empty() || members_changed_;  // Also what was put off while the store was in trouble.
}

bool StoredPlayers::set_members(std::optional<std::vector<std::uint64_t>> people) {
    const std::scoped_lock lock(mutex_);
    if (members_ == people) return false;
    members_ = std::move(people);
    return members_changed_ = true;
}

void StoredPlayers::acknowledge(SessionId player, std::uint64_t number) {
    const std::scoped_lock lock(mutex_);
    const auto found = players_.find(player);
    if (found == players_.end() || number <= found->second.answered()) return;
    found->second.set_answered(number);
    auto& replies = *found->second.mutable_replies();
    const auto is_had = [number](const v1::Reply& reply) { return reply.number() <= number; };
    replies.erase(std::remove_if(replies.begin(), replies.end(), is_had), replies.end());
}

bool StoredPlayers::enter(room::Answer& answer) {
    const v1::Reply& reply = answer.outcome.reply;
    if (reply.number() == 0 || Broadcasts::is_ticket(reply.number())) return false;
    const std::scoped_lock lock(mutex_);
    const auto found = players_.find(answer.player);
    if (found == players_.end()) return false;
    auto& replies = *found->second.mutable_replies();
    const auto earlier = std::ranges::find(replies, reply.number(), &v1::Reply::number);
    *(earlier != replies.end() ? &*earlier : replies.Add()) = reply;
    answer.outcome.is_kept = true;

    // An older client gives up on a welcome that counts fewer commands than it has had replies to.
    if (!answer.changed_room && found->second.tells_last_reply()) return false;
    changed_.insert(answer.player);
    return true;
}

void StoredPlayers::write(std::vector<v1::Record>& records) {
    const std::scoped_lock lock(mutex_);
    for (const SessionId id : changed_) {
        v1::Record record;
        record.mutable_player()->set_id(number(id));
        if (const auto found = players_.find(id); found != players_.end()) *record.mutable_player() = found->second;
        records.push_back(std::move(record));
    }
    if (members_changed_) {
        v1::Record record;
        v1::Members& members = *record.mutable_members();
        if (members_) members.mutable_people()->Add(members_->begin(), members_->end());
        records.push_back(std::move(record));
    }
    changed_.clear();
    members_changed_ = false;
}

void StoredPlayers::rewrite_all() {
    const std::scoped_lock lock(mutex_);
    for (const auto& [id, player] : players_) changed_.insert(id);
    members_changed_ = members_.has_value();
}

}  // namespace tautline::net
