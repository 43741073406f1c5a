#include "server/physics/workers.hpp"

#include <cassert>
#include <utility>

namespace tautline::physics {
namespace {

constexpr int spins_before_yielding = 2'000;
constexpr int spins_before_sleeping = 6'000;

void pause(int spins) {
    if (spins >= spins_before_yielding) {
        std::this_thread::yield();
        return;
    }
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
}

}  // namespace

void Workers::set_count(std::size_t count) {
    if (count == count_) return;
    stopping_ = true;
    ++job_;
    job_.notify_all();
    for (std::thread& thread : threads_) thread.join();
    threads_.clear();
    stopping_ = false;
    count_ = count;
}

void Workers::start_threads() {
    try {
        while (threads_.size() + 1 < count_) threads_.emplace_back(&Workers::serve, this, threads_.size() + 1);
    } catch (const std::exception&) {  // No thread, or no memory for one.
        count_ = threads_.size() + 1;
    }
}

void Workers::share(std::size_t tasks, void* context, Call call) {
    assert(unfinished_ == 0 && "a task hands out no tasks of its own");
    start_threads();
    budget_ = Budget::current();
    context_ = context;
    call_ = call;
    unfinished_ = tasks;
    untaken_ = std::uint64_t{tasks} << 32U;
    ++job_;
    job_.notify_all();
    take_tasks(0);
    for (int spins = 0; unfinished_ != 0; spins = std::min(spins + 1, spins_before_yielding)) pause(spins);
    if (failed_.exchange(false)) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Workers::take_tasks(std::size_t worker) {
    std::size_t done = 0;
    for (std::uint64_t range = untaken_; static_cast<std::uint32_t>(range) < range >> 32U;) {
        const std::uint64_t rest = worker == 0 ? range + 1 : range - (std::uint64_t{1} << 32U);
        if (!untaken_.compare_exchange_weak(range, rest)) continue;
        try {
            const Budget::Scope scope(budget_);
            abandon_if_stopped();
            call_(context_, worker == 0 ? static_cast<std::uint32_t>(range) : rest >> 32U, worker);
        } catch (...) {
            if (!failed_.exchange(true)) failure_ = std::current_exception();
        }
        ++done;
        range = untaken_;
    }
    if (done > 0) unfinished_ -= done;
}

void Workers::serve(std::size_t worker) {
    for (std::uint32_t seen = job_; !stopping_; seen = job_) {
        take_tasks(worker);
        for (int spins = 0; spins < spins_before_sleeping && job_ == seen; ++spins) pause(spins);
        job_.wait(seen);
    }
}

}  // namespace tautline::physics
