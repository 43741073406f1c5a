#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>

#include <tautline/v1/journal.pb.h>

#include "server/scene/directory.hpp"
#include "server/scene/scene.hpp"

namespace tautline::room {

/// A force (N) on a free body, on top of its own, for one tick.
struct Pull {
    BodyId body{};
    Vec2 force;
};

/// Sees a scene just after a tick, while the bodies that it lost still have their names.
using TickObserver = std::function<void(const scene::Scene&)>;

/// Of all kinds, in a World or a Transaction.
[[nodiscard]] std::size_t count_parts(const auto& world) {
    std::size_t parts = 0;
    physics::for_each_kind([&]<class Id>(Id) { parts += world.template count<Id>(); });
    return parts;
}

[[nodiscard]] inline bool is_of_a_hand(const v1::Change& change) {
    return change.has_grab() || change.kind_case() == v1::Change::kLetGo;
}

/// Whether it changes what the world is made of, as playing does not.
[[nodiscard]] inline bool is_building(const v1::Change& change) { return !change.has_push() && !is_of_a_hand(change); }

struct NamedRope {
    std::string name;
    scene::Rope beads;
};

/// A scene that runs and is changed, with its names and tags kept in step with its world.
class LiveScene {
public:
    explicit LiveScene(scene::Scene scene);

    [[nodiscard]] const scene::Scene& scene() const { return scene_; }
    [[nodiscard]] const physics::World& world() const { return scene_.world; }
    [[nodiscard]] const scene::Directory& names() const { return names_; }

    /// How often the body has been put somewhere else.
    [[nodiscard]] std::uint64_t placements(BodyId id) const;

    /// The named rope that has, or had, this bead.
    [[nodiscard]] std::optional<NamedRope> rope_of(BodyId bead) const;

    void set_threads(int count) { scene_.world.set_threads(count); }
    void report_events(bool wanted) { scene_.world.report_events(wanted); }
    void set_coarse_waking(bool on) { scene_.world.set_coarse_waking(on); }

    /// Moves the world on by a tick, and returns how many bodies it lost. A body has at most one pull.
    std::size_t step(std::span<const Pull> pulls, const TickObserver& observer, const physics::StepOptions& options);

    /// Takes any change but a hand's, at a cost in proportion to what it touches. One that no Transaction has checked
    /// against this very scene may throw physics::WorldError, and has then changed nothing.
    void apply(const v1::Change& change);

private:
    struct CountedRope : NamedRope {
        std::size_t beads_left = 0;
    };

    template <class Id>
    void put(Id id, const auto& message, const v1::Change& change);
    void add_rope(const std::string& name, const scene::Rope& beads);
    void remove_bodies(const scene::Rope& bodies);
    void require_free(const std::string& name) const;

    template <class Id>
    void remove(Id id);
    template <class Id>
    void forget_tag(Id id);
    void forget_body(BodyId id);

    scene::Scene scene_;
    scene::Directory names_;
    std::map<BodyId, CountedRope> ropes_;  ///< By the bead that each began with.
    std::map<BodyId, std::uint64_t> placements_;
};

}  // namespace tautline::room
