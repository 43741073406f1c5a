#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "common/time.hpp"
#include "server/net/rooms/room_hooks.hpp"

namespace tautline::app {

// Of the commands from all clients that may wait for one room's tick to end.
constexpr std::size_t max_waiting_commands = 65'536;
constexpr std::size_t max_waiting_bytes = 256 * 1024 * 1024;

/// What is on its way from other threads to a room's, or to the manager's.
class Inbox {
public:
    /// What need not wait for the commands before it.
    struct Chores {
        std::optional<net::Attendance> attendance;
        std::vector<std::function<void()>> tasks;
        bool closed = false;
    };

    struct Contents : Chores {
        std::vector<room::Request> requests;  ///< In the order of arrival.
    };

    /// False if it is full or closed. A request that wants no answer is the server's own, and always fits.
    bool add(room::Request request);
    void attend(const net::Attendance& attendance);
    void add_task(std::function<void()> task);
    void close();

    /// Takes all that is there, waiting until `deadline` if nothing is.
    [[nodiscard]] Contents take(Time deadline);
    [[nodiscard]] Chores take_chores();

    /// Whether a waiting command should cut that step short.
    [[nodiscard]] bool interrupts(const room::Request& step);

    /// Whether anything has come since the last `take`. It takes no lock.
    [[nodiscard]] bool stirred() const { return stirred_; }

private:
    template <class Change>
    void change(const Change& make);

    std::mutex mutex_;
    std::condition_variable changed_;
    Contents contents_;
    std::size_t bytes_ = 0;
    std::vector<std::size_t> interruptions_;  ///< The places of the requests that may cut a step short.
    std::atomic<bool> stirred_ = false;
};

}  // namespace tautline::app
