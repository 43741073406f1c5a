#include "server/app/pool.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

namespace tautline::app {
namespace {

/// Besides one for each core. The system shares the cores between slow turns, and only more than this wait in line.
constexpr std::size_t spare_slow_places = 4;

/// A heavy room also has short turns, for commands, between its ticks.
constexpr int turns_that_stay_slow = 3;

/// Jobs are due on this grid, so that one waking of a thread serves many.
using Grid = std::chrono::milliseconds;

}  // namespace

Pool::Pool(std::size_t cores) : cores_(cores), turns_(2 * cores + spare_slow_places) {
    std::unique_lock lock(mutex_);
    watcher_ = std::thread([this] { watch(); });
    try {
        for (Turn& turn : turns_) threads_.emplace_back([this, &turn] { work(turn); });
    } catch (const std::system_error&) {
        if (threads_.empty()) {
            lock.unlock();
            finish();
            throw;
        }
    }
    cores_ = std::clamp<std::size_t>(threads_.size() / 2, 1, cores);
    slow_places_ = std::max<std::size_t>(threads_.size() - cores_, 1);
}

void Pool::finish() {
    if (!watcher_.joinable()) return;
    {
        const std::scoped_lock lock(mutex_);
        is_finishing_ = true;
    }
    has_work_.notify_all();
    for (std::thread& thread : threads_) thread.join();
    has_turns_.notify_one();
    watcher_.join();
}

void Pool::add(std::shared_ptr<Job> job) {
    Line one{{Time(), std::move(job)}};
    const std::scoped_lock lock(mutex_);
    ++jobs_;
    enter(one.extract(one.begin()), {.due = Time()});
    rouse();
}

void Pool::wake(Job& job, bool is_urgent) {
    const std::scoped_lock lock(mutex_);
    const Job::Next now{.due = Time(), .is_urgent = is_urgent || job.woken_.is_urgent};
    if (job.line_ == nullptr) {
        job.woken_ = now;
    } else if (is_urgent || job.place_->first > Clock::now()) {
        enter(job.line_->extract(job.place_), now);
        rouse();
    }
}

void Pool::enter(Line::node_type node, const Job::Next& next) {
    Job& job = *node.mapped();
    // One that is behind counts as due only now, so that it goes to the back.
    const Time now = Clock::now();
    const Time due = next.due == Time::max() || next.due <= now ? next.due : std::chrono::ceil<Grid>(next.due);
    node.key() = next.is_urgent ? Time() : std::max(due, now);
    job.line_ = next.is_urgent || job.slow_turns_to_come_ == 0 ? &quick_ : &slow_;
    job.place_ = job.line_->insert(std::move(node));
}

Time Pool::due_in(const Line& line) const {
    const bool has_place = &line == &quick_ ? quick_turns_ < cores_ : slow_turns_ < slow_places_;
    return has_place && !line.empty() ? line.begin()->first : Time::max();
}

void Pool::rouse() {
    next_due_ = quick_.empty() ? Time::max() : quick_.begin()->first;
    if (std::min(due_in(quick_), due_in(slow_)) < alarm_) has_work_.notify_one();
}

void Pool::work(Turn& turn) {
    std::unique_lock lock(mutex_);
    while (!is_finishing_ || jobs_ > 0) {
        Line& line = due_in(quick_) <= due_in(slow_) ? quick_ : slow_;
        turn.start = Clock::now();
        due_in(line) <= turn.start ? give_turn(line, turn, lock) : sleep(lock);
    }
    has_work_.notify_all();
}

void Pool::sleep(std::unique_lock<std::mutex>& lock) {
    const Time due = std::min(due_in(quick_), due_in(slow_));
    if (due >= alarm_) return has_work_.wait(lock);
    alarm_ = due;
    has_work_.wait_until(lock, due);
    if (alarm_ == due) alarm_ = Time::max();
}

void Pool::give_turn(Line& line, Turn& turn, std::unique_lock<std::mutex>& lock) {
    Line::node_type node = line.extract(line.begin());
    Job& job = *node.mapped();
    job.line_ = nullptr;
    turn.job = node.mapped();
    turn.is_slow = turn.began_slow = &line == &slow_;
    turn.is_slow ? ++slow_turns_ : ++quick_turns_;
    had_turn_ = true;
    if (std::exchange(watcher_sleeps_, false)) has_turns_.notify_one();
    rouse();

    lock.unlock();
    Job::Next next = job.run();
    const bool was_long = Clock::now() - turn.start >= long_turn;
    lock.lock();

    turn.is_slow ? --slow_turns_ : --quick_turns_;
    turn.job.reset();
    job.slow_turns_to_come_ = was_long ? turns_that_stay_slow : std::max(job.slow_turns_to_come_ - 1, 0);
    const Job::Next woken = std::exchange(job.woken_, {});
    if (next.is_done) {
        --jobs_;
        lock.unlock();
        node = {};  // The job may end here.
        lock.lock();
    } else {
        enter(std::move(node), {.due = std::min(next.due, woken.due), .is_urgent = next.is_urgent || woken.is_urgent});
    }
}

void Pool::watch() {
    std::unique_lock lock(mutex_);
    while (!is_finishing_ || jobs_ > 0) {
        watcher_sleeps_ = !std::exchange(had_turn_, false) && quick_turns_ + slow_turns_ == 0 && !is_finishing_;
        if (watcher_sleeps_) has_turns_.wait(lock);
        has_turns_.wait_for(lock, long_turn);
        for (Turn& turn : turns_) {
            const Time now = Clock::now();
            if (!turn.job || now - turn.start < long_turn) continue;
            if (!std::exchange(turn.is_slow, true)) {
                --quick_turns_;
                ++slow_turns_;
                rouse();
            }
            const bool must_yield = !turn.began_slow && slow_turns_ == threads_.size() && has_job_due(now);
            std::shared_ptr<Job> job = turn.job;
            lock.unlock();
            std::exchange(job, nullptr)->watch(must_yield);
            lock.lock();
        }
    }
}

}  // namespace tautline::app
