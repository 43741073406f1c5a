#include "server/app/pool.hpp"

#include <algorithm>
#include <ctime>
#include <span>
#include <system_error>
#include <utility>

namespace tautline::app {
namespace {

// How long a turn has lasted when it becomes one.
constexpr std::chrono::milliseconds slow_turn{10};
constexpr std::chrono::milliseconds heavy_turn{100};

// The system shares the cores between these turns, and only more than this wait in line.
constexpr std::size_t heavy_places_beyond_cores = 2;
constexpr std::size_t places_for_slow_alone = 2;

/// Where the system refuses threads: for the network, the disk, the manager and stopping.
constexpr std::size_t threads_left_for_others = 5;

/// A heavy room also has short turns, for commands, between its ticks.
constexpr int turns_that_keep_a_pace = 3;

/// Jobs are due on this grid, so that one waking of a thread serves many.
using Grid = std::chrono::milliseconds;

/// Unlike real time, it does not make a job slow that the system merely kept waiting.
Duration thread_time() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

Pool::Pool(std::size_t cores) : cores_(cores), turns_(2 * cores + heavy_places_beyond_cores + places_for_slow_alone) {
    try {
        start(turns_.size());
    } catch (const std::system_error&) {
        const std::size_t given = threads_.size();
        finish();
        is_finishing_ = false;
        try {
            start(std::max(given, threads_left_for_others + 1) - threads_left_for_others);
        } catch (const std::system_error&) {
            finish();
            throw;
        }
    }
}

void Pool::start(std::size_t threads) {
    const std::scoped_lock lock(mutex_);
    watcher_ = std::thread([this] { watch(); });
    for (Turn& turn : std::span(turns_).first(threads)) threads_.emplace_back([this, &turn] { work(turn); });
    cores_ = std::clamp<std::size_t>(threads_.size() / 2, 1, cores_);
    slow_places_ = std::max<std::size_t>(threads_.size() - cores_, 1);
    heavy_places_ = slow_places_ - std::min(places_for_slow_alone, slow_places_ - 1);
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
    threads_.clear();
}

void Pool::add(std::shared_ptr<Job> job) {
    Line one{{Time(), std::move(job)}};
    const std::scoped_lock lock(mutex_);
    ++jobs_;
    enter(one.extract(one.begin()), {.due = Time()});
    rouse();
}

void Pool::wake(Job& job, bool is_urgent, Time by) {
    std::unique_lock lock(mutex_);
    const Job::Next next{.due = std::min(by, job.woken_.due), .is_urgent = is_urgent || job.woken_.is_urgent};
    if (job.line_ == nullptr) {
        job.woken_ = next;
    } else if (is_urgent || job.place_->first > std::max(Clock::now(), Time(std::chrono::ceil<Grid>(by)))) {
        enter(job.line_->extract(job.place_), next);
        if (!needs_thread()) return;
        lock.unlock();  // Or the thread would wake only to wait for it, which a bot's every step would pay for.
        has_work_.notify_one();
    }
}

void Pool::enter(Line::node_type node, const Job::Next& next) {
    Job& job = *node.mapped();
    // One that is behind counts as due only now, so that it goes to the back.
    const Time now = Clock::now();
    const Time due = next.due == Time::max() || next.due <= now ? next.due : std::chrono::ceil<Grid>(next.due);
    node.key() = next.is_urgent ? Time() : std::max(due, now);
    job.line_ = &lines_[next.is_urgent ? quick : job.pace_];
    job.place_ = job.line_->insert(std::move(node));
}

Pool::Pace Pool::pace_of(Duration turn) {
    if (turn >= heavy_turn) return heavy;
    return turn >= slow_turn ? slow : quick;
}

bool Pool::has_place(Pace pace) const {
    if (pace == quick) return running_[quick] < cores_;
    return running_[slow] + running_[heavy] < slow_places_ && (pace == slow || running_[heavy] < heavy_places_);
}

std::pair<Time, Pool::Pace> Pool::next_line() const {
    std::pair next(Time::max(), quick);
    for (const Pace pace : {quick, slow, heavy}) {
        if (!lines_[pace].empty() && has_place(pace)) next = std::min(next, {lines_[pace].begin()->first, pace});
    }
    return next;
}

bool Pool::needs_thread() {
    next_due_ = lines_[quick].empty() ? Time::max() : lines_[quick].begin()->first;
    return next_line().first < alarm_;
}

void Pool::rouse() {
    if (needs_thread()) has_work_.notify_one();
}

void Pool::work(Turn& turn) {
    std::unique_lock lock(mutex_);
    while (!is_finishing_ || jobs_ > 0) {
        const auto [due, pace] = next_line();
        if (due <= Clock::now()) {
            give_turn(pace, turn, lock);
        } else {
            sleep(lock, due);
        }
    }
    has_work_.notify_all();
}

void Pool::sleep(std::unique_lock<std::mutex>& lock, Time due) {
    if (due >= alarm_) return has_work_.wait(lock);
    alarm_ = due;
    has_work_.wait_until(lock, due);
    if (alarm_ == due) alarm_ = Time::max();
}

void Pool::give_turn(Pace pace, Turn& turn, std::unique_lock<std::mutex>& lock) {
    Line::node_type node = lines_[pace].extract(lines_[pace].begin());
    Job& job = *node.mapped();
    job.line_ = nullptr;
    turn = {node.mapped(), Clock::now(), pace, pace};
    ++running_[pace];
    had_turn_ = true;
    if (std::exchange(watcher_sleeps_, false)) has_turns_.notify_one();
    rouse();

    lock.unlock();
    const Duration before = thread_time();
    const Job::Next next = job.run();
    const Pace took = pace_of(thread_time() - before);
    lock.lock();

    --running_[turn.pace];
    turn.job.reset();
    const Pace latest = turn.was_asked_to_yield ? turn.pace : took;
    if (latest >= job.pace_ || --job.turns_at_pace_ == 0) {
        job.pace_ = latest;
        job.turns_at_pace_ = turns_that_keep_a_pace;
    }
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

bool Pool::holds_up_quicker_jobs(const Turn& turn, Time now) const {
    // One that is no slower than it began had its place, and is left to end, or it might never.
    if (turn.pace == turn.first_pace) return false;
    const auto is_due = [&](Pace pace) { return !lines_[pace].empty() && lines_[pace].begin()->first <= now; };
    if (turn.pace == heavy && running_[heavy] > heavy_places_ && is_due(slow) && !has_place(slow)) return true;
    return running_[slow] + running_[heavy] == threads_.size() && is_due(quick);
}

void Pool::watch() {
    std::unique_lock lock(mutex_);
    while (!is_finishing_ || jobs_ > 0) {
        const bool is_idle = std::ranges::none_of(turns_, [](const Turn& turn) { return turn.job != nullptr; });
        watcher_sleeps_ = !std::exchange(had_turn_, false) && is_idle && !is_finishing_;
        if (watcher_sleeps_) has_turns_.wait(lock);
        has_turns_.wait_for(lock, slow_turn);
        for (Turn& turn : turns_) {
            const Time now = Clock::now();
            const Pace pace = pace_of(now - turn.start);
            if (!turn.job || pace == quick) continue;
            if (pace > turn.pace) {
                --running_[std::exchange(turn.pace, pace)];
                ++running_[pace];
                rouse();
            }
            const bool must_yield = pace == heavy && holds_up_quicker_jobs(turn, now);
            turn.was_asked_to_yield |= must_yield;
            std::shared_ptr<Job> job = turn.job;
            lock.unlock();
            std::exchange(job, nullptr)->watch(must_yield);
            lock.lock();
        }
    }
}

}  // namespace tautline::app
