#pragma once

#include <functional>
#include <memory>

#include "common/time.hpp"
#include "server/room/part_budget.hpp"

namespace tautline::room {

struct RoomOptions {
    bool keeps_records = false;   ///< For `take_records`.
    bool recovers_later = false;  ///< A room made from records waits for `recover` to redo them.
    std::shared_ptr<PartBudget> budget{};

    /// Times the ticks, which decides only where extra checkpoints fall. By default they take no time.
    std::function<Time()> now = [] { return Time(); };

    bool keeps_barrier = false;  ///< In its records.
};

}  // namespace tautline::room
