#pragma once

#include <stop_token>
#include <utility>

#include "server/physics/world_error.hpp"

namespace tautline::physics {

/// While one lives, `abandon_if_stopped` on its thread looks at this token, which may be null. Workers hands the token
/// on with its tasks, so a loop anywhere in the step can look without being passed it.
class StopScope {
public:
    explicit StopScope(const std::stop_token* token) : outer_(std::exchange(current_, token)) {}
    StopScope(const StopScope&) = delete;
    StopScope& operator=(const StopScope&) = delete;
    StopScope(StopScope&&) = delete;
    StopScope& operator=(StopScope&&) = delete;
    ~StopScope() { current_ = outer_; }

    static const std::stop_token* current() { return current_; }

private:
    static constinit inline thread_local const std::stop_token* current_ = nullptr;
    const std::stop_token* outer_;
};

[[noreturn, gnu::cold, gnu::noinline]] inline void abandon() { throw Abandoned(); }

/// Costs about a nanosecond. Any loop that can run for milliseconds calls it.
inline void abandon_if_stopped() {
    if (const std::stop_token* token = StopScope::current(); token != nullptr && token->stop_requested()) abandon();
}

}  // namespace tautline::physics
