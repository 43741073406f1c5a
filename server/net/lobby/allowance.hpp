#pragma once

#include <algorithm>

#include "common/time.hpp"

namespace tautline::net {

/// Holds something to a steady rate, while letting a burst through.
class Allowance {
public:
    struct Rate {
        Duration interval{};  ///< What each use costs.
        Duration credit{};    ///< How much may be spent at once. At least one interval.
    };

    /// How long until the next use is allowed; zero if it is now.
    [[nodiscard]] Duration wait(const Rate& rate, Time now) const {
        return std::max(std::max(paid_off_, now) - now + rate.interval - rate.credit, Duration{});
    }

    void spend(const Rate& rate, Time now) { paid_off_ = std::max(paid_off_, now) + rate.interval; }

private:
    Time paid_off_ = Time::min();
};

}  // namespace tautline::net
