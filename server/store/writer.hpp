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

/// Beyond this much that waits for the disk, the writer is in trouble.
constexpr std::size_t max_backlog_bytes = 256 * 1024 * 1024;
constexpr std::chrono::seconds retry_interval{1};

/// Writes to a folder on a thread of its own, as many changes as have come in each transaction. What it cannot write
/// it keeps, in order, and tries again.
class Writer {
public:
    /// Takes the trouble, or nothing if all is well. It is called on the writer's thread.
    using Report = std::function<void(const std::string& trouble)>;

    /// `report` hears when trouble begins and ends.
    Writer(Folder folder, Report report);
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;

    ~Writer() { stop(); }

    /// Has a last try at what is waiting, and takes no more. `trouble` then tells whether any of it was lost.
    void stop();

    /// Never waits for the disk. Any `done` is called once, after the first try.
    void submit(Change change, Report done = {});

    /// Empty unless changes cannot be stored just now, and so should not be made.
    [[nodiscard]] std::string trouble() const;

private:
    void run();

    Folder folder_;
    Report report_;
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Change> waiting_;
    std::vector<Report> waiters_;
    std::size_t backlog_bytes_ = 0;
    std::string failure_;
    bool stopping_ = false;
    std::thread thread_;
};

}  // namespace tautline::store
