#pragma once

#include <cstdint>
#include <vector>

#include "server/physics/island/frame.hpp"
#include "server/physics/step/workers.hpp"

namespace tautline::physics {

/// What each awake body could touch in the coming frame if it kept near its present path.
class Neighbours {
public:
    BoxGrid grid;  ///< Of the bodies' reaches.
    std::vector<Pair> pairs;
    std::vector<std::uint32_t> bodies;     ///< Every awake body, with neighbours mostly side by side.
    std::vector<std::uint64_t> disturbed;  ///< The naps of the sleepers within reach. If any, the search stopped there.
    bool too_fast = false;                 ///< Bodies pass so many others that some pairs were left out.

    void find(const State& state, const Layout& layout, double duration, Workers& workers);

private:
    struct alignas(64) Share {
        PairList found;
    };

    std::vector<BoxGrid::Entry> entries_;
    PairList dormant_;
    std::vector<Share> shares_;
};

}  // namespace tautline::physics
