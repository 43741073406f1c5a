#pragma once

#include <cstdint>
#include <deque>

#include "common/protocol/wire.hpp"

namespace tautline::net {

/// A room's latest events. Each client has only a place in it, so a slow one costs nothing more.
class EventLog {
public:
    /// `beat` is the feed's.
    void add(v1::Event event, std::uint64_t beat);
    void forget_before(std::uint64_t beat);

    /// The place after the newest.
    [[nodiscard]] std::uint64_t end() const { return first_ + entries_.size(); }

    /// Appends messages with what that person wants from `place` on, behind a GAP if some of it is forgotten.
    void read(std::uint64_t place, const v1::Subscription& subscription, std::uint64_t person, Messages& out) const;

private:
    struct Entry {
        v1::Event event;
        std::uint64_t beat = 0;
    };

    std::deque<Entry> entries_;
    std::uint64_t first_ = 0;
};

}  // namespace tautline::net
