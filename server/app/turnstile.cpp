#include "server/app/turnstile.hpp"

namespace tautline::app {

Turnstile::Turn::Turn(Turnstile& turnstile, Duration expected_cost) : turnstile_(turnstile) {
    if (expected_cost > max_cost) return;
    std::unique_lock lock(turnstile_.mutex_);
    if (turnstile_.places_ > 0) {
        --turnstile_.places_;
        has_place_ = true;
        return;
    }
    const auto place_in_line = turnstile_.waiting_.insert(turnstile_.waiting_.end(), this);
    if (!called_.wait_for(lock, turnstile_.max_wait_, [this] { return has_place_; }))
        turnstile_.waiting_.erase(place_in_line);
}

Turnstile::Turn::~Turn() {
    if (!has_place_) return;
    const std::scoped_lock lock(turnstile_.mutex_);
    if (turnstile_.waiting_.empty()) {
        ++turnstile_.places_;
        return;
    }
    Turn& next = *turnstile_.waiting_.front();
    turnstile_.waiting_.pop_front();
    next.has_place_ = true;
    next.called_.notify_one();
}

}  // namespace tautline::app
