#pragma once

#include <cstdint>

#include "server/physics/world.hpp"

namespace tautline::stress {

/// FNV-1a, a word at a time.
class Hash {
public:
    void add(std::uint64_t word) {
        value_ = (value_ ^ word) * 0x100000001B3U;
        value_ ^= value_ >> 32U;  // A product carries no high bit downwards.
    }
    [[nodiscard]] std::uint64_t value() const { return value_; }

private:
    std::uint64_t value_ = 0xCBF29CE484222325U;
};

/// Steps a world, and hashes each tick's events and then the last motions, tensions and solver block.
/// The world is saved and restored halfway.
std::uint64_t hash_of_run(physics::World world, int ticks, int threads = 1);

}  // namespace tautline::stress
