#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tautline/server_options.hpp>

#include "server/net/lobby/allowance.hpp"
#include "server/net/lobby/broadcasts.hpp"
#include "server/net/lobby/matches.hpp"
#include "server/net/lobby/moderation.hpp"
#include "server/net/lobby/origin.hpp"
#include "server/net/lobby/roster.hpp"
#include "server/net/metrics.hpp"
#include "server/net/rooms/served_room.hpp"

namespace tautline::net {

/// One address gets 30 wrong passwords or tokens, and as many codes, at once, so that a class may all mistype, and then
/// one every 5 s.
constexpr Allowance::Rate password_guesses{.interval = std::chrono::seconds(5), .credit = 30 * std::chrono::seconds(5)};

/// A player may send this long's worth of commands at once.
constexpr std::chrono::seconds command_credit{5};

/// Earlier servers stored a lock, but not who was inside. So for this long after a start, such a room takes a client's
/// word that it is coming back.
constexpr std::chrono::minutes return_time{15};

/// How a lobby reaches the other servers of its group. They are called under its lock, and must not wait.
struct GroupHooks {
    /// Takes a command that concerns more than one room. `blank` is its outcome if there is nothing to add.
    std::function<void(room::Request, const std::shared_ptr<ServedRoom>& home, room::Outcome blank)> submit;

    std::vector<std::string> servers;  ///< For the welcome.
    bool is_draining = false;
};

/// What all the sessions of one server share: the rooms, the players, and who may become one. It has no socket and
/// no clock. Each check returns the reason to turn the client away, if there is one.
class Lobby {
public:
    /// Throws std::invalid_argument if a setting is out of range.
    explicit Lobby(Admission admission = {});
    Lobby(const Lobby&) = delete;
    Lobby& operator=(const Lobby&) = delete;
    ~Lobby() = default;

    /// Unless it is refused, the handshake counts until `end_handshake`.
    [[nodiscard]] std::optional<v1::Close> begin_handshake(const Origin& origin);
    void end_handshake(const Origin& origin);

    struct Entry {
        std::optional<v1::Close> refusal;
        std::shared_ptr<Player> player;     ///< Null if it is refused.
        std::optional<SessionId> replaced;  ///< The session that had the player until now.
    };

    /// Gives the session a new player, or the one that its hello resumes. `answered` came beside that.
    [[nodiscard]] Entry admit(const v1::Hello& hello, SessionId session, const Origin& origin, Time now,
                              std::uint64_t answered = 0);

    /// Whether the password and any host token would do. It counts as no guess, so a client must not learn of it.
    [[nodiscard]] bool has_secrets(const v1::Hello& hello, const Origin& origin, Time now);

    /// Says that the player's session has ended.
    void leave(Player& player, Time now);

    /// As `Roster::deliver`, once the player's room has kept the outcome. It counts refusals.
    void deliver(SessionId player, room::Outcome outcome);

    /// The sessions that have been given something to send since the last call.
    [[nodiscard]] std::vector<SessionId> take_answered() { return std::exchange(answered_, {}); }

    void open(const std::shared_ptr<ServedRoom>& room);

    /// Call every few seconds. Forgets what is old, and closes the rooms that have been empty for long enough.
    void tend(Time now, Duration elapsed);

    [[nodiscard]] v1::ServerStatus list(bool is_host) const;  ///< As `add_to_list` says.
    [[nodiscard]] v1::ServerStatus status(Time now) const;    ///< For hosts.

    [[nodiscard]] std::size_t admitted() const { return handshakes_ + roster.present(); }
    [[nodiscard]] const Admission& admission() const { return admission_; }
    [[nodiscard]] const Allowance::Rate& command_rate() const { return command_rate_; }

    /// The network's threads hold this while they use the lobby, its rooms or its players, and so for most calls of a
    /// Session.
    std::mutex mutex;

    Roster roster;
    ServedRooms rooms;
    Moderation moderation{rooms};
    Broadcasts broadcasts;

    /// Takes the commands that create and close rooms.
    SubmitRequest submit_to_manager = [](const room::Request&) { return false; };
    OpenMatch open_match;
    std::optional<GroupHooks> group;  ///< Empty for a lone server.

    /// Given to each room as it opens.
    std::function<void()> on_news = [] {};

    Metrics metrics;
    Time started;
    std::optional<std::string> storage_trouble;  ///< Absent if rooms are not stored, and empty if all is well.

private:
    [[nodiscard]] Entry admit_anew(const v1::Hello& hello, SessionId session, const Origin& origin, Time now,
                                   std::uint64_t answered);
    [[nodiscard]] Entry admit_stored(const v1::Hello& hello, const v1::StoredPlayer& stored, CommandLedger commands,
                                     const std::shared_ptr<ServedRoom>& room, SessionId session, Time now);
    [[nodiscard]] Entry enter(const std::shared_ptr<Player>& player, const v1::Hello& hello);
    [[nodiscard]] Entry resume(const std::shared_ptr<Player>& known, const v1::Hello& hello, SessionId session);
    [[nodiscard]] Seating seat(const v1::Hello& hello, const v1::Person& person,
                               const std::shared_ptr<ServedRoom>& room, const Origin& origin, Time now);
    [[nodiscard]] std::optional<v1::Close> check_code(const v1::Hello& hello, const ServedRoom& room,
                                                      const Origin& origin, Time now);
    [[nodiscard]] std::optional<v1::Close> check_guess(const char* secrets, const Origin& origin, Time now,
                                                       const std::function<std::optional<v1::Close>()>& judge);
    [[nodiscard]] Allowance& guesses_of(const char* secrets, const Origin& origin);
    [[nodiscard]] std::optional<v1::Close> judge_secrets(const v1::Hello& hello) const;
    void follow_crowd();
    [[nodiscard]] std::optional<v1::Close> check_secrets(const v1::Hello& hello, const Origin& origin, Time now);
    [[nodiscard]] std::optional<v1::Close> check_vacancy() const;
    [[nodiscard]] std::optional<v1::Close> check_lock(const v1::Hello& hello, std::uint64_t person,
                                                      const ServedRoom& room, Time now) const;

    /// Addresses share these by a salted hash, so that any number of them takes no more memory.
    static constexpr std::size_t guess_allowances = 16'384;

    Admission admission_;
    Allowance::Rate command_rate_;
    std::size_t handshakes_ = 0;
    std::unordered_map<std::string, std::size_t> handshakes_by_network_;
    bool is_crowded_ = false;
    std::string salt_;
    std::vector<Allowance> guesses_;
    std::vector<SessionId> answered_;
};

}  // namespace tautline::net
