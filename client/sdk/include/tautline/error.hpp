#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace tautline {

/// More codes may be added, so give a `switch` a default.
enum class ErrorCode : std::uint8_t {
    refused,  ///< For a reason that this version of the SDK has no code for.
    unknown_body,
    fixed_body,
    not_finite,
    over_limit,
    busy,
    unsupported,
    version_mismatch,
    server_full,
    cannot_connect,
    server_stopped,
    connection_lost,
    protocol_error,
    closed,  ///< By this client's own `close`.
    timed_out,
    invalid,          ///< An edit that the world cannot take.
    outcome_unknown,  ///< The server restarted, or forgot this client, before it answered. The command is not repeated.
    wrong_password,   ///< Or none, where one is needed.
    too_many_attempts,
    tls_required,
    tls_failed,
    forbidden,  ///< By the client's role or the room's rules.
    wrong_token,
    unknown_room,
    unknown_person,
    unknown_state,
    room_closed,
    kicked,
    cannot_store,     ///< The server takes no changes while it cannot write its data folder or database.
    not_stored,       ///< The command did apply, but is lost if the server stops before it can write again.
    barrier_timeout,  ///< The message names who was missing.
    nothing_to_undo,
    changed_since,  ///< Someone else has changed, or built on, what an undo or a redo would touch.
    needs_force,    ///< The undo or redo would put aside a world that is not only this host's doing.
    locked,         ///< The room takes nobody new.
    moved,          ///< A host sent this person to the room in `ConnectionStatus::moved_to`.
    room_full,      ///< It has no free seat, and neither has any match of it.
    wrong_code,     ///< Or none, where the room needs one.
};

/// `what()` is one line, safe to print, with the cause and any remedy.
class Error : public std::runtime_error {
public:
    Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

    [[nodiscard]] ErrorCode code() const { return code_; }

private:
    ErrorCode code_;
};

/// The server said no, to a command or to joining. A refused command changed nothing, unless the message says
/// otherwise.
class Refused : public Error {
public:
    using Error::Error;
};

/// The connection could not be made or has ended, or a command's answer was lost with it.
class ConnectionError : public Error {
public:
    using Error::Error;
};

/// A call gave up waiting. The connection stays open, and a command may still apply.
class TimedOut : public Error {
public:
    explicit TimedOut(const std::string& message) : Error(ErrorCode::timed_out, message) {}
};

}  // namespace tautline
