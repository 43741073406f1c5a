#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>

namespace tautline {

/// Lets each counter through once, in any order, unless it is too far behind the highest to be remembered.
class ReplayWindow {
public:
    /// Datagrams. A large world sends thousands a second, and jitter reorders a tenth of a second of them.
    static constexpr std::size_t span = 4096;

    [[nodiscard]] bool is_fresh(std::uint64_t counter) const {
        return counter > highest_ || (highest_ - counter < span && !seen_[counter % span]);
    }

    /// Call only for a fresh counter whose datagram proved genuine, or a forgery could move the window.
    void record(std::uint64_t counter) {
        if (counter > highest_ && counter - highest_ >= span) {
            seen_.reset();
            highest_ = counter;
        }
        while (highest_ < counter) seen_[++highest_ % span] = false;
        seen_[counter % span] = true;
    }

private:
    std::uint64_t highest_ = 0;
    std::bitset<span> seen_;
};

}  // namespace tautline
