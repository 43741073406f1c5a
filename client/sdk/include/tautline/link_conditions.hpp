#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

namespace tautline {

/// A bad network to simulate. Each figure holds in each direction, and chances are from 0 to 1.
struct LinkConditions {
    double loss = 0;   ///< The share of packets lost. TCP's come late instead, and hold up those behind them.
    double burst = 1;  ///< The mean length of a run of lost packets; 1 makes losses independent.
    std::chrono::duration<double> delay{};
    std::chrono::duration<double> jitter{};  ///< A packet's delay varies evenly by up to this much either way.
    double duplicate = 0;                    ///< The chance that a datagram arrives twice.
    double reorder = 0;                      ///< The chance that a datagram is held back while later ones pass.
    std::uint64_t seed = 1;
};

/// Reads a list such as "loss=5%,burst=3,delay=50ms,jitter=30ms,duplicate=0.01,reorder=1%,seed=7".
/// Throws std::invalid_argument.
[[nodiscard]] LinkConditions parse_link_conditions(std::string_view text);

/// Throws std::invalid_argument if a figure is out of range.
void validate(const LinkConditions& conditions);

}  // namespace tautline
