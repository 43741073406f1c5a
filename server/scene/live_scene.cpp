#include "server/scene/live_scene.hpp"

#include <algorithm>
#include <utility>

#include "server/scene/load.hpp"

namespace tautline::scene {
namespace {

Scene with_world(const Scene& labels, physics::World world) {
    return {.title = labels.title,
            .world = std::move(world),
            .bodies = labels.bodies,
            .strings = labels.strings,
            .walls = labels.walls,
            .zones = labels.zones,
            .ropes = labels.ropes};
}

bool has_beads(const Rope& rope, const physics::World& world) {
    for (std::size_t i = 0; i < rope.count; ++i) {
        if (world.contains(rope[i])) return true;
    }
    return false;
}

/// Copies a piece's parts into a running scene, under the ids that its world gives them.
class Graft {
public:
    Graft(const Piece& piece, Scene& scene, Directory& names) : from_(piece.scene), to_(scene), names_(names) {
        const physics::World& world = from_.world;
        std::map<BodyId, BodyId> body_ids = piece.stand_ins;
        for (const BodyId id : world.body_ids()) {
            if (!body_ids.contains(id)) body_ids.emplace(id, copy(id, world.body(id), &Scene::bodies, added_.bodies));
        }
        for (const StringId id : world.string_ids()) {
            physics::String string = world.string(id);
            string.a = body_ids.at(string.a);
            string.b = body_ids.at(string.b);
            copy(id, string, &Scene::strings, added_.strings);
        }
        for (const WallId id : world.wall_ids()) copy(id, world.wall(id), &Scene::walls, added_.walls);
        for (const ZoneId id : world.zone_ids()) copy(id, world.zone(id), &Scene::zones, added_.zones);
        for (const auto& [name, rope] : from_.ropes) {
            const Rope copied{body_ids.at(rope.first), rope.count};
            to_.ropes.emplace(name, copied);
            names_.enter(name, copied);
        }
    }

    [[nodiscard]] const Added& added() const { return added_; }

private:
    template <class Id, class Kind>
    Id copy(Id id_in_piece, const Kind& part, std::map<Id, Label> Scene::* labels, IdRange<Id>& added) {
        const Id id = to_.world.add(part);
        if (added.count++ == 0) added.first = id;
        if (const auto label = (from_.*labels).find(id_in_piece); label != (from_.*labels).end()) {
            (to_.*labels).emplace(id, label->second);
            names_.enter(label->second.name, id);
        }
        return id;
    }

    const Scene& from_;
    Scene& to_;
    Directory& names_;
    Added added_;
};

}  // namespace

LiveScene::LiveScene(Scene scene)
    : scene_(std::move(scene)),
      names_(scene_),
      first_state_(scene_.world.save()),
      first_labels_(with_world(scene_, physics::World())) {}

std::uint64_t LiveScene::placements(BodyId id) const {
    const auto found = placements_.find(id);
    return found != placements_.end() ? found->second : 0;
}

std::size_t LiveScene::step() {
    scene_.world.step();
    const auto lost = std::ranges::count_if(scene_.world.events(), [](const physics::Event& event) {
        return std::holds_alternative<physics::BodyLost>(event.what);
    });
    if (lost > 0) forget_missing_parts();
    return static_cast<std::size_t>(lost);
}

void LiveScene::place(BodyId id, const physics::Motion& motion) {
    physics::Body body = scene_.world.body(id);
    body.position = motion.position;
    body.velocity = motion.velocity;
    scene_.world.set(id, body);
    ++placements_[id];
}

void LiveScene::remove(Part part) {
    const auto remove_from_world = [&world = scene_.world]<class Kind>(const Kind& target) {
        if constexpr (std::is_same_v<Kind, Rope>) {
            for (std::size_t i = target.count; i-- > 0;) {  // From the end, where the least has to move up.
                if (world.contains(target[i])) world.remove(target[i]);
            }
        } else {
            world.remove(target);
        }
    };
    std::visit(remove_from_world, part);
    forget_missing_parts();
}

Added LiveScene::add(std::string piece) {
    return Graft(load_piece(std::move(piece), "add", scene_.world, names_), scene_, names_).added();
}

void LiveScene::reset() {
    const physics::Checkpoint present = scene_.world.save();
    first_state_.bodies.last_id = present.bodies.last_id;
    first_state_.strings.last_id = present.strings.last_id;
    first_state_.walls.last_id = present.walls.last_id;
    first_state_.zones.last_id = present.zones.last_id;

    const int threads = scene_.threads;
    scene_ = with_world(first_labels_, physics::World(first_state_));
    scene_.set_threads(threads);
    names_ = Directory(scene_);
    placements_.clear();
}

void LiveScene::forget_missing_parts() {
    const physics::World& world = scene_.world;
    const auto forget_label = [&](const auto& entry) {
        const bool missing = !world.contains(entry.first);
        if (missing) names_.erase(entry.second.name);
        return missing;
    };
    std::erase_if(scene_.bodies, forget_label);
    std::erase_if(scene_.strings, forget_label);
    std::erase_if(scene_.walls, forget_label);
    std::erase_if(scene_.zones, forget_label);
    std::erase_if(scene_.ropes, [&](const auto& entry) {
        const bool missing = !has_beads(entry.second, world);
        if (missing) names_.erase(entry.first);
        return missing;
    });
    std::erase_if(placements_, [&](const auto& entry) { return !world.contains(entry.first); });
}

}  // namespace tautline::scene
