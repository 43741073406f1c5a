#include "server/scene/build.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "server/physics/ranges.hpp"
#include "server/physics/validate.hpp"
#include "server/scene/limits.hpp"
#include "server/scene/names.hpp"
#include "server/scene/rope.hpp"
#include "server/scene/tying.hpp"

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

/// The tag of a rope's bead or link, such as "chain.bead3"; `index` counts from 0.
Tag tag_within(const Tag& rope, const char* piece, std::size_t index) {
    return {rope.name.empty() ? "" : fmt::format("{}.{}{}", rope.name, piece, index + 1), rope.color};
}

std::size_t count_beads(const Draft& draft) {
    std::size_t beads = 0;
    for (const Tagged<RopeDraft>& rope : draft.ropes) beads += rope.part.beads;
    return beads;
}

class Builder {
public:
    /// `host` is null unless the draft is a piece for that scene.
    Builder(const Draft& draft, const SceneView* host)
        : names_(host), host_(host), first_body_(host != nullptr ? host->next_body() : BodyId{1}) {
        // `names_` looks at the tags where they lie, so the lists must never move.
        const std::size_t beads = count_beads(draft);
        reserve<BodyId>(draft.bodies.size() + beads);
        reserve<StringId>(draft.strings.size() + beads + draft.ropes.size());
        reserve<WallId>(draft.walls.size());
        reserve<ZoneId>(draft.zones.size());
        reserve<RodId>(draft.rods.size());
        reserve<SpringId>(draft.springs.size());
        reserve<LabelId>(draft.labels.size());
        names_.reserve(draft.bodies.size());

        add_each("bodies", draft.bodies, &Builder::add<BodyId>);
        add_each("ropes", draft.ropes, &Builder::add_beads);  // Before the strings, which may be tied to beads.
        add_each("strings", draft.strings, &Builder::add_tied<StringId, StringDraft>);
        add_each("ropes", draft.ropes, &Builder::add_links);
        add_each("walls", draft.walls, &Builder::add<WallId>);
        add_each("zones", draft.zones, &Builder::add<ZoneId>);
        add_each("rods", draft.rods, &Builder::add_tied<RodId, RodDraft>);
        add_each("springs", draft.springs, &Builder::add_tied<SpringId, SpringDraft>);
        add_each("labels", draft.labels, &Builder::add<LabelId>);
    }

    Piece take() { return std::move(piece_); }

private:
    /// A rope whose beads are made: the bodies along it from `a` to `b`, and the links to come between them.
    struct Chain {
        std::vector<BodyId> bodies;
        std::vector<double> link_lengths;
    };

    template <class Id>
    void reserve(std::size_t count) {
        piece_.parts<Id>().reserve(std::min(count, physics::Kind<Id>::list.most()));
    }

    void add_each(const char* section, const auto& parts, auto add_one) {
        for (Entry entry{section, 0}; entry.index < parts.size(); ++entry.index) {
            try {
                (this->*add_one)(parts[entry.index], entry);
            } catch (const WorldError& error) {
                throw ContentFault(entry.at(error.field()), error.what());
            }
        }
    }

    template <class Id>
    void add(const Tagged<physics::PartOf<Id>>& part, Entry entry) {
        physics::validate_count<Id>(piece_.parts<Id>().size() + 1);
        physics::validate(part.part);
        if constexpr (std::is_same_v<Id, BodyId>) physics::validate_path(part.part);
        const BodyId body = std::is_same_v<Id, BodyId> ? next_body() : BodyId{};
        names_.claim(piece_.parts<Id>().emplace_back(part).tag.name, entry, body);
    }

    [[nodiscard]] BodyId next_body() const { return BodyId{number(first_body_) + piece_.bodies.size()}; }

    [[nodiscard]] physics::Body body(BodyId id) const {
        return id < first_body_ ? host_->find(id).value() : piece_.bodies[number(id) - number(first_body_)].part;
    }

    /// The body that `key` of `entry` names.
    [[nodiscard]] BodyId find_body(const std::string& name, Entry entry, std::string_view key) const {
        const BodyId in_host = host_ != nullptr ? host_->find_body_or_id(name) : BodyId{};
        return in_host != BodyId{} ? in_host : names_.body(name, entry, key);
    }

