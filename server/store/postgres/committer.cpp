#include "server/store/postgres/committer.hpp"

#include <algorithm>
#include <utility>

#include "common/memory.hpp"

namespace tautline::store::postgres {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_batch_bytes = 16 * 1024 * 1024;  // A batch ends with the change that passes this.
constexpr Duration commit_patience = 2s;
constexpr Duration commit_retry = 100ms;
constexpr Duration tidying_interval = 1s;
constexpr Duration busy_tidying_interval = 20ms;

void add_releases(const std::vector<std::pair<std::string, const Release*>>& releases,
                  std::vector<Statement>& statements) {
    if (releases.empty()) return;
    Array names(Array::texts);
    Array summaries(Array::bytes);
    Array families(Array::texts);
    Array wanted(Array::numbers);
    Array waits(Array::numbers);
    for (const auto& [family, release] : releases) {
        for (const v1::RoomStatus& summary : release->summaries) {
            names.add(summary.name());
            summaries.add(summary.SerializeAsString());
        }
        families.add(family);
        wanted.add(release->is_wanted ? 1 : 0);
        waits.add(release->closes_in ? std::max<Duration>(*release->closes_in, 0ms) / 1ms : -1);
    }
    statements.emplace_back(R"(
        UPDATE tautline.rooms SET summary = ($2::bytea[])[array_position($1::text[], name)] WHERE name = ANY ($1::text[]))",
                            names, summaries);
    statements.emplace_back(R"(
        UPDATE tautline.leases
        SET server = NULL, is_wanted = ($2::bigint[])[array_position($1::text[], family)] = 1,
            closes_at = now() + nullif(($3::bigint[])[array_position($1::text[], family)], -1) * interval '1 ms'
        WHERE family = ANY ($1::text[]))",
                            families, wanted, waits);
    statements.emplace_back(R"(
        DELETE FROM tautline.leases WHERE family = ANY ($1::text[]) AND family <> 'main'
        AND (SELECT count(*) FROM tautline.rooms WHERE family = leases.family) = 0)",
                            families);
}

}  // namespace

Committer::Committer(Database& database, std::uint64_t retention, Hooks hooks)
    : database_(database),
      retention_(static_cast<std::int64_t>(retention)),
      hooks_(std::move(hooks)),
      connection_(database.connect()),
      thread_([this] { run(); }) {}

void Committer::stop() {
    if (!thread_.joinable()) return;
    {
        const std::scoped_lock lock(mutex_);
        is_stopping_ = true;
        tenures_.clear();
    }
    changed_.notify_one();
    thread_.join();
    batch_.clear();
    waiting_.clear();
}

void Committer::adopt(const Lease& lease) {
    const std::scoped_lock lock(mutex_);
    tenures_[lease.term] = {lease.family};
}

void Committer::drop(std::int64_t term) {
    const std::scoped_lock lock(mutex_);
    tenures_.erase(term);
}

bool Committer::holds(std::int64_t term) const {
    const std::scoped_lock lock(mutex_);
    return tenures_.contains(term);
}

void Committer::submit(std::int64_t term, Change&& change, Done done) {
    const std::size_t bytes = change.bytes();
    const bool is_spare = !done && change.can_be_spared();
    {
        const std::scoped_lock lock(mutex_);
        const auto tenure = tenures_.find(term);
        if (tenure == tenures_.end() || tenure->second.is_released) return;
        if (is_spare && (!failure_.empty() || backlog_bytes_ > max_backlog_bytes)) return;
        Waiting& added = waiting_.emplace_back();
        added = {.term = term, .change = std::move(change), .done = std::move(done), .bytes = bytes};
        backlog_bytes_ += bytes;
    }
    changed_.notify_one();
}

void Committer::release(std::int64_t term, Release release, Done done) {
    {
        const std::scoped_lock lock(mutex_);
        const auto tenure = tenures_.find(term);
        if (tenure == tenures_.end()) return;
        waiting_.push_back({.term = term, .release = std::move(release), .done = std::move(done)});
        tenure->second.is_released = true;
    }
    changed_.notify_one();
}

std::string Committer::trouble() const {
    const std::scoped_lock lock(mutex_);
    if (!failure_.empty() && Clock::now() - failing_since_ >= lease_time) return failure_;
    return backlog_bytes_ > max_backlog_bytes ? "the database cannot keep up" : "";
}

void Committer::run() {
    std::unique_lock lock(mutex_);
    for (;;) {
        if (batch_.empty()) {
            changed_.wait_until(lock, next_tidying_, [this] { return is_stopping_ || !waiting_.empty(); });
        } else {
            changed_.wait_for(lock, commit_retry, [this] { return is_stopping_; });
        }
        if (is_stopping_) return;
        if (batch_.empty()) has_memory_for([this] { take_batch(); });
        lock.unlock();
        const bool had_memory = has_memory_for([this] {
            if (!batch_.empty()) write_batch();
            if (batch_.empty() && Clock::now() >= next_tidying_) tidy();
        });
        if (!had_memory) connection_->close();
        lock.lock();
    }
}

