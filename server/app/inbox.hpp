#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "common/time.hpp"
#include "server/net/rooms/room_hooks.hpp"
#include "server/room/room.hpp"

namespace tautline::app {

// Of the commands from all players that may wait for one room. Hosts have as much again to themselves.
constexpr std::size_t max_waiting_commands = 65'536;
constexpr std::size_t max_waiting_bytes = 256 * 1024 * 1024;

/// How long an urgent command, or the room's closing, waits for other work before that is abandoned.
constexpr std::chrono::milliseconds urgent_patience{100};

/// What is on its way from other threads to a room, or to the manager. It has no clock.
///
/// Each client's commands keep their order. Hosts and players take turns, except that an urgent command, with whatever
/// its sender sent before it, passes all the players' at once, and other hosts' when it has waited too long.
class Inbox {
public:
    /// Gets null if the room has no world to show.
    using Task = std::function<void(const room::Room*)>;

    struct Closing {
        Time since;
        bool is_for_good = false;  ///< Nothing need be stored.
    };

    /// What need not wait for the commands before it.
    struct Chores {
        std::optional<net::Attendance> attendance;
        std::vector<Task> tasks;
        std::optional<Closing> closing;
    };

    struct Waiting {
        room::Request request;
        Time arrival;
        std::size_t bytes = 0;
        bool is_urgent = false;
        bool is_cut_short = false;  ///< It is a long step, and another client's pause has passed it.
    };

    // False if it is full or closed. A request that wants no answer is the server's own, and always fits.
    bool add(room::Request request, Time now);
    bool add_task(Task task);

    void attend(const net::Attendance& attendance);
    void close(Closing closing);

    /// Drops that player's commands unanswered.
    void expel(PersonId person);

    [[nodiscard]] Chores take_chores();
    [[nodiscard]] std::optional<Waiting> take(Time now);

    /// For one that was abandoned. It is no longer urgent, or two hosts could interrupt each other for ever.
    void put_back(Waiting waiting);

    [[nodiscard]] bool has_commands() const;
    [[nodiscard]] bool has_chores() const;
    [[nodiscard]] bool has_urgent() const;

    /// Whether the closing, or another client's urgent command, has waited too long for `owner`'s work. With
    /// `only_first`, a command counts only if its sender has none before it.
    [[nodiscard]] bool is_overdue(SessionId owner, bool only_first, Time now) const;

    /// Whether a long step should end now: also for a pause that has only just come, and if its sender has gone.
    [[nodiscard]] bool interrupts(const room::Request& step, Time now) const;

private:
    struct Queue {
        std::deque<Waiting> waiting;
        std::size_t bytes = 0;
    };

    [[nodiscard]] Queue& queue_for(const room::Request& request);
    [[nodiscard]] Waiting take_from(Queue& queue, std::size_t place);
    [[nodiscard]] std::size_t place_of_next_urgent(Time now) const;
    void cut_short_steps_before(const Waiting& pause);
    [[nodiscard]] bool is_first_of_its_sender(const Waiting& waiting) const;

    mutable std::mutex mutex_;
    Chores chores_;
    Queue hosts_;
    Queue players_;
    std::size_t urgent_ = 0;
    std::size_t departures_ = 0;
    bool hosts_are_next_ = true;
};

}  // namespace tautline::app
