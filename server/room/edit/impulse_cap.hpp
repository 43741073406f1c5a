#pragma once

#include <cstddef>
#include <map>

#include "common/hand.hpp"
#include "server/physics/kinds.hpp"

namespace tautline::room {

/// Holds what players do to each body within the host's cap on impulses, over time and however they do it. The checks
/// throw Refusal, and what they allow counts only once it is committed.
class ImpulseCap {
public:
    /// Forgets what was not committed. `cap` is in N s and 0 for none, and `time` is the world's.
    void begin(double cap, double time);
    void commit();

    /// Call when another world takes over, whose time does not follow on.
    void reset(Vec2 scene_gravity);

    void check_push(BodyId id, Vec2 impulse);

    /// A new body changes from one that is at rest.
    void check_change(BodyId id, const physics::Body& before, const physics::Body& after);
    void check_force(Vec2 before, Vec2 after) const;
    void check_gravity(Vec2 before, Vec2 after) const;
    void check_spring(double before, double after) const;  ///< The size of its force, in N.

    /// For starting a "drive" or a "winch", which nothing slows and whose force therefore has no bound.
    void check_unbounded(const char* machine) const;

    /// N, of a grab or a lasting force; 0 for no cap.
    [[nodiscard]] double max_force() const { return cap_ / impulse_cap_time; }

private:
    struct Given {
        double impulse = 0;  ///< N s
        double time = 0;
    };

    [[nodiscard]] double still_counts(const Given& given) const;

    double cap_ = 0;
    double time_ = 0;
    Vec2 scene_gravity_;
    std::map<BodyId, Given> given_;
    std::map<BodyId, Given> pending_;
    std::size_t size_after_pruning_ = 0;
};

}  // namespace tautline::room
