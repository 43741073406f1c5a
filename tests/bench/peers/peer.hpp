#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <numbers>

#include "server/physics/world.hpp"

/// Other engines behind the command line of `tautline-server simulate`, so that the same tools can measure them.
namespace tautline::peers {

/// Read from the environment, since the command line is Tautline's.
struct Tuning {
    int steps = 1;            ///< PEER_STEPS: of the engine, in each tick.
    bool sleep = true;        ///< PEER_SLEEP
    bool continuous = false;  ///< PEER_CONTINUOUS: continuous collision between moving bodies, if the engine has it.
};

/// Runs on one thread, and ignores what its engine cannot express.
class Peer {
public:
    virtual ~Peer() = default;

    virtual void step(double seconds) = 0;
    [[nodiscard]] virtual physics::Motion motion(BodyId id) const = 0;
};

/// Each peer's program defines this. `scene` is freshly loaded.
std::unique_ptr<Peer> make_peer(const physics::World& scene, const Tuning& tuning);

/// A freshly loaded scene numbers its bodies from 1, with no gaps.
inline std::size_t index_of(BodyId id) { return number(id) - 1; }

/// Engines refuse a joint between two fixed bodies, which would do nothing anyway.
bool can_pull(const physics::World& scene, const physics::Tied auto& tie) {
    return !scene.body(tie.a).fixed || !scene.body(tie.b).fixed;
}

/// The steady velocity that takes a driven body to where it is due, in a step that starts at `time`.
inline Vec2 step_velocity(const physics::Drive& drive, double time, double seconds) {
    const auto offset = [&drive](double when) {
        const double phase = drive.phase + 2 * std::numbers::pi * drive.frequency * when;
        return drive.sine * std::sin(phase) + drive.cosine * std::cos(phase);
    };
    return (offset(time + seconds) - offset(time)) / seconds;
}

/// The length that a winch has left its string at `time`.
inline double reeled_length(double first_length, const physics::Reel& reel, double time) {
    return first_length + std::clamp(reel.to - first_length, -reel.speed * time, reel.speed * time);
}

}  // namespace tautline::peers
