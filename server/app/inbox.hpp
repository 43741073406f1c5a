#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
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

/// A host's command, or the room's closing, is overdue once it has waited this long.
constexpr std::chrono::milliseconds host_patience{100};

/// What is on its way from other threads to a room, or to the manager. It has no clock.
///
/// Commands leave in the order of their arrival until a host's is overdue. The hosts' and the players' then take turns,
/// except that an urgent one passes them all. Each client's own commands always keep their order.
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
        std::uint64_t number = 0;  ///< In the order of arrival.
        std::size_t bytes = 0;
        bool is_urgent = false;
        bool was_abandoned = false;
        bool is_outrun = false;  ///< An urgent command has passed it that would have undone it or cut it short.
    };

    // False if it is full or closed. A request with no player, or a player's last, fits however full it is.
    bool add(room::Request request, Time now);
    bool add_task(Task task);

    void attend(const net::Attendance& attendance);
    void close(Closing closing);

    /// Drops that player's commands unanswered, also one that has been taken if it is then put back.
    void expel(PersonId person);

    [[nodiscard]] Chores take_chores();
    [[nodiscard]] std::optional<Waiting> take(Time now);

    /// For the latest that was taken, if it was abandoned.
    void put_back(Waiting waiting);

    [[nodiscard]] bool has_commands() const;
    [[nodiscard]] bool has_chores() const;
    [[nodiscard]] bool has_urgent() const;

    /// It is closing, but not for good.
    [[nodiscard]] bool is_stopping() const;

    /// What waits for the work that a room is doing for a client, or for itself if that is 0.
    struct Pressure {
        bool closing = false;       ///< It is overdue, as the next three are.
        bool own_urgent = false;    ///< From that client.
        bool other_urgent = false;  ///< From another.
        bool ready_urgent = false;  ///< Likewise, and it can follow at once and has not been abandoned itself.
        bool other_pause = false;   ///< However new.
        bool has_gone = false;      ///< That person's connection has ended.
        bool was_expelled = false;  ///< The sender of the latest command that was taken.
    };

    [[nodiscard]] Pressure pressure_on(SessionId client, PersonId person, Time now) const;

private:
    struct Queue {
        std::deque<Waiting> waiting;
        std::size_t bytes = 0;
    };

    [[nodiscard]] Queue& queue_for(const room::Request& request);
    void count_in(Queue& queue, const Waiting& waiting);
    [[nodiscard]] Waiting take_from(Queue& queue, const Waiting& chosen);
    [[nodiscard]] Waiting take_urgent(const Waiting& oldest);
    [[nodiscard]] const Waiting& first_from(SessionId sender) const;
    [[nodiscard]] bool is_ready(const Waiting& one) const;

    mutable std::mutex mutex_;
    Chores chores_;
    Queue hosts_;
    Queue players_;
    std::uint64_t arrivals_ = 0;
    std::size_t urgent_ = 0;
    std::size_t departures_ = 0;
    bool hosts_are_next_ = true;
    std::optional<PersonId> taken_from_;  ///< The player whose command was the latest to be taken.
    bool taken_was_expelled_ = false;
};

}  // namespace tautline::app
