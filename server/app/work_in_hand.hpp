#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <stop_token>

#include "server/app/inbox.hpp"

namespace tautline::app {

/// A rewind whose replay takes longer is answered first, and finished after.
constexpr std::chrono::milliseconds rewind_patience{200};

/// A host's urgent command waits for its own step, as a script expects, unless one tick of that takes longer.
constexpr std::chrono::milliseconds own_tick_patience{250};

/// What a room is working on, so that another thread can tell how long that has taken, and decide to abandon it.
class WorkInHand {
public:
    /// `command` is null for the room's own work: a tick, or a recovery. The token holds until the next call.
    [[nodiscard]] std::stop_token begin(const room::Request* command, Time now);
    void end();

    /// Abandons the work if it holds up what must not wait. `must_yield` is as for Pool::Job.
    void watch(const Inbox& inbox, bool must_yield, Time now);

    /// Whether the latest work was stopped for that, and not just to yield its thread.
    [[nodiscard]] bool gave_way() const;

    [[nodiscard]] Duration age(Time now) const;  ///< 0 if there is none.

private:
    enum class Kind : std::uint8_t { rooms_own, players_command, step, hosts_command, urgent, rewind };

    struct Work {
        Time start;
        Kind kind = Kind::rooms_own;
        SessionId client{};
    };

    [[nodiscard]] static Kind kind_of(const room::Request& command);
    [[nodiscard]] static bool must_give_way(Kind kind, Duration age, const Inbox::Pressure& pressure);

    mutable std::mutex mutex_;
    std::optional<Work> work_;
    std::stop_source stop_;
    bool gave_way_ = false;
};

}  // namespace tautline::app
