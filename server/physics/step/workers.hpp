#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <thread>
#include <vector>

namespace tautline::physics {

/// Threads that share out numbered tasks with the caller. They spin briefly between jobs, since a step hands out
/// many that last microseconds, and they start only when there is first something to share.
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
    template <class Task>
    void run(std::size_t tasks, Task task) {
        if (count_ == 1 || tasks <= 1) {
            for (std::size_t i = 0; i < tasks; ++i) task(i, std::size_t{0});
            return;
        }
        share(tasks, &task, [](void* context, std::size_t index, std::size_t worker) {
            (*static_cast<Task*>(context))(index, worker);
        });
    }

    /// How many shares `run_in_shares` makes of so many items. It does not depend on the threads.
    static std::size_t shares_of(std::size_t items) { return std::clamp<std::size_t>(items / 1000, 1, 16); }

    /// Calls `task(share, first, last)` for runs of items that together make up `items`.
    template <class Task>
    void run_in_shares(std::size_t items, Task task) {
        const std::size_t shares = shares_of(items);
        run(shares,
            [&](std::size_t share, std::size_t) { task(share, items * share / shares, items * (share + 1) / shares); });
    }

private:
    using Call = void (*)(void* context, std::size_t index, std::size_t worker);

    void share(std::size_t tasks, void* context, Call call);
    void take_tasks(std::size_t worker);
    void serve(std::size_t worker);

    std::size_t count_ = 1;
    std::vector<std::thread> threads_;
    void* context_ = nullptr;
    Call call_ = nullptr;
    std::exception_ptr failure_;
    std::atomic<bool> failed_ = false;
    std::atomic<bool> stopping_ = false;
    /// Tasks not yet taken, from `front` (low half) up to `back`. The caller takes from the front and the others from
    /// the back, so that from job to job each thread meets much the same data.
    alignas(64) std::atomic<std::uint64_t> untaken_ = 0;
    alignas(64) std::atomic<std::size_t> unfinished_ = 0;
    alignas(64) std::atomic<std::uint32_t> job_ = 0;
};

}  // namespace tautline::physics
