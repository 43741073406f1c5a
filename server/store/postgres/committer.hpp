#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "server/store/postgres/database.hpp"
#include "server/store/postgres/leases.hpp"
#include "server/store/postgres/records.hpp"

namespace tautline::store::postgres {

/// How a server lets go of a lease.
struct Release {
    std::vector<v1::RoomStatus> summaries;
    bool is_wanted = false;  ///< Another server is to take it at once. Otherwise its rooms sleep.
    std::optional<Duration> closes_in;
};

/// Writes a server's rooms on a thread of its own, all that has come in each transaction, which first checks the terms
/// of their leases. What it cannot write it keeps, and tries again. Any thread may call any method, and none waits.
class Committer {
public:
    /// They are called on its thread.
    struct Hooks {
        std::function<void(const Lease&)> on_lost;
        std::function<void(Duration cost, bool failed)> on_commit;
    };

    /// Is called once the change is committed, in the order of asking, and never if the lease is lost first.
    using Done = std::function<void()>;

    /// A room's oldest records go once it has over `retention` bytes.
    Committer(Database& database, std::uint64_t retention, Hooks hooks);
    Committer(const Committer&) = delete;
    Committer& operator=(const Committer&) = delete;
    ~Committer() { stop(); }

    /// Drops what is still waiting.
    void stop();

    void adopt(const Lease& lease);
    void drop(std::int64_t term);
    [[nodiscard]] bool holds(std::int64_t term) const;

    /// Passes over a term that it does not hold. If it throws, it has taken nothing.
    void submit(std::int64_t term, Change&& change, Done done);

    /// After the term's changes so far, which are its last.
    void release(std::int64_t term, Release release, Done done);

    /// Empty unless writing has failed for as long as a lease lasts, or too much is waiting.
    [[nodiscard]] std::string trouble() const;

private:
    struct Tenure {
        std::string family;
        std::int64_t commits = 0;
        bool is_released = false;
    };

    struct Waiting {
        std::int64_t term = 0;
        Change change;
        std::optional<Release> release;
        Done done;
        std::size_t bytes = 0;
    };

    /// One lease's part of a transaction.
    struct Share {
        std::string family;
        std::int64_t commit = 0;  ///< Its number in the term.
        RoomWrites rooms;
        const Release* release = nullptr;
    };

    using Shares = std::map<std::int64_t, Share>;  ///< By term.

    void run();
    void take_batch();
    void write_batch();

    /// Returns the terms that still held. Throws StoreError.
    std::set<std::int64_t> commit();
    void finish_batch(const std::set<std::int64_t>& held);
    void tidy();

    Database& database_;
    std::int64_t retention_;
    Hooks hooks_;

    // The thread's own. A batch stays the same however often it is tried.
    std::unique_ptr<Connection> connection_;
    std::deque<Waiting> batch_;
    Shares shares_;
    Time next_tidying_;

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::map<std::int64_t, Tenure> tenures_;
    std::deque<Waiting> waiting_;
    std::size_t backlog_bytes_ = 0;
    std::string failure_;
    Time failing_since_;
    bool is_stopping_ = false;
    std::thread thread_;
};

}  // namespace tautline::store::postgres
