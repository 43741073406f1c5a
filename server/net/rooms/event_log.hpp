#pragma once

#include <chrono>
#include <cstdint>
#include <deque>

#include "common/protocol/wire.hpp"
#include "common/time.hpp"

namespace tautline::net {

/// A room's latest events. Each client has only a place in it, so a slow one costs nothing more.
class EventLog {
public:
    /// A client that is cut off for this long misses none.
    static constexpr std::chrono::seconds lifetime{60};

    /// Places count from `first`, so that an earlier one reads as a gap.
    explicit EventLog(std::uint64_t first = 0) : first_(first) {}

    void add(v1::Event event);

    /// Call every few seconds. An event's lifetime counts from the first call after it.
    void age(Time now);

    /// The place after the newest.
    [[nodiscard]] std::uint64_t end() const { return first_ + entries_.size(); }

    /// Where a client that names a place goes on. One that is too high is from another run's log.
    [[nodiscard]] std::uint64_t resume_from(std::uint64_t place) const {
        return place <= end() ? place : first_ > 0 ? 0 : end();
    }

    /// Appends messages with what that person wants from `place` on, behind a GAP if some of it is forgotten.
    void read(std::uint64_t place, const v1::Subscription& subscription, std::uint64_t person, Messages& out) const;

private:
    struct Mark {
        Time time;
        std::uint64_t end = 0;  ///< Of the log, at that time.
    };

    std::deque<v1::Event> entries_;
    std::deque<Mark> marks_;
    std::uint64_t first_;
};

}  // namespace tautline::net
