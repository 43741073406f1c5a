#pragma once

#include <algorithm>
#include <cstddef>
#include <mutex>
#include <utility>
#include <vector>

#include "server/physics/workers.hpp"

namespace tautline::app {

/// The threads that a server lends to its large rooms' physics, in as many crews as its cores can run.
class Crews {
public:
    /// `size` counts the borrower's own thread.
    Crews(std::size_t size, std::size_t cores) : crews_(size > 1 ? std::max<std::size_t>(cores / size, 1) : 0) {
        for (Crew& crew : crews_) crew.workers.set_count(size);
    }

    /// The workers are the borrower's for as long as this exists.
    struct Loan {
        std::unique_lock<std::mutex> lock;
        physics::Workers* workers = nullptr;  ///< Null if all are lent.
    };

    [[nodiscard]] Loan borrow() {
        for (Crew& crew : crews_) {
            std::unique_lock lock(crew.mutex, std::try_to_lock);
            if (lock) return {std::move(lock), &crew.workers};
        }
        return {};
    }

private:
    struct Crew {
        physics::Workers workers;
        std::mutex mutex;
    };

    std::vector<Crew> crews_;
};

}  // namespace tautline::app
