#include "server/physics/budget.hpp"

#include <utility>

#include "server/physics/world_error.hpp"

namespace tautline::physics {

void Budget::settle() {
    const std::uint64_t work = std::exchange(unsettled_, 0);
    if (current_ == nullptr) return;
    const std::uint64_t spent = current_->spent_ += work;
    if (current_->stop_.stop_requested()) throw Abandoned();
    if (spent > current_->limit_) throw OverBudget();
}

void Budget::change_to(Budget* budget) {
    if (budget == current_) return;
    if (current_ != nullptr) current_->spent_ += unsettled_;
    unsettled_ = 0;
    current_ = budget;
}

}  // namespace tautline::physics
