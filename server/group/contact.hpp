#pragma once

#include <mutex>
#include <string>

#include "common/time.hpp"

namespace tautline::group {

/// How a server stands with its database. It goes by the clock, so a server that wakes after being stopped is in doubt
/// before any of its threads has noticed. Any thread may call any method.
class Contact {
public:
    enum class State : std::uint8_t {
        in_touch,  ///< Its leases hold.
        in_doubt,  ///< They may have been taken.
        away,      ///< It has found that no other server can have taken a room that it still runs.
    };

    [[nodiscard]] State state() const {
        const std::scoped_lock lock(mutex_);
        const Time now = Clock::now();
        return now < leases_end_ ? State::in_touch : now < away_until_ ? State::away : State::in_doubt;
    }

    [[nodiscard]] bool is_in_touch() const { return state() == State::in_touch; }

    /// For how long renewing has gone without a failure or a lapse.
    [[nodiscard]] Duration steady_for() const {
        const std::scoped_lock lock(mutex_);
        const Time now = Clock::now();
        return now < leases_end_ && failure_.empty() ? now - steady_since_ : Duration();
    }

    [[nodiscard]] std::string cause() const {
        const std::scoped_lock lock(mutex_);
        return failure_.empty() ? "the database does not answer" : failure_;
    }

    /// `since` is when it began to see the database, in case that is anew.
    void note_renewal(Time since, Time leases_end) {
        const std::scoped_lock lock(mutex_);
        if (!failure_.empty() || Clock::now() >= leases_end_) steady_since_ = since;
        leases_end_ = leases_end;
        away_until_ = {};
        failure_.clear();
    }

    void note_failure(const std::string& cause) {
        const std::scoped_lock lock(mutex_);
        failure_ = cause;
    }

    void note_away(Time until) {
        const std::scoped_lock lock(mutex_);
        away_until_ = until;
    }

private:
    mutable std::mutex mutex_;
    Time leases_end_;
    Time away_until_;
    Time steady_since_;
    std::string failure_;
};

}  // namespace tautline::group
