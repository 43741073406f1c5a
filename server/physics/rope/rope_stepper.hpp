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
    struct Result {
        bool may_sleep = false;
        std::span<const Waypoint> waypoints;
    };

    /// Writes `outcome` for those of `islands` that it can try.
    void step(const Frame& frame, std::span<const Members> islands, Outcome& outcome);

    /// For `islands[index]`. Empty if that has yet to be stepped.
    [[nodiscard]] std::optional<Result> result(const Frame& frame, std::size_t index, const Members& members,
                                               const Outcome& outcome) const;

private:
    struct Attempt {
        bool failed = false;
        bool restless = false;
        std::size_t first_waypoint = 0;
        std::size_t last_waypoint = 0;
    };

    struct Rope {
        const Path* path = nullptr;
        std::size_t attempt = 0;
        std::size_t next_waypoint = 0;
        Pace pace;
    };

    bool take_in(const Frame& frame, const Members& members);
    void step_bundle(const Frame& frame, std::span<Rope> ropes, Outcome& outcome);
    void load(const Frame& frame, const Path& path, std::size_t lane);
    void note_waypoints(const Frame& frame, Rope& rope, std::size_t lane, double time);
    bool store(const Frame& frame, const Rope& rope, std::size_t lane, Outcome& outcome);

    RareScratch<Attempt> attempts_;  ///< By island.
    RareScratch<Rope> ropes_;
    RareScratch<float> deviations_;  ///< By place; see clearance.hpp.
    RareScratch<Waypoint> waypoints_;
    RopeBundle bundle_;
};

}  // namespace tautline::physics
