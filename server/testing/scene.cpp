#include <tautline/testing/scene.hpp>

#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "common/generated/keys.hpp"
#include "common/program/state_line.hpp"

namespace tautline::testing {
namespace {

/// A key and its value in JSON, which is empty to leave the key out.
using Member = std::pair<std::string_view, std::string>;

std::string json(double value) {
    std::string text;
    append_json_number(text, value);
    return text;
}

std::string json(Vec2 value) {
    std::string text;
    append_json_vector(text, value);
    return text;
}

std::string json(const std::string& name) {
    std::string text;
    if (!name.empty()) append_json_string(text, name);
    return text;
}

std::string json(bool value) { return value ? "true" : "false"; }
std::string json(std::size_t count) { return std::to_string(count); }
std::string json(Turn turn) { return turn == Turn::cw ? R"("cw")" : R"("ccw")"; }

std::string json(Anchor anchor) { return json(std::string(name_of(anchor))); }

template <class Value>
std::string json(const std::optional<Value>& value) {
    return value ? json(*value) : "";
}

void append(std::string& list, const std::string& item) { list += (list.empty() ? "" : ", ") + item; }

std::string array_of(const std::string& items) { return items.empty() ? "" : '[' + items + ']'; }

std::string json(Groups groups) {
    std::string items;
    groups.for_each([&items](std::uint32_t group) { append(items, std::to_string(group)); });
    return array_of(items);
}

void append_members(std::string& list, std::initializer_list<Member> members) {
    for (const auto& [key, value] : members) {
        if (!value.empty()) append(list, '"' + std::string(key) + "\": " + value);
    }
}

std::string object(std::initializer_list<Member> members) {
    std::string list;
    append_members(list, members);
    return '{' + list + '}';
}

/// The members given, and then those of `Keys` that `values` has.
template <class Keys, class Values>
std::string object(std::initializer_list<Member> members, const Values& values);

template <class Keys, class Spec>
std::string json(Keys /*of_it*/, const std::optional<Spec>& spec) {
    return spec ? object<Keys>({}, *spec) : "";
}

template <class Keys, class Spec>
std::string json(Keys /*of_each*/, const std::vector<Spec>& specs) {
    std::string items;
    for (const Spec& spec : specs) append(items, object<Keys>({}, spec));
    return array_of(items);
}

template <class Keys, class Values>
std::string object(std::initializer_list<Member> members, const Values& values) {
    std::string list;
    append_members(list, members);
    const auto add = [&list](const auto& key, const auto&... value) {
        append_members(list, {{key.name, json(value...)}});
    };
    Keys::each(add, values);
    Keys::each_nested(add, values);
    return '{' + list + '}';
}

}  // namespace

Scene& Scene::gravity(Vec2 acceleration) {
    append_members(settings_, {{"gravity", json(acceleration)}});
    return *this;
}

Scene& Scene::tick_rate(double rate) {
    append_members(settings_, {{"tick_rate", json(rate)}});
    return *this;
}

Scene& Scene::bounds(const Rect& box) {
    append_members(settings_, {{"bounds", object<keys::Box>({}, box)}});
    return *this;
}

Scene& Scene::body(const std::string& name, const BodySpec& body) {
    append(bodies_, object<keys::Body>({{"name", json(name)}}, body));
    return *this;
}

Scene& Scene::anchor(const std::string& name, Vec2 position) {
    return body(name, {.position = position, .radius = 0, .fixed = true});
}

Scene& Scene::string(const std::string& name, const std::string& a, const std::string& b, const StringSpec& string) {
    append(strings_, object<keys::String>({{"name", json(name)}, {"a", json(a)}, {"b", json(b)}}, string));
    return *this;
}

Scene& Scene::rod(const std::string& name, const std::string& a, const std::string& b, const RodSpec& rod) {
    append(rods_, object<keys::Rod>({{"name", json(name)}, {"a", json(a)}, {"b", json(b)}}, rod));
    return *this;
}

Scene& Scene::spring(const std::string& name, const std::string& a, const std::string& b, const SpringSpec& spring) {
    append(springs_, object<keys::Spring>({{"name", json(name)}, {"a", json(a)}, {"b", json(b)}}, spring));
    return *this;
}

Scene& Scene::rope(const std::string& name, const std::string& a, const std::string& b, std::size_t beads) {
    append(ropes_, object({{"name", json(name)}, {"a", json(a)}, {"b", json(b)}, {"beads", json(beads)}}));
    return *this;
}

Scene& Scene::wall(const std::string& name, Vec2 a, Vec2 b, const WallSpec& wall) {
    append(walls_, object<keys::Wall>({{"name", json(name)}, {"a", json(a)}, {"b", json(b)}}, wall));
    return *this;
}

Scene& Scene::zone(const std::string& name, const Disc& disc) {
    append(zones_, object<keys::Circle>({{"name", json(name)}}, disc));
    return *this;
}

Scene& Scene::zone(const std::string& name, const Rect& box) {
    append(zones_, object<keys::Box>({{"name", json(name)}}, box));
    return *this;
}

Scene& Scene::label(const std::string& name, const LabelSpec& label) {
    append(labels_, object<keys::Label>({{"name", json(name)}}, label));
    return *this;
}

std::string Scene::text() const {
    std::string members = settings_;
    append_members(members, {{"bodies", array_of(bodies_)},
                             {"strings", array_of(strings_)},
                             {"ropes", array_of(ropes_)},
                             {"walls", array_of(walls_)},
                             {"zones", array_of(zones_)},
                             {"rods", array_of(rods_)},
                             {"springs", array_of(springs_)},
                             {"labels", array_of(labels_)}});
    return '{' + members + '}';
}

}  // namespace tautline::testing
