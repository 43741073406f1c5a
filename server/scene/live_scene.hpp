#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>

#include "server/scene/directory.hpp"
#include "server/scene/scene.hpp"

namespace tautline::scene {

/// The ids that a piece's parts were given.
struct Added {
    IdRange<BodyId> bodies;
    IdRange<StringId> strings;
    IdRange<WallId> walls;
    IdRange<ZoneId> zones;
};

/// A scene that runs and is edited, with its names and labels kept in step with its world.
/// A call that throws changes nothing, not even which bodies sleep or which ids come next.
class LiveScene {
public:
    explicit LiveScene(Scene scene);

    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] const physics::World& world() const { return scene_.world; }
    [[nodiscard]] const Directory& names() const { return names_; }

    /// How often the body has been placed since the latest reset.
    [[nodiscard]] std::uint64_t placements(BodyId id) const;

    /// Moves the world on by a tick, and returns how many bodies it lost.
    std::size_t step();

    // These throw physics::WorldError.
    void push(BodyId id, Vec2 impulse) { scene_.world.apply_impulse(id, impulse); }
    void place(BodyId id, const physics::Motion& motion);
    void remove(Part part);

    /// `piece` is the text of a scene file that has only parts. Throws SceneError.
    Added add(std::string piece);

    /// Goes back to the scene as it was given, with its ids. Those of parts added since are never given again.
    void reset();

private:
    /// Frees the names of the parts that the world no longer has.
    void forget_missing_parts();

    Scene scene_;
    Directory names_;
    std::map<BodyId, std::uint64_t> placements_;
    physics::Checkpoint first_state_;
    Scene first_labels_;  ///< Its world is empty.
};

}  // namespace tautline::scene
