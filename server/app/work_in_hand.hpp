#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <stop_token>

#include "server/app/inbox.hpp"

namespace tautline::app {

/// A rewind whose replay takes longer is answered first, and finished after.
constexpr std::chrono::milliseconds rewind_patience{200};

/// What a room is working on, so that another thread can tell how long that has taken, and abandon it.
class WorkInHand {
public:
    /// `command` is null for the room's own work: a tick, or a recovery. The token holds until the next call.
    [[nodiscard]] std::stop_token begin(const room::Request* command, Time now);
    void end();

    /// Abandons the work if it holds up what must not wait. `must_yield` is as for Pool::Job.
    void watch(const Inbox& inbox, bool must_yield, Time now);

    [[nodiscard]] Duration age(Time now) const;  ///< 0 if there is none.

private:
    struct Work {
        Time start;
        SessionId owner{};
        bool is_hosts_command = false;
        bool is_urgent = false;
        bool is_rewind = false;
    };

    mutable std::mutex mutex_;
    std::optional<Work> work_;
    std::stop_source stop_;
};

}  // namespace tautline::app
