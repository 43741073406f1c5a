#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <utility>

#include "common/time.hpp"
#include "server/room/room.hpp"

namespace tautline::app {

/// How a room is doing, written by its thread and read by the network's.
class Gauge {
public:
    void show(const room::Room& room, bool running) {
        const std::scoped_lock lock(mutex_);
        status_.set_title(room.sandbox().live().scene().title);
        status_.set_tick(room.tick());
        status_.set_bodies(room.world().count<BodyId>());
        status_.set_running(running);
    }

    void count_tick(Duration cost, Duration dropped, Time now) {
        const std::scoped_lock lock(mutex_);
        if (now >= window_end_) {
            earlier_ = std::exchange(current_, {});
            window_end_ = now + window;
        }
        current_ = {current_.ticks + 1, current_.total + cost, std::max(current_.most, cost)};
        status_.set_ticks(status_.ticks() + 1);
        status_.set_dropped_time(status_.dropped_time() + to_seconds(dropped));
    }

    [[nodiscard]] v1::RoomStatus read() const {
        const std::scoped_lock lock(mutex_);
        v1::RoomStatus status = status_;
        const auto ticks = static_cast<double>(std::max<std::uint64_t>(earlier_.ticks + current_.ticks, 1));
        status.set_mean_tick_cost(to_seconds(earlier_.total + current_.total) / ticks);
        status.set_max_tick_cost(to_seconds(std::max(earlier_.most, current_.most)));
        return status;
    }

private:
    static constexpr std::chrono::seconds window{3};

    struct Costs {
        std::uint64_t ticks = 0;
        Duration total{};
        Duration most{};
    };

    mutable std::mutex mutex_;
    v1::RoomStatus status_;
    Costs earlier_;
    Costs current_;
    Time window_end_;
};

}  // namespace tautline::app
