#pragma once

#include <cstdint>

#include <tautline/ids.hpp>

namespace tautline {

/// The way that a string goes round a body, walking from its `a` to its `b`.
enum class Turn : std::uint8_t { cw, ccw };

/// A body that a string runs round. One of radius 0 is an eye, whose turn and angle mean nothing.
struct Wrap {
    BodyId body{};
    Turn turn = Turn::cw;
    double angle = 0;  ///< rad through which the string lies on it, whole laps included.

    bool operator==(const Wrap&) const = default;
};

}  // namespace tautline
