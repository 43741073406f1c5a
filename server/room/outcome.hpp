#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include <tautline/v1/command.pb.h>
#include <tautline/snapshot.hpp>

#include "common/protocol/framing.hpp"

namespace tautline::room {

/// What a command came to.
struct Outcome {
    v1::Reply reply;
    std::shared_ptr<const Snapshot> state;
    std::shared_ptr<const std::string> attachment;

    /// The client must first have the events and the room's info as they were by then.
    bool follows_updates = false;

    /// It has been through its player's room's store, as far as it need be.
    bool is_kept = false;

    [[nodiscard]] bool is_bulky() const { return state || attachment; }

    void drop_bulk() {
        state.reset();
        attachment.reset();
    }
};

/// An outcome, and the player that it is for.
struct Answer {
    SessionId player{};
    Outcome outcome;
    bool changed_room = false;
};

/// Thrown where a command turns out to be impossible, before it has changed anything.
class Refusal : public std::runtime_error {
public:
    Refusal(v1::Refusal::Reason reason, const std::string& message) : std::runtime_error(message), reason_(reason) {}

    [[nodiscard]] v1::Refusal::Reason reason() const { return reason_; }

private:
    v1::Refusal::Reason reason_;
};

[[nodiscard]] Outcome refuse(const v1::Command& command, v1::Refusal::Reason reason, const std::string& message);

[[nodiscard]] inline Outcome refuse(const v1::Command& command, const Refusal& refusal) {
    return refuse(command, refusal.reason(), refusal.what());
}

[[nodiscard]] Refusal unknown_room(std::string_view name);
[[nodiscard]] Refusal cannot_store(const std::string& trouble);
[[nodiscard]] Refusal not_stored(const std::string& trouble);

/// What people type to name a person, a room or a state. Throws Refusal.
void check_name(const char* what, const std::string& name, std::size_t max_bytes);

/// For a message, which must stay small whatever name the command held.
[[nodiscard]] std::string quoted_name(std::string_view name);

}  // namespace tautline::room
