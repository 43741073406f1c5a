#pragma once

#include <chrono>
#include <optional>
#include <utility>

#include "common/time.hpp"

namespace tautline::app {

/// Sums something that can happen every tick, so that the log gets a line at once and then one every so often.
template <class Amount>
class Tally {
public:
    /// The sum to report now, if any.
    std::optional<Amount> add(Amount amount, Time now) {
        sum_ += amount;
        if (sum_ == Amount{} || now < next_report_) return std::nullopt;
        next_report_ = now + report_interval;
        return std::exchange(sum_, {});
    }

private:
    static constexpr std::chrono::seconds report_interval{5};

    Amount sum_{};
    Time next_report_;
};

}  // namespace tautline::app
