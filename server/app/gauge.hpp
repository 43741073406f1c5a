#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>

#include "common/time.hpp"
#include "server/room/room.hpp"

namespace tautline::app {

/// A room is stuck once one piece of work has taken this long.
constexpr std::chrono::seconds stuck_after{1};

/// How a room is doing, written by whichever thread runs it and read by any. It begins as recovering.
class Gauge {
public:
    /// `next_tick` is never while its clock stands still.
    void show(const room::Room& room, Time next_tick);

    /// Empty once it is over.
    void show_failure(const std::string& failure);

    /// Call before a command is applied, so that one that never ends is named too, and `take_back` if it was not.
    void note_command(const room::Request& request, std::uint64_t tick);
    void take_back();

    /// `overran` if it took longer than the time that it stands for.
    void note_ticks(bool overran);
    void count_tick(Duration cost, Time now);
    void count_dropped(Duration dropped);
    void note_out_of_memory();

    /// `busy` is how long the room has been at one piece of work.
    [[nodiscard]] v1::RoomStatus read(Duration busy, Time now) const;

    /// The end of a line for the log. Empty if there has been no edit.
    [[nodiscard]] std::string mention_latest_edit() const;

private:
    static constexpr std::chrono::seconds window{3};

    struct Costs {
        std::uint64_t ticks = 0;
        Duration total{};
        Duration most{};
    };

    struct Blame {
        std::optional<v1::LatestEdit> edit;
        bool is_suspect = false;  ///< No tick since the edit has kept to its time, or the latest has not.
    };

    mutable std::mutex mutex_;
    v1::RoomStatus status_;
    Blame latest_;
    Blame before_;
    bool has_world_ = false;
    bool ran_out_of_memory_ = false;
    std::string failure_;
    Time next_tick_ = Time::max();
    Costs earlier_;
    Costs current_;
    Time window_end_;
};

}  // namespace tautline::app
