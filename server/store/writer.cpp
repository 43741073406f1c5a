#include "server/store/writer.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "common/memory.hpp"
#include "common/time.hpp"

namespace tautline::store {
namespace {

// Long enough to keep up with the writes in between, each of which may be a failing one's retry.
constexpr std::chrono::milliseconds tidying_turn{100};

}  // namespace

Writer::Writer(Folder folder, Report report, Report warn)
    : folder_(std::move(folder)), report_(std::move(report)), warn_(std::move(warn)), thread_([this] { run(); }) {}

void Writer::stop() {
    if (!thread_.joinable()) return;
    folder_.set_deadline(Clock::now() + max_stop_delay);
    {
        const std::scoped_lock lock(mutex_);
        stopping_ = true;
    }
    changed_.notify_one();
    thread_.join();
}

void Writer::submit(Change&& change, Report done) {
    const std::size_t bytes = change.bytes();
    const bool is_spare = !done && change.can_be_spared();
    {
        const std::scoped_lock lock(mutex_);
        if (is_spare && (!failure_.empty() || backlog_bytes_ > max_backlog_bytes)) return;
        make_space_in(waiting_);
        if (done) waiters_.push_back({std::move(done), change.erases});
        backlog_bytes_ += bytes;
        waiting_.push_back(std::move(change));
    }
    changed_.notify_one();
}

std::string Writer::trouble() const {
    const std::scoped_lock lock(mutex_);
    if (failure_.empty() && backlog_bytes_ > max_backlog_bytes) return "the disk cannot keep up";
    return failure_;
}

void Writer::run() {
    std::unique_lock lock(mutex_);
    for (bool is_last_try = false; !is_last_try;) {
        wait_for_work(lock);
        is_last_try = stopping_;
        std::vector<Change> arrived = std::exchange(waiting_, {});
        const std::vector<Waiter> waiters = std::exchange(waiters_, {});
        const std::size_t bytes = backlog_bytes_;
        lock.unlock();

        for (Change& change : arrived) {
            if (change.erases)
                std::erase_if(additions_, [&](const Change& older) { return older.room == change.room; });
            std::vector<Change>& list = change.erases ? erasures_ : additions_;
            while (!has_memory_for([&list] { make_space_in(list); })) std::this_thread::yield();
            list.push_back(std::move(change));
        }
        const bool erases = !erasures_.empty();
        const std::string failure_to_erase = store(erasures_);
        if (erases && failure_to_erase.empty()) tidy(max_wait_for_space, false);
        const std::string failure = failure_to_erase.empty() ? store(additions_) : failure_to_erase;

        lock.lock();
        if (failure.empty()) backlog_bytes_ -= bytes;
        const bool has_changed = std::exchange(failure_, failure) != failure;
        lock.unlock();
        if (has_changed) has_memory_for([&] { report_(failure); });
        for (const Waiter& waiter : waiters) {
            has_memory_for([&] { waiter.done(waiter.erases ? failure_to_erase : failure); });
        }
        tidy(is_last_try ? max_stop_delay : tidying_turn, !is_last_try);
        lock.lock();
    }
}

void Writer::wait_for_work(std::unique_lock<std::mutex>& lock) {
    if (tidying_ == Tidying::under_way) return;
    const auto has_work = [this] { return stopping_ || (failure_.empty() ? !waiting_.empty() : !waiters_.empty()); };
    if (failure_.empty() && tidying_ == Tidying::done) {
        changed_.wait(lock, has_work);
    } else {
        changed_.wait_for(lock, retry_interval, has_work);
    }
}

std::string Writer::store(std::vector<Change>& changes) {
    std::string failure;
    std::span<const Change> left = changes;
    // A transaction needs its size twice over on the disk, so what does not fit at once may fit in parts.
    for (std::size_t batch = left.size(); !left.empty() && failure.empty();) {
        try {
            folder_.write(left.first(std::min(batch, left.size())));
            left = left.subspan(std::min(batch, left.size()));
        } catch (const DiskFull& error) {
            if (std::exchange(batch, 1) == 1) failure = error.what();
        } catch (const StoreError& error) {
            failure = error.what();
        } catch (const std::bad_alloc&) {
            failure = "out of memory";
        }
    }
    changes.erase(changes.begin(), changes.end() - std::ssize(left));
    return failure;
}

void Writer::tidy(std::chrono::milliseconds limit, bool yields) {
    const auto is_awaited = [this] {
        const std::scoped_lock lock(mutex_);
        return stopping_ || !waiters_.empty();
    };
    const Time end = Clock::now() + limit;
    do {
        try {
            tidying_ = folder_.tidy();
        } catch (const StoreError& error) {
            tidying_ = Tidying::under_way;
            if (warn_) warn_(error.what());
        } catch (const std::bad_alloc&) {
            tidying_ = Tidying::put_off;
        }
    } while (tidying_ == Tidying::under_way && Clock::now() < end && !(yields && is_awaited()));
}

}  // namespace tautline::store
