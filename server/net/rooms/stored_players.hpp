#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include <tautline/v1/journal.pb.h>

#include "server/net/lobby/player.hpp"

namespace tautline::net {

/// What is stored of a room's players, so that they can resume after a restart or on another server. Each one's
/// latest replies are written with the changes that they answer, which is what makes a command apply once.
///
/// The lobby and the room's outbox share it, so any thread may call any method.
class StoredPlayers {
public:
    /// From the room's stored records. Those who left too long ago are dropped.
    void restore(std::span<const v1::Record> records);

    [[nodiscard]] bool was_restored() const { return was_restored_; }

    /// Whether one of those restored is a client that takes a resume to mean that snapshots go on counting.
    [[nodiscard]] bool has_older_clients() const;

    /// The people who were playing when the room was last open, or until lately.
    [[nodiscard]] std::vector<std::uint64_t> seated() const;

    /// Empty unless the claim is right.
    [[nodiscard]] std::optional<v1::StoredPlayer> find(const v1::Resume& claim) const;
    [[nodiscard]] bool contains(SessionId player) const;

    /// Empty if the room was not locked, or was stored by a server that did not keep them.
    [[nodiscard]] std::optional<std::vector<std::uint64_t>> members() const;

    // Each of these returns whether that is to be stored soon.
    bool note(const Player& player);
    bool forget(SessionId player);
    bool forget_the_overdue();  ///< Those who were restored, and have not come back in time.
    bool set_members(std::optional<std::vector<std::uint64_t>> people);

    void acknowledge(SessionId player, std::uint64_t number);

    /// Takes in a reply, and returns whether it must be stored before it leaves. Passes over players that it lacks.
    bool enter(room::Answer& answer);

    /// Adds what has changed since the last call.
    void write(std::vector<v1::Record>& records);
    void rewrite_all();

    /// The room is stopping. What its stored players still send is for the server that opens it next.
    void stop() { is_stopping_ = true; }
    [[nodiscard]] bool is_stopping() const { return is_stopping_; }

private:
    mutable std::mutex mutex_;
    std::map<SessionId, v1::StoredPlayer> players_;
    std::set<SessionId> unclaimed_;  ///< Restored, and not back yet.
    std::set<SessionId> changed_;
    std::optional<std::vector<std::uint64_t>> members_;
    bool members_changed_ = false;
    std::atomic<bool> was_restored_ = false;
    std::atomic<bool> is_stopping_ = false;
};

}  // namespace tautline::net
