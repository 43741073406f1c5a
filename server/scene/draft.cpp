#include "server/scene/draft.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include <fmt/format.h>

#include "server/physics/ranges.hpp"
#include "server/scene/keys.hpp"
#include "server/scene/limits.hpp"

namespace tautline::scene {
namespace {

using json::Node;
using physics::Body;
using physics::Box;
using physics::Circle;
using physics::Wall;
using values::WrongValue;

std::string rope_name(const Node& node) {
    return node.text.empty() ? values::name(node) : values::text(node, limits::max_rope_name_length);
}

RopeEnd rope_end(const Node& node) {
    if (node.kind == Node::Kind::text) return values::name(node);
    if (node.kind == Node::Kind::list) return values::vector(node);
    throw WrongValue("the name of a body or a point [x, y]", node);
}

std::size_t bead_count(const Node& node) { return values::count(node, limits::max_beads_per_rope); }

template <class Part>
constexpr Key<Part> name_key{"name", into<&Label::name, values::name>};

template <class Part>
constexpr Key<Part> color_key{"color", into<&Label::color, values::color>};

constexpr auto body_keys = std::to_array<Key<BodyDraft>>({
    name_key<BodyDraft>,
    {"position", into<&Body::position, values::vector>, required},
    {"velocity", into<&Body::velocity, values::vector>},
    {"radius", into<&Body::radius, values::number>},
    {"mass", into<&Body::mass, values::number>},
    {"fixed", into<&Body::fixed, values::boolean>},
    {"restitution", into<&Body::restitution, values::number>},
    {"friction", into<&Body::friction, values::number>},
    {"drag", into<&Body::drag, values::number>},
    {"deceleration", into<&Body::deceleration, values::number>},
    {"force", into<&Body::force, values::vector>},
    color_key<BodyDraft>,
});

constexpr auto string_keys = std::to_array<Key<StringDraft>>({
    name_key<StringDraft>,
    {"a", into<&StringDraft::a, values::name>, required},
    {"b", into<&StringDraft::b, values::name>, required},
    {"length", into<&StringDraft::length, values::number>},
    {"restitution", into<&StringDraft::restitution, values::number>},
    {"offset_a", into<&StringDraft::offset_a, values::vector>},
    {"offset_b", into<&StringDraft::offset_b, values::vector>},
    color_key<StringDraft>,
});

constexpr auto wall_keys = std::to_array<Key<WallDraft>>({
    name_key<WallDraft>,
    {"a", into<&Wall::a, values::vector>, required},
    {"b", into<&Wall::b, values::vector>, required},
    {"restitution", into<&Wall::restitution, values::number>},
    {"friction", into<&Wall::friction, values::number>},
    color_key<WallDraft>,
});

constexpr auto rope_keys = std::to_array<Key<RopeDraft>>({
    {"name", into<&Label::name, rope_name>},
    {"a", into<&RopeDraft::a, rope_end>, required},
    {"b", into<&RopeDraft::b, rope_end>, required},
    {"beads", into<&RopeDraft::beads, bead_count>, required},
    {"length", into<&RopeDraft::length, values::number>},
    {"bead_radius", into<&RopeDraft::bead_radius, values::number>},
    {"bead_mass", into<&RopeDraft::bead_mass, values::number>},
    {"restitution", into<&RopeDraft::restitution, values::number>},
    {"friction", into<&RopeDraft::friction, values::number>},
    {"drag", into<&RopeDraft::drag, values::number>},
    color_key<RopeDraft>,
});

/// The keys of both shapes, since which one is meant shows only once all are read.
struct ZoneKeys : Label {
    std::optional<Vec2> center;
    std::optional<double> radius;
    std::optional<Vec2> min;
    std::optional<Vec2> max;
};

constexpr auto zone_keys = std::to_array<Key<ZoneKeys>>({
    name_key<ZoneKeys>,
    {"center", into<&ZoneKeys::center, values::vector>},
    {"radius", into<&ZoneKeys::radius, values::number>},
    {"min", into<&ZoneKeys::min, values::vector>},
    {"max", into<&ZoneKeys::max, values::vector>},
    color_key<ZoneKeys>,
});

ZoneDraft zone_of(const ZoneKeys& zone, const Place& place) {
    const Label& label = zone;
    if (zone.center && zone.radius && !zone.min && !zone.max) return {label, Circle{*zone.center, *zone.radius}};
    if (zone.min && zone.max && !zone.center && !zone.radius) return {label, Box{*zone.min, *zone.max}};
    throw ContentFault(place, R"(must have either "center" and "radius" (a circle) or "min" and "max" (a box))");
}

constexpr auto bounds_keys = std::to_array<Key<Box>>({
    {"min", into<&Box::min, values::vector>, required},
    {"max", into<&Box::max, values::vector>, required},
});

Box bounds(const Node& node) {
    if (node.kind != Node::Kind::object) throw WrongValue(R"(a box such as {"min": [-9, 0], "max": [9, 5]})", node);
    return read_object(node, {.section = node.key}, bounds_keys);
}

std::string title(const Node& node) { return values::text(node, limits::max_title_length); }

void check_version(const Node& node, Draft& /*draft*/) {
    if (node.kind == Node::Kind::number && node.number >= limits::format_version + 1) {
        throw WrongValue(fmt::format("the file is of version {}, and this program reads up to version {}; update it",
                                     node.number, limits::format_version));
    }
    if (node.kind != Node::Kind::number || node.number != limits::format_version) {
        throw WrongValue(std::to_string(limits::format_version), node);
    }
}

/// Editors look for their schema here; it means nothing to us.
void check_schema_address(const Node& node, Draft& /*draft*/) {
    if (node.kind != Node::Kind::text) throw WrongValue("text in double quotes", node);
}

/// The objects in a list were read as they came, so whatever is left in it does not belong.
void check_list(const Node& list, Draft& /*draft*/) {
    if (list.kind != Node::Kind::list) throw WrongValue("a list in square brackets", list);
    if (list.children.empty()) return;
    const Node& stray = list.children.front();
    throw ContentFault({.section = list.key, .index = stray.index}, WrongValue("an object in braces", stray).what());
}

constexpr auto scene_keys = std::to_array<Key<Draft>>({
    {"$schema", check_schema_address},
    {"version", check_version},
    {"title", into<&Draft::title, title>},
    {"gravity", into<&Draft::gravity, values::vector>},
    {"tick_rate", into<&Draft::tick_rate, values::number>},
    {"bounds", into<&Draft::bounds, bounds>},
    {"bodies", check_list},
    {"strings", check_list},
    {"walls", check_list},
    {"zones", check_list},
    {"ropes", check_list},
});

void refuse_setting(const Node& /*node*/, Draft& /*draft*/) {
    throw WrongValue("belongs to a whole scene; only bodies, strings, ropes, walls and zones can be added");
}

constexpr auto piece_keys = [] {
    auto keys = scene_keys;
    for (Key<Draft>& key : keys) {
        if (key.name == "title" || key.name == "gravity" || key.name == "tick_rate" || key.name == "bounds") {
            key.read = refuse_setting;
        }
    }
    return keys;
}();

template <class Part>
void append(std::vector<Part>& parts, std::size_t most, const Place& place, Part part) {
    if (parts.size() == most) throw ContentFault(place, fmt::format("a scene has at most {} {}", most, place.section));
    parts.push_back(std::move(part));
}

/// Ignores the entries of an unknown list, which is reported with the scene's own keys.
void read_entry(const Node& entry, const Place& place, Draft& draft) {
    namespace ranges = physics::ranges;
    if (place.section == "bodies") {
        append(draft.bodies, ranges::max_bodies, place, read_object(entry, place, body_keys));
    } else if (place.section == "strings") {
        append(draft.strings, ranges::max_strings, place, read_object(entry, place, string_keys));
    } else if (place.section == "walls") {
        append(draft.walls, ranges::max_walls, place, read_object(entry, place, wall_keys));
    } else if (place.section == "zones") {
        append(draft.zones, ranges::max_zones, place, zone_of(read_object(entry, place, zone_keys), place));
    } else if (place.section == "ropes") {
        append(draft.ropes, limits::max_ropes, place, read_object(entry, place, rope_keys));
    }
}

Draft read_with_keys(std::string_view text, const decltype(scene_keys)& keys) {
    // A fault in an entry waits until the end, since broken syntax or a newer version further on may be its cause.
    Draft draft;
    std::exception_ptr first_entry_fault;
    Node root = json::read(text, [&](const std::string& section, const Node& entry) {
        if (first_entry_fault) return;
        try {
            read_entry(entry, {.section = section, .index = entry.index}, draft);
        } catch (const ContentFault&) {
            first_entry_fault = std::current_exception();
        }
    });
    std::ranges::stable_partition(root.children, [](const Node& member) { return member.key == "version"; });
    draft = read_object(root, {}, keys, std::move(draft));
    if (first_entry_fault) std::rethrow_exception(first_entry_fault);
    return draft;
}

template <class Part, std::size_t Count>
Part read_over(std::string_view text, const std::array<Key<Part>, Count>& keys, Part part) {
    const Node root = json::read(text, [](const std::string&, const Node&) {});
    return read_object(root, {}, all_optional(keys), std::move(part));
}

}  // namespace

BodyDraft read_changes(std::string_view text, BodyDraft part) { return read_over(text, body_keys, std::move(part)); }
WallDraft read_changes(std::string_view text, WallDraft part) { return read_over(text, wall_keys, std::move(part)); }

StringDraft read_changes(std::string_view text, StringDraft part) {
    return read_over(text, string_keys, std::move(part));
}

ZoneDraft read_changes(std::string_view text, const ZoneDraft& part) {
    ZoneKeys zone = read_over(text, zone_keys, ZoneKeys{static_cast<const Label&>(part)});
    // The old shape fills in, unless keys of the other shape were given.
    if (const auto* circle = std::get_if<Circle>(&part.shape); circle != nullptr && !zone.min && !zone.max) {
        zone.center = zone.center.value_or(circle->center);
        zone.radius = zone.radius.value_or(circle->radius);
    } else if (const auto* box = std::get_if<Box>(&part.shape); box != nullptr && !zone.center && !zone.radius) {
        zone.min = zone.min.value_or(box->min);
        zone.max = zone.max.value_or(box->max);
    }
    return zone_of(zone, {});
}

Draft read_draft(std::string_view text) { return read_with_keys(text, scene_keys); }
Draft read_piece_draft(std::string_view text) { return read_with_keys(text, piece_keys); }

}  // namespace tautline::scene
