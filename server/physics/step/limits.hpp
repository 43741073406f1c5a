#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "server/physics/state.hpp"

namespace tautline::physics {

/// What one frame may use. A moving pile takes some 600 units of work (see Budget) and 1 kB for each part. The work
/// here adds up to under 100 times that, and the lists, but for events, to about 4 kB a part; `./dev bench hostile`
/// measures both.
struct Limits {
    /// A world with fewer parts is allowed as much as one with this many.
    static constexpr std::size_t fewest_parts = 1000;

    Limits() = default;

    /// `length` is the frame's, as a share of the longest. A pile's shortest frames cost about half as much.
    explicit Limits(const State& state, double length = 1) : parts(std::max(state.part_count(), fewest_parts)) {
        for (std::uint64_t* amount : {&work, &wary_work})
            *amount = static_cast<std::uint64_t>(static_cast<double>(*amount) * (1 + 2 * length) / 3);
    }

    std::size_t parts = fewest_parts;

    std::uint64_t flight_work = 1'000 * parts;  ///< Past this, a frame in free flight is left to the islands.

    // Past any of these, the rest of the frame is stepped roughly.
    std::uint64_t work = 35'000'000 + 20'000 * parts;
    std::uint64_t wary_work = 5'000'000 + 6'000 * parts;  ///< For a second try, if the first finished nothing.
    std::size_t pairs = 2'000 + 6 * parts;                ///< With which the islands are stepped.
    std::size_t contacts = 3'000 + 7 * parts;             ///< Those, and the links that an island finds as it goes.
    std::size_t row_blocks = 200 + parts;
    std::size_t later_reaches = 1'000 + 2 * parts;
    std::size_t outsiders = 16 * parts;
    std::size_t catches = 1'000 + 3 * parts / 2;  ///< Discs that lie near strings that wrap, counted for each string.

    // For each of the two passes that then follow.
    std::uint64_t rough_search_work = 1'500 * parts;
    std::uint64_t rough_work = 5'000'000 + 11'000 * parts;
    std::size_t rough_pairs = 1'000 + 5 * parts;
    std::size_t rough_dormant_pairs = 3 * parts;
    std::size_t rough_hub_pairs = parts / 5;

    // Reporting has limits of its own, so that it never changes the motion.
    std::uint64_t zone_work = 5'000'000 + 5'000 * parts;
    std::size_t events = 16 * parts;
    std::size_t waypoints = 20 * parts;
};

/// Deals an amount out among takers in turn. Each may use its own share and half of what is spare, so that a needy one
/// gets far more than its share, yet cannot starve those that come after it.
class Rations {
public:
    Rations(std::uint64_t amount, std::size_t total_weight)
        : spare_(amount / 4), per_weight_((amount - spare_) / std::max<std::size_t>(total_weight, 1)) {}

    [[nodiscard]] std::uint64_t offer(std::size_t weight) const { return per_weight_ * weight + spare_ / 2; }
    void take(std::size_t weight, std::uint64_t used) {
        spare_ += per_weight_ * weight - std::min(used, offer(weight));
    }

private:
    std::uint64_t spare_;
    std::uint64_t per_weight_;
};

}  // namespace tautline::physics
