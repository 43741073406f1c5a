#include "server/room/edit/live_scene.hpp"

#include <iterator>
#include <utility>
#include <vector>

#include "server/room/edit/part_messages.hpp"
#include "server/room/outcome.hpp"

namespace tautline::room {

using physics::WorldError;

LiveScene::LiveScene(scene::Scene scene) : scene_(std::move(scene)), names_(scene_) {
    for (const auto& [name, beads] : std::exchange(scene_.ropes, {})) add_rope(name, beads);
}

std::uint64_t LiveScene::placements(BodyId id) const {
    const auto found = placements_.find(id);
    return found != placements_.end() ? found->second : 0;
}

std::optional<NamedRope> LiveScene::rope_of(BodyId bead) const {
    const auto later = ropes_.upper_bound(bead);
    if (later == ropes_.begin() || !std::prev(later)->second.beads.contains(bead)) return std::nullopt;
    return std::prev(later)->second;
}

std::size_t LiveScene::step(std::span<const Pull> pulls, const TickObserver& observer,
                            const physics::StepOptions& options) {
    physics::World& world = scene_.world;
    std::vector<Pull> lasting;
    for (const Pull& pull : pulls) {
        const Vec2 force = world.body(pull.body).force;
        lasting.push_back({pull.body, force});
        world.set_force(pull.body, force + pull.force);
    }
    world.step(options);
    for (const Pull& before : lasting) {
        if (world.contains(before.body)) world.set_force(before.body, before.force);
    }
    if (observer) observer(scene_);

    std::size_t lost = 0;
    for (const physics::Event& event : world.events()) {
        if (const auto* loss = std::get_if<physics::BodyLost>(&event.what)) {
            forget_body(loss->body);
            ++lost;
        }
    }
    physics::for_each_tied_kind([&]<class Id>(Id) {
        for (const Id id : world.lost<Id>()) forget_tag(id);
    });
    return lost;
}

void LiveScene::apply(const v1::Change& change) {
    if (visit_part(change, [&](auto id, const auto& message) { this->put(id, message, change); })) return;
    switch (change.kind_case()) {
        case v1::Change::kRope:
            require_free(change.rope().name());
            return add_rope(change.rope().name(), bodies_in(change.rope().beads()));
        case v1::Change::kRemoveBodies:
            return remove_bodies(bodies_in(change.remove_bodies()));
        case v1::Change::kRemoveString:
            return remove(StringId{change.remove_string()});
        case v1::Change::kRemoveWall:
            return remove(WallId{change.remove_wall()});
        case v1::Change::kRemoveZone:
            return remove(ZoneId{change.remove_zone()});
        case v1::Change::kRemoveRod:
            return remove(RodId{change.remove_rod()});
        case v1::Change::kRemoveSpring:
            return remove(SpringId{change.remove_spring()});
        case v1::Change::kRemoveLabel:
            return remove(LabelId{change.remove_label()});
        case v1::Change::kPush:
            return scene_.world.apply_impulse(BodyId{change.push().body().id()}, from_wire(change.push().impulse()));
        case v1::Change::kGravity:
            return scene_.world.set_gravity(from_wire(change.gravity()));
        case v1::Change::kTitle:
            scene_.title = change.title();
            return;
        default:
            throw WorldError(WorldError::Reason::out_of_range, "", "it is of no kind that this server knows");
    }
}

template <class Id>
void LiveScene::put(Id id, const auto& message, const v1::Change& change) {
    const bool returns = change.returns();
    physics::World& world = scene_.world;
    const bool is_new = returns || id >= world.next_id<Id>();
    const physics::PartOf<Id> old = is_new ? physics::PartOf<Id>{} : world.get(id);
    physics::PartOf<Id> part = old;
    read_part(message, part);
    keep_motion(change, old, part);
    if constexpr (std::is_same_v<Id, BodyId>) {
        if (message.has_position()) part.position = from_wire(message.position());
        if (message.has_velocity()) part.velocity = from_wire(message.velocity());
    }
    scene::Tag tag;
    read_tag(message, tag);
    const bool is_retagged = tag != scene_.tag(id);
    if (tag.name != scene_.tag(id).name) require_free(tag.name);

    if (returns) {
        world.bring_back(id, part);
        if constexpr (std::is_same_v<Id, BodyId>) {
            if (const std::optional<NamedRope> rope = rope_of(id)) ++ropes_.at(rope->beads.first).beads_left;
        }
    } else if (is_new) {
        world.add(id, part);
    } else {
        world.set(id, part);
        if constexpr (std::is_same_v<Id, BodyId>) {
            if (message.has_position()) ++placements_[id];
        }
    }
    if (!is_retagged) return;
    forget_tag(id);
    names_.enter(tag.name, id);
    if (!tag.empty()) scene_.tags<Id>().emplace(id, std::move(tag));
}

void LiveScene::add_rope(const std::string& name, const scene::Rope& beads) {
    CountedRope& rope = ropes_[beads.first] = {{name, beads}};
    for (std::size_t i = 0; i < beads.count; ++i) rope.beads_left += world().contains(beads[i]) ? 1 : 0;
    scene_.ropes.emplace(name, beads);
    names_.enter(name, beads);
}

void LiveScene::remove_bodies(const scene::Rope& bodies) {
    const std::size_t before = world().count<BodyId>();
    for (std::size_t i = 0; i < bodies.count; ++i) {
        if (!world().contains(bodies[i])) continue;
        physics::for_each_tied_kind([&]<class Id>(Id) {
            for (const Id id : world().tied_to<Id>(bodies[i])) forget_tag(id);
        });
        scene_.world.remove(bodies[i]);
        forget_body(bodies[i]);
    }
    if (world().count<BodyId>() < before) return;
    throw WorldError(WorldError::Reason::unknown_id, "", "no body has the id " + std::to_string(number(bodies.first)));
}

void LiveScene::require_free(const std::string& name) const {
    if (names_.find(name) == nullptr) return;
    throw WorldError(WorldError::Reason::out_of_range, "name", quoted_name(name) + " is taken");
}

template <class Id>
void LiveScene::remove(Id id) {
    scene_.world.remove(id);
    forget_tag(id);
}

template <class Id>
void LiveScene::forget_tag(Id id) {
    if (const auto tag = scene_.tags<Id>().extract(id)) names_.erase(tag.mapped().name);
}

/// A rope's name goes with its last bead.
void LiveScene::forget_body(BodyId id) {
    forget_tag(id);
    placements_.erase(id);
    const std::optional<NamedRope> rope = rope_of(id);
    if (!rope || --ropes_.at(rope->beads.first).beads_left > 0) return;
    names_.erase(rope->name);
    scene_.ropes.erase(rope->name);
    ropes_.erase(rope->beads.first);
}

}  // namespace tautline::room
