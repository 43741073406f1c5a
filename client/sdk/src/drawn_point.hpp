#pragma once

#include <deque>

#include "client/sdk/src/surroundings.hpp"

namespace tautline {

/// Where a guessed body is drawn. It moves only along paths that are clear, and always knows a way back to the server's
/// position, even when the two have ended up on either side of a wall.
class DrawnPoint {
public:
    explicit DrawnPoint(Vec2 truth) : position_(truth), truth_(truth) {}

    [[nodiscard]] Vec2 position() const { return position_; }

    /// Goes to `wanted`, which is on its way to `guess`. If it is cut off from `guess`, it instead goes `share` of the
    /// way back to `truth`, and returns false.
    bool move(const Surroundings& around, Vec2 wanted, Vec2 guess, Vec2 truth, double share);

private:
    [[nodiscard]] Vec2 kept_taut(const Surroundings& around, Vec2 wanted, Vec2 guess) const;
    void go_back(const Surroundings& around, Vec2 truth, double share);

    Vec2 position_;
    Vec2 truth_;            ///< In the frame before.
    std::deque<Vec2> way_;  ///< From here to the truth, while no slide joins them: where each has been since.
};

}  // namespace tautline