void Committer::take_batch() {
    for (std::size_t bytes = 0; !waiting_.empty() && bytes < max_batch_bytes; waiting_.pop_front())
        bytes += batch_.emplace_back(std::move(waiting_.front())).bytes;
}

void Committer::write_batch() {
    if (shares_.empty()) {
        Shares shares;
        for (const Waiting& one : batch_) {
            Share& share = shares[one.term];
            if (one.release) share.release = &*one.release;
            if (!one.release) share.rooms[one.change.room].add(one.change);
        }
        const std::scoped_lock lock(mutex_);
        std::erase_if(shares, [this](const auto& share) { return !tenures_.contains(share.first); });
        for (auto& [term, share] : shares) {
            share.family = tenures_.at(term).family;
            share.commit = tenures_.at(term).commits + 1;
        }
        shares_ = std::move(shares);
    }
    const Time start = Clock::now();
    try {
        const std::set<std::int64_t> held = commit();
        hooks_.on_commit(Clock::now() - start, false);
        finish_batch(held);
    } catch (const StoreError& error) {
        hooks_.on_commit(Clock::now() - start, true);
        const std::scoped_lock lock(mutex_);
        if (std::exchange(failure_, error.what()).empty()) failing_since_ = start;
    }
}

std::set<std::int64_t> Committer::commit() {
    Array asked(Array::texts);
    for (const auto& [term, share] : shares_) asked.add(share.family);
    // While these rows are locked, nobody can take the leases.
    const Statement lock_leases(
        "SELECT term, commits FROM tautline.leases WHERE family = ANY ($1::text[]) AND server = $2::bigint FOR UPDATE",
        asked, database_.id());
    const Rows leases = connection_->run({Statement("BEGIN"), lock_leases}, commit_patience).back();

    std::set<std::int64_t> held;
    Array families(Array::texts);
    Array commits(Array::numbers);
    std::vector<const RoomWrites*> writes;
    std::vector<std::pair<std::string, const Release*>> releases;
    for (int row = 0; row < leases.size(); ++row) {
        const auto found = shares_.find(leases.number(row, 0));
        if (found == shares_.end()) continue;
        const auto& [term, share] = *found;
        // With none missing, an earlier try was committed after all. With more, the database has lost some.
        const std::int64_t missing = share.commit - leases.number(row, 1);
        if (missing != 0 && missing != 1) continue;
        held.insert(term);
        families.add(share.family);
        commits.add(share.commit);
        if (missing == 1) writes.push_back(&share.rooms);
        if (share.release != nullptr) releases.emplace_back(share.family, share.release);
    }

    // This writes even for an earlier try, and so waits until a standby has that too.
    std::vector<Statement> statements;
    statements.emplace_back(
        "UPDATE tautline.leases SET commits = ($2::bigint[])[array_position($1::text[], family)] "
        "WHERE family = ANY ($1::text[])",
        families, commits);
    write_rooms(writes, retention_, statements);
    add_releases(releases, statements);
    statements.emplace_back("COMMIT");
    connection_->run(statements, commit_patience);
    return held;
}

void Committer::finish_batch(const std::set<std::int64_t>& held) {
    std::deque<Waiting> batch;
    std::vector<Lease> lost;
    lost.reserve(shares_.size());
    {
        const std::scoped_lock lock(mutex_);
        failure_.clear();
        batch.swap(batch_);
        for (auto& [term, share] : shares_) {
            const auto tenure = tenures_.find(term);
            if (tenure == tenures_.end()) continue;
            tenure->second.commits = share.commit;
            if (held.contains(term)) continue;
            lost.push_back({std::move(share.family), term});
            tenures_.erase(tenure);
        }
        shares_.clear();
        for (const Waiting& one : batch) backlog_bytes_ -= one.bytes;
    }
    for (const Waiting& one : batch) {
        if (one.done && held.contains(one.term)) has_memory_for(one.done);
    }
    for (const Lease& lease : lost) hooks_.on_lost(lease);
}

void Committer::tidy() {
    bool has_more = false;
    try {
        has_more = delete_closed_rooms(*connection_);
    } catch (const StoreError&) {  // NOLINT(bugprone-empty-catch): it can wait, and a commit reports the cause.
    }
    next_tidying_ = Clock::now() + (has_more ? busy_tidying_interval : tidying_interval);
}

}  // namespace tautline::store::postgres
