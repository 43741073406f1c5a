#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <thread>
#include <vector>

#include "server/physics/budget.hpp"

namespace tautline::physics {

/// Threads that share out numbered tasks with the caller. They spin briefly between jobs, since a step hands out
/// many that last microseconds, and they start only when there is first something to share. If the system
/// refuses a thread, the count falls to those that there are. Different threads may use them in turn, never at once.
class Workers {
public:
    Workers() = default;
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;
    Workers(Workers&&) = delete;
    Workers& operator=(Workers&&) = delete;
    ~Workers() { set_count(1); }

    /// Counts the caller.
    void set_count(std::size_t count);
    [[nodiscard]] std::size_t count() const { return count_; }

    /// Calls `task(index, worker)` for each index below `tasks`, and returns when all are done. Worker 0 is the caller.
    /// Each task begins with `abandon_if_stopped`. If any throw, one of their exceptions is thrown here.
    template <class Task>
    void run(std::size_t tasks, Task task) {
        if (count_ == 1 || tasks <= 1) {
            for (std::size_t i = 0; i < tasks; ++i) {
                abandon_if_stopped();
                task(i, std::size_t{0});
            }
            return;
        }
        share(tasks, &task, [](void* context, std::size_t index, std::size_t worker) {
            (*static_cast<Task*>(context))(index, worker);
        });
    }

    static constexpr std::size_t max_shares = 16;

    /// How many shares `in_shares` makes of so many items. It does not depend on the threads.
    static std::size_t shares_of(std::size_t items) { return std::clamp<std::size_t>(items / 1000, 1, max_shares); }

    /// Fewer, for a light pass. A thread that is ahead would take small shares from the next, whose cache holds them,
    /// and fetching those costs more than it saves.
    static std::size_t large_shares_of(std::size_t items) {
        return std::bit_floor(std::clamp<std::size_t>(items / 4000, 1, max_shares));
    }

private:
    using Call = void (*)(void* context, std::size_t index, std::size_t worker);

    void share(std::size_t tasks, void* context, Call call);
    void start_threads();
    void take_tasks(std::size_t worker);
    void serve(std::size_t worker);

    std::size_t count_ = 1;
    std::vector<std::thread> threads_;
    void* context_ = nullptr;
    Call call_ = nullptr;
    Budget* budget_ = nullptr;
    std::exception_ptr failure_;
    std::atomic<bool> failed_ = false;
    std::atomic<bool> stopping_ = false;
    /// Tasks not yet taken, from `front` (low half) up to `back`. The caller takes from the front and the others from
    /// the back, so that from job to job each thread meets much the same data.
    alignas(64) std::atomic<std::uint64_t> untaken_ = 0;
    alignas(64) std::atomic<std::size_t> unfinished_ = 0;
    alignas(64) std::atomic<std::uint32_t> job_ = 0;
};

/// Calls `task(index)` for each index below `tasks`, perhaps at once. `workers` may be null.
template <class Task>
void in_parallel(Workers* workers, std::size_t tasks, Task task) {
    if (workers != nullptr) {
        workers->run(tasks, [&](std::size_t index, std::size_t) { task(index); });
    } else {
        for (std::size_t index = 0; index < tasks; ++index) {
            abandon_if_stopped();
            task(index);
        }
    }
}

/// Calls `task(share, first, last)` in that way for runs of items that together make up `items`. Each begins at
/// a multiple of 16, so that no two write to one vector or cache line.
template <class Task>
void in_shares(Workers* workers, std::size_t items, std::size_t shares, Task task) {
    const auto start = [&](std::size_t share) { return share == shares ? items : items * share / shares / 16 * 16; };
    in_parallel(workers, shares, [&](std::size_t share) { task(share, start(share), start(share + 1)); });
}

template <class Task>
void in_shares(Workers* workers, std::size_t items, Task task) {
    in_shares(workers, items, Workers::shares_of(items), task);
}

}  // namespace tautline::physics
