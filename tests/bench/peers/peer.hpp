#pragma once

#include <cstddef>
#include <memory>

#include "server/physics/world.hpp"

/// Other engines behind the command line of `tautline-server simulate`, so that the same tools can measure them.
namespace tautline::peers {

/// Read from the environment, since the command line is Tautline's.
struct Tuning {
    int steps = 1;            ///< PEER_STEPS: of the engine, in each tick.
    bool sleep = true;        ///< PEER_SLEEP
    bool continuous = false;  ///< PEER_CONTINUOUS: continuous collision between moving bodies, if the engine has it.
};

/// Runs on one thread, and ignores string restitution, deceleration, zones and bounds.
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
inline bool can_pull(const physics::World& scene, const physics::String& string) {
    return !scene.body(string.a).fixed || !scene.body(string.b).fixed;
}

}  // namespace tautline::peers
