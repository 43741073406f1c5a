#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "server/physics/island/frame.hpp"
#include "server/physics/rope/rope_bundle.hpp"
#include "server/physics/scratch.hpp"

namespace tautline::physics {

/// Steps the islands that are only ropes, several ropes abreast, in the hope that those stay taut and touch nothing.
/// That is most ropes in most frames. An island where it proves wrong is left to IslandStepper. Each thread has its
/// own.
class RopeStepper {
public:
    /// Writes `outcome` for those of `islands` that it can try.
    void step(const Frame& frame, std::span<const Members> islands, Outcome& outcome);

    /// For `islands[index]`: returns whether it may sleep, and adds to the findings. If it returns nothing, the island
    /// has yet to be stepped.
    std::optional<bool> finish(const Frame& frame, std::size_t index, const Members& members, const Outcome& outcome,
                               Findings& findings) const;

private:
    struct Attempt {
        bool failed = false;
        bool restless = false;
        double deviation = 0;  ///< See clearance.hpp.
        std::size_t first_waypoint = 0;
        std::size_t last_waypoint = 0;
    };

    struct Rope {
        const Path* path = nullptr;
        std::size_t attempt = 0;
        std::size_t next_waypoint = 0;
        Pace pace;
    };

    bool take_in(const Frame& frame, const Members& members, const Outcome& outcome);
    void step_bundle(const Frame& frame, std::span<Rope> ropes, Outcome& outcome);
    void note_waypoints(const Frame& frame, Rope& rope, std::size_t lane, double time);
    bool store(const Frame& frame, const Rope& rope, std::size_t lane, Outcome& outcome);

    RareScratch<Attempt> attempts_;  ///< By island.
    RareScratch<Rope> ropes_;
    RareScratch<Waypoint> waypoints_;
    RopeBundle bundle_;
};

}  // namespace tautline::physics
