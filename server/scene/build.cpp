#include "server/scene/build.hpp"

#include <utility>

#include <fmt/format.h>

#include "common/program/read_number.hpp"
#include "server/physics/ranges.hpp"
#include "server/scene/limits.hpp"
#include "server/scene/names.hpp"
#include "server/scene/rope.hpp"

namespace tautline::scene {
namespace {

using physics::WorldError;

/// Leaves a third of each link bare, so that a rope can bend well past a right angle before its beads touch.
constexpr double default_bead_radius_per_spacing = 1.0 / 3;

physics::World make_world(const physics::Settings& settings) {
    try {
        return physics::World(settings);
    } catch (const WorldError& error) {
        throw ContentFault({.key = error.field()}, error.what());
    }
}

/// The label of a rope's bead or link, such as "chain.bead3"; `index` counts from 0.
Label label_within(const RopeDraft& rope, const char* piece, std::size_t index) {
    return {rope.name.empty() ? "" : fmt::format("{}.{}{}", rope.name, piece, index + 1), rope.color};
}

class Builder {
public:
    /// The last two are null unless the draft is a piece for that world.
    Builder(const Draft& draft, const physics::World* host, const Directory* host_names)
        : scene_{{.title = draft.title}, make_world(draft)}, names_(host_names), host_(host), host_names_(host_names) {
        names_.reserve(draft.bodies.size());
        add_each("bodies", draft.bodies, &Builder::add_body);
        add_each("ropes", draft.ropes, &Builder::add_beads);  // Before the strings, which may be tied to beads.
        add_each("strings", draft.strings, &Builder::add_string);
        add_each("ropes", draft.ropes, &Builder::add_links);
        add_each("walls", draft.walls, &Builder::add_wall);
        add_each("zones", draft.zones, &Builder::add_zone);
    }

    Piece take() { return {std::move(scene_), std::move(stand_ins_)}; }

private:
    /// A rope whose beads are in the world: the bodies along it from `a` to `b`, and the links to come between them.
    struct Chain {
        std::vector<BodyId> bodies;
        std::vector<double> link_lengths;
    };

    template <class Part>
    void add_each(const char* section, const std::vector<Part>& parts, void (Builder::*add)(const Part&, Entry)) {
        for (Entry entry{section, 0}; entry.index < parts.size(); ++entry.index) {
            try {
                (this->*add)(parts[entry.index], entry);
            } catch (const WorldError& error) {
                throw ContentFault(entry.at(error.field()), error.what());
            }
        }
    }

    template <class Id>
    void attach(std::map<Id, Label>& labels, Id id, const Label& label, Entry entry, BodyId body = {}) {
        if (label.name.empty() && !label.color) return;
        names_.claim(labels.emplace_hint(labels.end(), id, label)->second.name, entry, body);
    }

    /// A piece may also name a body of its world by id, as in "#7", since that one may have no name.
    [[nodiscard]] BodyId find_in_host(const std::string& name) const {
        const BodyId named = host_names_->find_body(name);
        if (named != BodyId{} || !name.starts_with('#')) return named;
        const BodyId id{read_count(name.substr(1)).value_or(0)};
        return host_->contains(id) ? id : BodyId{};
    }

    /// The body that `key` of `entry` names.
    BodyId find_body(const std::string& name, Entry entry, const char* key) {
        const BodyId original = host_ != nullptr ? find_in_host(name) : BodyId{};
        if (original == BodyId{}) return names_.body(name, entry, key);
        BodyId& stand_in = stand_in_for_[original];
        if (stand_in == BodyId{}) {
            const physics::Body body = host_->body(original);
            stand_in = scene_.world.add(physics::Body{.position = body.position, .radius = body.radius});
            stand_ins_.emplace(stand_in, original);
        }
        return stand_in;
    }

    void add_body(const BodyDraft& body, Entry entry) {
        const BodyId id = scene_.world.add(body);
        attach(scene_.bodies, id, body, entry, id);
    }

    void add_wall(const WallDraft& wall, Entry entry) { attach(scene_.walls, scene_.world.add(wall), wall, entry); }

    void add_zone(const ZoneDraft& zone, Entry entry) {
        attach(scene_.zones, scene_.world.add(zone.shape), zone, entry);
    }

    void add_string(const StringDraft& draft, Entry entry) {
        physics::String string{.a = find_body(draft.a, entry, "a"),
                               .b = find_body(draft.b, entry, "b"),
                               .restitution = draft.restitution,
                               .offset_a = draft.offset_a,
                               .offset_b = draft.offset_b};
        string.length = draft.length ? *draft.length : distance_between_ends(string);
        try {
            attach(scene_.strings, scene_.world.add(string), draft, entry);
        } catch (const WorldError& error) {
            if (draft.length || error.field() != "length") throw;
            throw ContentFault(
                entry.at("length"),
                fmt::format("is not given, so it is the distance between the ends, which {}", error.what()));
        }
    }

    [[nodiscard]] double distance_between_ends(const physics::String& string) const {
        const physics::World& world = scene_.world;
        return length(world.body(string.b).position + string.offset_b -
                      (world.body(string.a).position + string.offset_a));
    }

