#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <limits>
#include <stop_token>

namespace tautline::physics {

/// Some work needed more time or memory than it was allowed. It never leaves the step.
class OverBudget : public std::exception {};

/// Counts the work that a step does on all of its threads, and ends it when that is too much or no longer wanted.
/// A unit of work takes about a nanosecond.
///
/// What is spent must follow from the State alone, and never from the threads or from what a cache holds. Whether the
/// sum passes a limit is then the same on every run, although which loop notices is not.
class Budget {
public:
    static constexpr std::uint64_t unlimited = std::numeric_limits<std::int64_t>::max();

    /// While one lives, `spend` on its thread draws on this budget, which may be null. Workers hands the budget on with
    /// its tasks, so that a loop anywhere in the step can spend without being passed it.
    class Scope {
    public:
        explicit Scope(Budget* budget) : outer_(current_) { change_to(budget); }
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        Scope(Scope&&) = delete;
        Scope& operator=(Scope&&) = delete;
        ~Scope() { change_to(outer_); }

    private:
        Budget* outer_;
    };

    explicit Budget(const std::stop_token& stop) : stop_(stop) {}

    /// Allows this much from now on, in place of what was left. Only while no task runs, as with the next two.
    void allow(std::uint64_t work) { limit_ = spent() + work; }
    [[nodiscard]] std::uint64_t spent() const { return spent_ + unsettled_; }
    [[nodiscard]] std::uint64_t left() const { return limit_ - std::min(spent(), limit_); }

    static Budget* current() { return current_; }

    /// Adds up what this thread has spent. Throws Abandoned if a stop was requested, and OverBudget past the limit.
    static void settle();

    friend void spend(std::uint64_t work);
    friend void abandon_if_stopped();

private:
    static constexpr std::uint64_t batch = 20'000;  // Of work between two settlements.

    static void change_to(Budget* budget);

    static constinit inline thread_local Budget* current_ = nullptr;
    static constinit inline thread_local std::uint64_t unsettled_ = 0;

    const std::stop_token& stop_;
    std::uint64_t limit_ = unlimited;
    std::atomic<std::uint64_t> spent_ = 0;
};

/// Every loop of the step whose length is not a small multiple of the world's parts calls this, and so may throw.
inline void spend(std::uint64_t work) {
    Budget::unsettled_ += work;
    if (Budget::unsettled_ >= Budget::batch) [[unlikely]]
        Budget::settle();
}

/// For the other loops, and for work that depends on a cache or on what is being reported.
inline void abandon_if_stopped() {
    if (Budget::current_ != nullptr && Budget::current_->stop_.stop_requested()) [[unlikely]]
        Budget::settle();
}

/// A comparison for a sort that could be long.
template <class Less = std::less<>>
auto stoppable(Less less = {}) {
    return [less](const auto& a, const auto& b) { return abandon_if_stopped(), less(a, b); };
}

/// For a list that is about to outgrow its share of memory.
inline void require_room(std::size_t count, std::size_t most) {
    if (count > most) [[unlikely]]
        throw OverBudget();
}

}  // namespace tautline::physics
