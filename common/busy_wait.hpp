#pragma once

#include <chrono>
#include <thread>

#include "common/time.hpp"

namespace tautline {

/// Waking a thread on an idle core takes longer than a small world's tick, so both ends of a lock-step look for the
/// other's next word this long before they sleep.
constexpr std::chrono::microseconds busy_wait_limit{200};

/// Gives the core to any other thread that wants it meanwhile.
template <class Condition>
void busy_wait(const Condition& is_ready) {
    const Time end = Clock::now() + busy_wait_limit;
    while (!is_ready() && Clock::now() < end) std::this_thread::yield();
}

}  // namespace tautline
