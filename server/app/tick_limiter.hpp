#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <list>
#include <mutex>

#include "common/time.hpp"

namespace tautline::app {

/// Lets only a few rooms tick at once, in the order in which they came. The system shares the cores equally between
/// threads, so hundreds of rooms that had all fallen behind would leave the network's one thread with nothing.
class TickLimiter {
public:
    /// A room whose ticks take longer goes round, since it would keep the others waiting.
    static constexpr std::chrono::milliseconds max_cost{2};

    /// After `max_wait` a room goes ahead anyway, as when those inside have suddenly become slow.
    explicit TickLimiter(std::size_t places, Duration max_wait = std::chrono::milliseconds(100))
        : places_(places), max_wait_(max_wait) {}

    /// Holds a place, if it got one, for as long as it exists.
    class Turn {
    public:
        Turn(TickLimiter& tick_limiter, Duration expected_cost);
        Turn(const Turn&) = delete;
        Turn& operator=(const Turn&) = delete;
        ~Turn();

        [[nodiscard]] bool has_place() const { return has_place_; }

    private:
        TickLimiter& tick_limiter_;
        std::condition_variable called_;
        bool has_place_ = false;
    };

private:
    std::mutex mutex_;
    std::size_t places_;
    Duration max_wait_;
    std::list<Turn*> waiting_;
};

}  // namespace tautline::app
