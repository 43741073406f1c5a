#include "server/store/writer.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace tautline::store {
namespace {

/// A later record of the room says all that this one does.
bool can_be_spared(const v1::Record& record) {
    return record.has_progress() || (record.has_checkpoint() && record.checkpoint().cause() == v1::Checkpoint::ROUTINE);
}

}  // namespace

Writer::Writer(Folder folder, Report report)
    : folder_(std::move(folder)), report_(std::move(report)), thread_([this] { run(); }) {}

void Writer::stop() {
    if (!thread_.joinable()) return;
    {
        const std::scoped_lock lock(mutex_);
        stopping_ = true;
    }
    changed_.notify_one();
    thread_.join();
}

void Writer::submit(Change change, Report done) {
    std::size_t bytes = 0;
    for (const v1::Record& record : change.records) bytes += sizeof record + record.ByteSizeLong();
    const bool is_spare = !done && !change.erases && std::ranges::all_of(change.records, can_be_spared);
    {
        const std::scoped_lock lock(mutex_);
        if (is_spare && (!failure_.empty() || backlog_bytes_ > max_backlog_bytes)) return;
        backlog_bytes_ += bytes;
        waiting_.push_back(std::move(change));
        if (done) waiters_.push_back(std::move(done));
    }
    changed_.notify_one();
}

std::string Writer::trouble() const {
    const std::scoped_lock lock(mutex_);
    if (failure_.empty() && backlog_bytes_ > max_backlog_bytes) return "the disk cannot keep up";
    return failure_;
}

void Writer::run() {
    std::vector<Change> changes;
    std::unique_lock lock(mutex_);
    for (bool is_last_try = false; !is_last_try;) {
        if (changes.empty()) {
            changed_.wait(lock, [this] { return stopping_ || !waiting_.empty(); });
        } else {
            changed_.wait_for(lock, retry_interval, [this] { return stopping_ || !waiters_.empty(); });
        }
        is_last_try = stopping_;
        std::ranges::move(waiting_, std::back_inserter(changes));
        waiting_.clear();
        const std::vector<Report> waiters = std::exchange(waiters_, {});
        const std::size_t bytes = backlog_bytes_;
        lock.unlock();

        std::string failure;
        try {
            if (!changes.empty()) folder_.write(changes);
            changes.clear();
        } catch (const StoreError& error) {
            failure = error.what();
        }

        lock.lock();
        if (failure.empty()) backlog_bytes_ -= bytes;
        const bool has_changed = std::exchange(failure_, failure) != failure;
        lock.unlock();
        if (has_changed) report_(failure);
        for (const Report& done : waiters) done(failure);
        lock.lock();
    }
}

}  // namespace tautline::store
