#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "common/time.hpp"

namespace tautline::app {

/// A fixed number of threads that give turns to whichever jobs are due.
///
/// Only one quick turn runs for each core, so that the network keeps its share however many jobs are behind.
/// A turn that goes on becomes slow, and then heavy, and so gives up its place. A job waits in the line for turns like
/// its latest ones, and each line leaves threads for the quicker ones, so a job holds up none that is quicker.
class Pool {
public:
    class Job;

private:
    using Line = std::multimap<Time, std::shared_ptr<Job>>;  ///< By when each is due.
    enum Pace : std::uint8_t { quick, slow, heavy };

public:
    class Job {
    public:
        Job() = default;
        Job(const Job&) = delete;
        Job& operator=(const Job&) = delete;
        virtual ~Job() = default;

        struct Next {
            Time due = Time::max();
            bool is_urgent = false;  ///< It is due at once, and passes all that are not.
            bool is_done = false;    ///< It has no more turns.
        };

        /// One turn. A job has one at a time.
        virtual Next run() noexcept = 0;

        /// Called every so often, on another thread, while a turn is not quick. `must_yield` asks for it to end,
        /// because it has taken a thread that quicker turns need.
        virtual void watch(bool must_yield) noexcept = 0;

    private:
        friend Pool;
        Line* line_ = nullptr;  ///< Null during a turn, and after the last.
        Line::iterator place_;
        Next woken_;  ///< During a turn.
        Pace pace_ = quick;
        int turns_at_pace_ = 0;  ///< Before it counts as quicker again.
    };

    /// If the system refuses threads it does with fewer, and throws std::system_error only if that leaves none.
    explicit Pool(std::size_t cores);
    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;
    ~Pool() { finish(); }

    /// Keeps the job until it is done. Its first turn is due now.
    void add(std::shared_ptr<Job> job);

    /// Makes it due by then, or else now. It allocates nothing, and neither does a turn.
    void wake(Job& job, bool is_urgent, Time by = {});

    /// Waits until every job is done.
    void finish();

    // These take no lock.
    [[nodiscard]] std::size_t cores() const { return cores_; }  ///< Fewer if threads were refused.
    [[nodiscard]] bool has_job_due(Time now) const { return next_due_.load() <= now; }
    [[nodiscard]] bool has_idle_core() const { return running_[slow] + running_[heavy] < cores_; }

private:
    struct Turn {
        std::shared_ptr<Job> job;  ///< Null while its thread has none.
        Time start;
        Pace first_pace = quick;
        Pace pace = quick;
        bool was_asked_to_yield = false;
    };

    void start(std::size_t threads);
    void work(Turn& turn);
    void give_turn(Pace pace, Turn& turn, std::unique_lock<std::mutex>& lock);
    void enter(Line::node_type node, const Job::Next& next);
    void sleep(std::unique_lock<std::mutex>& lock, Time due);
    void watch();

    [[nodiscard]] static Pace pace_of(Duration turn);
    [[nodiscard]] bool has_place(Pace pace) const;

    /// The line whose first job is due first, of those that have a place for one.
    [[nodiscard]] std::pair<Time, Pace> next_line() const;
    [[nodiscard]] bool holds_up_quicker_jobs(const Turn& turn, Time now) const;

    [[nodiscard]] bool needs_thread();  ///< Also brings `next_due_` up to date.

    /// Sees that a thread will be awake when the next job is due.
    void rouse();

    std::size_t cores_;
    std::size_t slow_places_ = 1;  ///< For heavy turns too.
    std::size_t heavy_places_ = 1;
    std::mutex mutex_;
    std::array<Line, 3> lines_;
    std::array<std::atomic<std::size_t>, 3> running_{};
    std::size_t jobs_ = 0;
    std::atomic<Time> next_due_ = Time::max();
    Time alarm_ = Time::max();  ///< When a sleeping thread will wake by itself.
    bool is_finishing_ = false;
    bool had_turn_ = false;  ///< Since the watcher last looked.
    bool watcher_sleeps_ = false;
    std::condition_variable has_work_;
    std::condition_variable has_turns_;
    std::vector<Turn> turns_;  ///< One for each thread.
    std::vector<std::thread> threads_;
    std::thread watcher_;
};

}  // namespace tautline::app
