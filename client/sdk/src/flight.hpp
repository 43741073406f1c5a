#pragma once

#include <cstdint>
#include <span>

#include "client/sdk/src/surroundings.hpp"

namespace tautline {

/// What a person does to a body.
struct Act {
    enum class Kind : std::uint8_t { push, grab, let_go };

    Kind kind = Kind::push;
    Vec2 vector;      ///< A push's impulse (N s), or a grab's target (m).
    double time = 0;  ///< s of world time.
};

/// One body's own path among things that stay where they are.
struct Flight {
    const Structure& structure;
    const BodyInfo& body;
    const Surroundings& around;
    double max_force = 0;  ///< N, of a hand; 0 for no cap.

    /// Where `start` gets in `duration` (s). The acts are in order, with times from the start, which is `ahead` (s) of
    /// the surroundings. It bounces off barriers, and waits where it meets a bystander, since only the server can say
    /// what comes of that.
    [[nodiscard]] BodyState fly(BodyState start, std::span<const Act> acts, double duration, double ahead) const;
};

}  // namespace tautline
