#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>

namespace tautline::room {

/// How many parts the worlds of several rooms may have together, which is what bounds their memory. Any thread may
/// use it.
class PartBudget {
public:
    explicit PartBudget(std::size_t most) : most_(most) {}

    /// As a share of all. It may pass 1.
    [[nodiscard]] double used() {
        const std::scoped_lock lock(mutex_);
        return static_cast<double>(used_) / static_cast<double>(most_);
    }

    /// What one world has of a budget, for as long as this exists. Without a budget it can have any number.
    class Share {
    public:
        explicit Share(std::shared_ptr<PartBudget> budget) : budget_(std::move(budget)) {}
        Share(Share&&) noexcept = default;
        Share& operator=(Share&&) = delete;
        ~Share() { set(0); }

        /// Makes it at least `parts`, before they are built. Throws Refusal if the budget lacks them.
        void claim(std::size_t parts);

        /// For parts that are there already, so it may pass the budget.
        void set(std::size_t parts);

    private:
        std::shared_ptr<PartBudget> budget_;
        std::size_t parts_ = 0;
    };

private:
    std::mutex mutex_;
    std::size_t most_;
    std::size_t used_ = 0;
};

}  // namespace tautline::room
