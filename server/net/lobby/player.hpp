#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include <tautline/v1/session.pb.h>

#include "common/protocol/framing.hpp"
#include "common/time.hpp"
#include "server/net/lobby/allowance.hpp"
#include "server/net/lobby/command_ledger.hpp"
#include "server/room/roles.hpp"

namespace tautline::net {

class ServedRoom;

/// A client as it lasts from one connection to the next.
struct Player {
    SessionId id{};            ///< That of its first session.
    std::string resume_token;  ///< Empty if it cannot resume.
    CommandLedger commands;
    std::optional<SessionId> session;  ///< The only one that may speak for it. Empty while it is away.
    Time away_since;
    Allowance command_allowance;
    Allowance talk_allowance;
    bool tells_last_reply = false;  ///< As in its hello.
    bool awaits_store = false;      ///< Its welcome does, since the token in that must outlast the server.

    std::shared_ptr<ServedRoom> room;
    std::size_t arrival = 0;  ///< How many came to its room before it.
    v1::Person person;
    v1::Subscription subscription;
    bool wants_repeats = true;  ///< Its session does, just now.
    bool wants_every_tick = false;
    bool may_be_busy = false;            ///< It has grabbed or stepped, so its room must hear when it goes.
    bool may_hold = false;               ///< It has grabbed in this session.
    bool may_have_copies = false;        ///< Its room must hear when its place is given up.
    std::optional<v1::Close> dismissal;  ///< Why it may stay no longer.

    /// It came before its room's rules were known, and must go if they lock it.
    std::optional<v1::Close> dismissal_if_locked;

    [[nodiscard]] bool is_host() const { return person.role() == v1::ROLE_HOST; }
    [[nodiscard]] bool is_present() const { return session && !dismissal; }
    [[nodiscard]] room::Actor actor() const { return {PersonId{person.id()}, person.role(), person.name()}; }
};

inline v1::Close closing(v1::Close::Reason reason, const std::string& message) {
    v1::Close close;
    close.set_reason(reason);
    close.set_message(message);
    return close;
}

}  // namespace tautline::net