    /// The body that an end of a rope is tied to, if any, and where that end is.
    std::pair<std::optional<BodyId>, RopeTip> find_tip(const RopeEnd& end, Entry entry, const char* key) {
        if (const Vec2* point = std::get_if<Vec2>(&end)) return {std::nullopt, {.position = *point}};
        const BodyId id = find_body(std::get<std::string>(end), entry, key);
        const physics::Body body = scene_.world.body(id);
        return {id, {body.position, body.radius}};
    }

    void add_beads(const RopeDraft& rope, Entry entry) {
        names_.claim(rope.name, entry);
        const auto [body_a, tip_a] = find_tip(rope.a, entry, "a");
        const auto [body_b, tip_b] = find_tip(rope.b, entry, "b");
        if (!body_a && !body_b && rope.beads < 2) {
            throw ContentFault(entry.at("beads"), "must be at least 2 when both ends are loose");
        }
        RopeLayout layout =
            lay_out_rope(tip_a, tip_b, rope.beads, rope.length.value_or(length(tip_b.position - tip_a.position)));
        if (layout.spacing < physics::ranges::min_size) {
            throw ContentFault(
                entry.at("length"),
                fmt::format("is too short: outside the bodies at its ends, each link needs at least {} m",
                            physics::ranges::min_size));
        }

        Chain& chain = chains_.emplace_back(Chain{.link_lengths = std::move(layout.link_lengths)});
        if (body_a) chain.bodies.push_back(*body_a);
        const double radius = rope.bead_radius.value_or(layout.spacing * default_bead_radius_per_spacing);
        for (std::size_t index = 0; index < layout.beads.size(); ++index) {
            const BodyId id = add_bead(rope, entry, layout.beads[index], radius);
            attach(scene_.bodies, id, label_within(rope, "bead", index), entry, id);
            chain.bodies.push_back(id);
        }
        if (!rope.name.empty()) scene_.ropes.emplace(rope.name, Rope{chain.bodies[body_a ? 1 : 0], rope.beads});
        if (body_b) chain.bodies.push_back(*body_b);
    }

    BodyId add_bead(const RopeDraft& rope, Entry entry, Vec2 position, double radius) {
        try {
            return scene_.world.add(physics::Body{.position = position,
                                                  .radius = radius,
                                                  .mass = rope.bead_mass,
                                                  .restitution = rope.restitution,
                                                  .friction = rope.friction,
                                                  .drag = rope.drag});
        } catch (const WorldError& error) {
            const std::string& field = error.field();
            if (field == "position") {
                throw ContentFault(entry.at(""), fmt::format("a bead's position {}", error.what()));
            }
            if (field == "radius" && !rope.bead_radius) {
                throw ContentFault(
                    entry.at("bead_radius"),
                    fmt::format("is not given, so it is a third of the beads' spacing, which {}", error.what()));
            }
            throw ContentFault(entry.at(field == "radius" || field == "mass" ? "bead_" + field : field), error.what());
        }
    }

    void add_links(const RopeDraft& rope, Entry entry) {
        const Chain& chain = chains_[entry.index];
        for (std::size_t index = 0; index < chain.link_lengths.size(); ++index) {
            const physics::String link{chain.bodies[index], chain.bodies[index + 1], chain.link_lengths[index]};
            attach(scene_.strings, scene_.world.add(link), label_within(rope, "link", index), entry);
        }
    }

    Scene scene_;
    Names names_;
    std::vector<Chain> chains_;
    const physics::World* host_;
    const Directory* host_names_;
    std::map<BodyId, BodyId> stand_ins_;
    std::map<BodyId, BodyId> stand_in_for_;
};

/// Comes before building, since a few lines of ropes can stand for millions of parts.
void check_size_of_piece(const Draft& draft) {
    std::size_t parts = draft.bodies.size() + draft.strings.size() + draft.walls.size() + draft.zones.size();
    for (const RopeDraft& rope : draft.ropes) parts += 2 * rope.beads + 1;
    if (parts <= limits::max_parts_per_piece) return;
    throw ContentFault({}, fmt::format("at most {} parts can be added at once, beads and links included; split it up",
                                       limits::max_parts_per_piece));
}

void check_space(const char* section, std::size_t present, std::size_t added, std::size_t most) {
    if (present + added <= most) return;
    throw ContentFault({.section = section},
                       fmt::format("a world holds at most {} {}, and this one has {}", most, section, present));
}

}  // namespace

Scene build(const Draft& draft) { return Builder(draft, nullptr, nullptr).take().scene; }

Piece build_piece(const Draft& draft, const physics::World& world, const Directory& names) {
    namespace ranges = physics::ranges;
    check_size_of_piece(draft);
    Piece piece = Builder(draft, &world, &names).take();
    const physics::World& built = piece.scene.world;
    check_space("bodies", world.body_ids().size(), built.body_ids().size() - piece.stand_ins.size(),
                ranges::max_bodies);
    check_space("strings", world.string_ids().size(), built.string_ids().size(), ranges::max_strings);
    check_space("walls", world.wall_ids().size(), built.wall_ids().size(), ranges::max_walls);
    check_space("zones", world.zone_ids().size(), built.zone_ids().size(), ranges::max_zones);
    return piece;
}

}  // namespace tautline::scene