    template <class Id, class Written>
    void add_tied(const Tagged<Written>& draft, Entry entry) {
        const auto find = [&](const std::string& name, std::string_view key) { return find_body(name, entry, key); };
        const physics::CircleOf circles = [this](BodyId id) { return circle_of(body(id)); };
        physics::PartOf<Id> part;
        const char* usual_length = "the distance between the ends";
        fill_in_values(part, draft.part, find);
        if constexpr (std::is_same_v<Id, StringId>) {
            fill_in_route(part, draft.part, find, circles);
            if (!part.over.empty()) usual_length = "that of its route";
        }
        if (!draft.part.length) part.length = spanned_length(part, circles);
        try {
            add<Id>({std::move(part), draft.tag}, entry);
        } catch (const WorldError& error) {
            if (draft.part.length || error.field() != "length") throw;
            throw ContentFault(entry.at("length"),
                               fmt::format("is not given, so it is {}, which {}", usual_length, error.what()));
        }
    }

    /// The body that an end of a rope is tied to, if any, and where that end is.
    std::pair<std::optional<BodyId>, RopeTip> find_tip(const keys::RopeEnd& end, Entry entry, const char* key) const {
        if (const Vec2* point = std::get_if<Vec2>(&end)) return {std::nullopt, {.position = *point}};
        const BodyId id = find_body(std::get<std::string>(end), entry, key);
        const physics::Body tied = body(id);
        return {id, {tied.position, tied.radius}};
    }

    void add_beads(const Tagged<RopeDraft>& draft, Entry entry) {
        const auto& [rope, tag] = draft;
        names_.claim(tag.name, entry);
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

        if (!tag.name.empty()) piece_.ropes.emplace(tag.name, Rope{next_body(), rope.beads});
        Chain& chain = chains_.emplace_back(Chain{.link_lengths = std::move(layout.link_lengths)});
        if (body_a) chain.bodies.push_back(*body_a);
        physics::Body bead{.radius = rope.bead_radius.value_or(layout.spacing * default_bead_radius_per_spacing),
                           .mass = rope.bead_mass,
                           .restitution = rope.restitution,
                           .friction = rope.friction,
                           .drag = rope.drag,
                           .group = rope.group,
                           .passes = rope.passes};
        for (std::size_t index = 0; index < layout.beads.size(); ++index) {
            bead.position = layout.beads[index];
            chain.bodies.push_back(next_body());
            add_bead({bead, tag_within(tag, "bead", index)}, rope, entry);
        }
        if (body_b) chain.bodies.push_back(*body_b);
    }

    /// Blames the rope's key for a fault in the bead.
    void add_bead(const Tagged<physics::Body>& bead, const RopeDraft& rope, Entry entry) {
        try {
            add<BodyId>(bead, entry);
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

    void add_links(const Tagged<RopeDraft>& rope, Entry entry) {
        const Chain& chain = chains_[entry.index];
        for (std::size_t index = 0; index < chain.link_lengths.size(); ++index) {
            const physics::String link{chain.bodies[index], chain.bodies[index + 1], chain.link_lengths[index]};
            add<StringId>({link, tag_within(rope.tag, "link", index)}, entry);
        }
    }

    Piece piece_;
    Names names_;
    std::vector<Chain> chains_;
    const SceneView* host_;
    BodyId first_body_;
};

}  // namespace

Scene build(Draft draft) {
    Scene scene{{.title = draft.title}, make_world(draft.settings)};
    Piece piece = Builder(draft, nullptr).take();
    draft = {};  // A large scene is not held three times over.
    physics::for_each_kind([&]<class Id>(Id) {
        TagsById<Id>& tags = scene.tags<Id>();
        for (auto& [part, tag] : piece.parts<Id>()) {
            const Id id = scene.world.add(part);
            if (!tag.empty()) tags.emplace(id, std::move(tag));
        }
    });
    scene.ropes = std::move(piece.ropes);
    return scene;
}

std::size_t count_parts(const Draft& draft) {
    std::size_t parts = draft.bodies.size() + draft.strings.size() + draft.walls.size() + draft.zones.size() +
                        draft.rods.size() + draft.springs.size() + draft.labels.size();
    for (const auto& [rope, tag] : draft.ropes) {
        const auto is_tied = [](const keys::RopeEnd& end) { return std::holds_alternative<Vec2>(end) ? 0U : 1U; };
        parts += 2 * std::size_t{rope.beads} - 1 + is_tied(rope.a) + is_tied(rope.b);
    }
    return parts;
}

Piece build_piece(const Draft& draft, const SceneView& host) {
    const std::size_t parts = count_parts(draft);
    if (parts <= limits::max_parts_per_piece) return Builder(draft, &host).take();
    throw ContentFault({}, fmt::format("at most {} parts can be added at once, beads and links included; split it up",
                                       limits::max_parts_per_piece));
}

}  // namespace tautline::scene
