#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "server/store/folder.hpp"

namespace tautline::store {

constexpr std::chrono::seconds retry_interval{1};

/// For this long, the answer to an erasure waits for its space to be freed. The rest is freed between other writes.
constexpr std::chrono::milliseconds max_wait_for_space{150};

/// For this long, a stop may tidy or wait for a lock.
constexpr std::chrono::milliseconds max_stop_delay{300};

/// Writes to a folder on a thread of its own, as many changes as have come in each transaction. What it cannot write
/// it keeps, in order, and tries again. Erasures go first, since they make room for the rest.
class Writer {
public:
    /// Takes the trouble, or nothing if all is well. It is called on the writer's thread.
    using Report = std::function<void(const std::string& trouble)>;

    /// `report` hears when trouble begins and ends, and `warn` of damage that keeps space from being freed.
    Writer(Folder folder, Report report, Report warn = {});
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;

    ~Writer() { stop(); }

    /// Has a last try at what is waiting, and takes no more. `trouble` then tells whether any of it was lost.
    void stop();

    /// Never waits for the disk. Any `done` is called once, after the first try. If it throws, it has taken nothing.
    void submit(Change&& change, Report done = {});

    /// Empty unless changes cannot be stored just now, and so should not be made.
    [[nodiscard]] std::string trouble() const;

private:
    struct Waiter {
        Report done;
        bool erases = false;
    };

    void run();
    void wait_for_work(std::unique_lock<std::mutex>& lock);

    /// Stores as many as it can, in order, and removes them. Returns the trouble with the next.
    std::string store(std::vector<Change>& changes);

    /// Takes at least one step, and more until the time is up or, if it `yields`, someone waits for a write.
    void tidy(std::chrono::milliseconds limit, bool yields);

    Folder folder_;
    Report report_;
    Report warn_;

    // The thread's own.
    std::vector<Change> erasures_;
    std::vector<Change> additions_;
    Tidying tidying_ = Tidying::under_way;

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Change> waiting_;
    std::vector<Waiter> waiters_;
    std::size_t backlog_bytes_ = 0;
    std::string failure_;
    bool stopping_ = false;
    std::thread thread_;
};

}  // namespace tautline::store
