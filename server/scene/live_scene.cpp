#include "server/scene/live_scene.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "server/scene/load.hpp"

namespace tautline::scene {
namespace {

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
            if (!body_ids.contains(id)) body_ids.emplace(id, copy(id, world.body(id), &Labels::bodies, added_.bodies));
        }
        for (const StringId id : world.string_ids()) {
            physics::String string = world.string(id);
            string.a = body_ids.at(string.a);
            string.b = body_ids.at(string.b);
            copy(id, string, &Labels::strings, added_.strings);
        }
        for (const WallId id : world.wall_ids()) copy(id, world.wall(id), &Labels::walls, added_.walls);
        for (const ZoneId id : world.zone_ids()) copy(id, world.zone(id), &Labels::zones, added_.zones);
        for (const auto& [name, rope] : from_.ropes) {
            const Rope copied{body_ids.at(rope.first), rope.count};
            to_.ropes.emplace(name, copied);
            names_.enter(name, copied);
        }
    }

    [[nodiscard]] const Added& added() const { return added_; }

private:
    template <class Id, class Kind>
    Id copy(Id id_in_piece, const Kind& part, std::map<Id, Label> Labels::* labels, IdRange<Id>& added) {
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

LiveScene::LiveScene(Scene scene) : scene_(std::move(scene)), names_(scene_) {}

std::uint64_t LiveScene::placements(BodyId id) const {
    const auto found = placements_.find(id);
    return found != placements_.end() ? found->second : 0;
}

std::size_t LiveScene::step(std::span<const Pull> pulls, const Witness& witness) {
    physics::World& world = scene_.world;
    const auto set_force_unseen = [&](BodyId id, Vec2 force) {
        const std::uint64_t version = world.structure_version();
        world.set_force(id, force);
        unseen_changes_ += world.structure_version() - version;
    };
    std::vector<Pull> lasting;
    for (const Pull& pull : pulls) {
        const Vec2 force = world.body(pull.body).force;
        lasting.push_back({pull.body, force});
        set_force_unseen(pull.body, force + pull.force);
    }
    world.step();
    for (const Pull& before : lasting) {
        if (world.contains(before.body)) set_force_unseen(before.body, before.force);
    }
    if (witness) witness(scene_);

    const auto lost = std::ranges::count_if(world.events(), [](const physics::Event& event) {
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

Piece LiveScene::prepare(std::string piece) const { return load_piece(std::move(piece), "add", scene_.world, names_); }

Added LiveScene::add(const Piece& piece) { return Graft(piece, scene_, names_).added(); }

void LiveScene::set(const Part& part, std::string fields, const CheckTie& check_tie) {
    const auto* body = std::get_if<BodyId>(&part);
    const Vec2 position = body != nullptr ? world().body(*body).position : Vec2{};
    read_or_explain(fields, "set", [&] { change(part, fields, scene_, names_, check_tie); });
    if (body != nullptr && world().body(*body).position != position) ++placements_[*body];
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
