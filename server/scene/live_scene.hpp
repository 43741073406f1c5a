#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>

#include "server/scene/build.hpp"
#include "server/scene/change.hpp"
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

/// A force (N) on a free body, on top of its own, for one tick.
struct Pull {
    BodyId body{};
    Vec2 force;
};

/// Sees a scene just after a tick, while the bodies that it lost still have their names.
using Witness = std::function<void(const Scene&)>;

/// A scene that runs and is edited, with its names and labels kept in step with its world.
/// A call that throws changes nothing, not even which bodies sleep or which ids come next.
class LiveScene {
public:
    explicit LiveScene(Scene scene);

    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] const physics::World& world() const { return scene_.world; }
    [[nodiscard]] const Directory& names() const { return names_; }

    /// Rises whenever anything but the motion changes.
    [[nodiscard]] std::uint64_t structure_version() const { return world().structure_version() - unseen_changes_; }

    /// How often the body has been put somewhere else.
    [[nodiscard]] std::uint64_t placements(BodyId id) const;

    void set_threads(int count) { scene_.world.set_threads(count); }
    void report_events(bool wanted) { scene_.world.report_events(wanted); }

    /// Moves the world on by a tick, and returns how many bodies it lost. A body has at most one pull.
    std::size_t step(std::span<const Pull> pulls = {}, const Witness& witness = {});

    // These throw physics::WorldError.
    void push(BodyId id, Vec2 impulse) { scene_.world.apply_impulse(id, impulse); }
    void set_force(BodyId id, Vec2 force) { scene_.world.set_force(id, force); }
    void set_gravity(Vec2 gravity) { scene_.world.set_gravity(gravity); }
    void place(BodyId id, const physics::Motion& motion);
    void remove(Part part);

    /// `piece` is the text of a scene file that has only parts. Throws SceneError.
    [[nodiscard]] Piece prepare(std::string piece) const;

    /// Takes a piece that was prepared since the latest change.
    Added add(const Piece& piece);

    /// `fields` is a JSON object with some of the part's keys. Throws SceneError.
    void set(const Part& part, std::string fields, const CheckTie& check_tie);

private:
    /// Frees the names of the parts that the world no longer has.
    void forget_missing_parts();

    Scene scene_;
    Directory names_;
    std::map<BodyId, std::uint64_t> placements_;
    std::uint64_t unseen_changes_ = 0;  ///< Those of the world's that only applied and removed pulls.
};

}  // namespace tautline::scene
