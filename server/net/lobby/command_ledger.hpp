#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <set>

#include <tautline/v1/journal.pb.h>

#include "server/room/outcome.hpp"

namespace tautline::net {

/// One player's commands, from their arrival until the client has their replies. It outlives a connection, which is
/// what makes a command apply once however often it is sent.
class CommandLedger {
public:
    /// With `keeps_replies`, a reply that was sent stays until it is acknowledged.
    explicit CommandLedger(bool keeps_replies) : keeps_replies_(keeps_replies) {}

    /// Carries on from what was stored, and from what the client says that it has had. Empty if those do not fit.
    [[nodiscard]] static std::optional<CommandLedger> restore(const v1::StoredPlayer& stored, std::uint64_t answered,
                                                              std::uint64_t last_reply);

    [[nodiscard]] std::uint64_t last_number() const { return last_number_; }
    [[nodiscard]] std::uint64_t acknowledged() const { return acknowledged_; }
    [[nodiscard]] std::size_t open_commands() const { return awaited_ + due_.size() + sent_.size(); }
    [[nodiscard]] std::size_t open_bulky() const { return bulky_.size(); }

    /// Enters the next command, whose outcome must follow through `settle`.
    void enter(bool is_bulky);
    void settle(room::Outcome outcome);

    /// Null if no outcome waits to be sent.
    [[nodiscard]] const room::Outcome* next_due() const { return due_.empty() ? nullptr : &due_.front(); }
    [[nodiscard]] room::Outcome take_due();

    /// The client has every reply up to this number.
    void acknowledge(std::uint64_t number);

    /// States and attachments are too large to keep for a client that may not return.
    void drop_bulk();

    /// Makes every reply that was not acknowledged due again.
    void rewind();

private:
    bool keeps_replies_;
    std::uint64_t last_number_ = 0;
    std::uint64_t acknowledged_ = 0;
    std::size_t awaited_ = 0;
    std::deque<room::Outcome> due_;
    std::deque<v1::Reply> sent_;
    std::set<std::uint64_t> bulky_;  ///< The commands whose state or attachment is awaited or due.
};

}  // namespace tautline::net
