#pragma once

#include <cstdint>
#include <vector>

#include "server/physics/island/frame.hpp"
#include "server/physics/scratch.hpp"
#include "server/physics/step/workers.hpp"

namespace tautline::physics {

/// What each awake body could touch in the coming frame if it kept near its present path.
class Neighbours {
public:
    BoxGrid grid;  ///< Of the bodies' reaches.
    Scratch<Pair> pairs;
    Scratch<std::uint32_t> bodies;     ///< Every awake body, with neighbours mostly side by side.
    Scratch<std::uint64_t> disturbed;  ///< The naps of the sleepers within reach. If any, the search stopped there.
    bool too_fast = false;             ///< Bodies pass so many others that a shorter frame would cost less.

    void find(const State& state, const Layout& layout, double duration, Workers& workers);

private:
    struct alignas(64) Share {
        PairList found;
    };

    Scratch<BoxGrid::Entry> entries_;
    PairList dormant_;
    std::vector<Share> shares_;
};

}  // namespace tautline::physics
