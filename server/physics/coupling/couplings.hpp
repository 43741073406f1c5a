#pragma once

#include <span>

#include "server/physics/coupling/drives.hpp"
#include "server/physics/coupling/rods.hpp"
#include "server/physics/coupling/routes.hpp"
#include "server/physics/coupling/springs.hpp"
#include "server/physics/island/energy_balance.hpp"

namespace tautline::physics {

/// An island's couplings. Each stage goes to every kind; CouplingKind says what they do.
class Couplings {
public:
    Couplings(const FrameClock& clock, Movers& movers, Rows& rows, Holds& holds)
        : drives(clock, movers, rows, holds),
          rods(clock, movers, rows, holds),
          springs(clock, movers, rows, holds),
          routes(clock, movers, rows, holds),
          movers_(movers) {}

    /// Call once the rest of the island is loaded. It holds the movers that they could push.
    void load(std::span<const std::uint32_t> couplings);

    [[nodiscard]] bool empty() const { return count_ == 0; }
    [[nodiscard]] std::size_t size() const { return count_; }

    /// Calls `stage(kind)` for each kind.
    template <class Stage>
    void for_each(Stage stage) {
        if (empty()) return;
        spend(40 + 40 * count_);
        stage(drives);
        stage(rods);
        stage(springs);
        stage(routes);
    }

    /// Whether a drive or a winch keeps the island awake.
    [[nodiscard]] bool is_running() const { return !drives.empty() || driving_speed_ > 0; }

    /// m/s: the most that drives and winches add to a body's speed in a frame. One blow adds up to twice their own.
    [[nodiscard]] double boost() const { return 4 * driving_speed_; }

    /// What springs have stored in this frame, less the most that drives and winches may give in one.
    [[nodiscard]] EnergyBalance energy_balance() const;

    Drives drives;
    Rods rods;
    Springs springs;
    Routes routes;

private:
    Movers& movers_;
    std::size_t count_ = 0;
    double driving_speed_ = 0;  ///< m/s, of the fastest drive or winch.
};

}  // namespace tautline::physics
