#include "server/app/tick_limiter.hpp"

namespace tautline::app {

TickLimiter::Turn::Turn(TickLimiter& tick_limiter, Duration expected_cost) : tick_limiter_(tick_limiter) {
    if (expected_cost > max_cost) return;
    std::unique_lock lock(tick_limiter_.mutex_);
    if (tick_limiter_.places_ > 0) {
        --tick_limiter_.places_;
        has_place_ = true;
        return;
    }
    const auto place_in_line = tick_limiter_.waiting_.insert(tick_limiter_.waiting_.end(), this);
    if (!called_.wait_for(lock, tick_limiter_.max_wait_, [this] { return has_place_; }))
        tick_limiter_.waiting_.erase(place_in_line);
}

TickLimiter::Turn::~Turn() {
    if (!has_place_) return;
    const std::scoped_lock lock(tick_limiter_.mutex_);
    if (tick_limiter_.waiting_.empty()) {
        ++tick_limiter_.places_;
        return;
    }
    Turn& next = *tick_limiter_.waiting_.front();
    tick_limiter_.waiting_.pop_front();
    next.has_place_ = true;
    next.called_.notify_one();
}

}  // namespace tautline::app
