#include "server/room/part_budget.hpp"

#include <fmt/format.h>

#include "server/room/outcome.hpp"

namespace tautline::room {

void PartBudget::Share::claim(std::size_t parts) {
    if (!budget_ || parts <= parts_) return;
    const std::scoped_lock lock(budget_->mutex_);
    if (budget_->used_ + (parts - parts_) > budget_->most_) {
        throw Refusal(v1::Refusal::OVER_LIMIT,
                      fmt::format("the server's rooms have {} parts, and no space for {} more; close a room or some "
                                  "copies, or raise its --max-total-parts from {}",
                                  budget_->used_, parts - parts_, budget_->most_));
    }
    budget_->used_ += parts - std::exchange(parts_, parts);
}

void PartBudget::Share::set(std::size_t parts) {
    if (!budget_ || parts == parts_) return;
    const std::scoped_lock lock(budget_->mutex_);
    budget_->used_ = budget_->used_ + parts - std::exchange(parts_, parts);
}

}  // namespace tautline::room
