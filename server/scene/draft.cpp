#include "server/scene/draft.hpp"

#include <algorithm>
#include <exception>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "server/scene/read_object.hpp"

namespace tautline::scene {
namespace {

using json::Node;
using physics::Box;
using physics::Circle;
using values::WrongValue;

// The member's type decides how a key's value is read.
void read_value(const Node& node, const auto& /*key*/, double& value) { value = values::number(node); }
void read_value(const Node& node, const auto& /*key*/, bool& value) { value = values::boolean(node); }
void read_value(const Node& node, const auto& /*key*/, Vec2& value) { value = values::vector(node); }
void read_value(const Node& node, const keys::Key<BodyId>& /*key*/, std::string& body) {
    body = values::name(node, keys::Body::name.most());
}
void read_value(const Node& node, const keys::Key<std::string_view>& key, std::string& text) {
    text = values::name(node, key.most());
}
void read_value(const Node& node, const auto& /*key*/, Groups& value) { value = values::groups(node); }
void read_value(const Node& node, const auto& /*key*/, Anchor& value) { value = values::anchor(node); }
void read_value(const Node& node, const auto& /*key*/, Turn& value) { value = values::turn(node); }
void read_value(const Node& node, const auto& key, std::size_t& value) {
    value = values::count(node, static_cast<std::size_t>(key.min), key.most());
}

void read_value(const Node& node, const auto& /*key*/, keys::RopeEnd& end) {
    if (node.kind != Node::Kind::text && node.kind != Node::Kind::list) {
        throw WrongValue("the name of a body or a point [x, y]", node);
    }
    end = node.kind == Node::Kind::text ? keys::RopeEnd(values::name(node, keys::Body::name.most()))
                                        : values::vector(node);
}

template <class Value>
void read_value(const Node& node, const auto& key, std::optional<Value>& value) {
    read_value(node, key, value.emplace());
}

/// Offers `read_object` the keys that hold plain values.
template <class Keys>
void list_values(auto& take, auto& part, Required required = Required::as_listed) {
    const auto list = [&](const auto& key, auto& member) {
        const bool is_required = key.is_required && required == Required::as_listed;
        take(key.name, is_required, [&](const Node& node) { read_value(node, key, member); });
    };
    Keys::each(list, part);
}

constexpr const char* example_of(keys::Drive /*keys*/) {
    return R"(an object such as {"frequency": 1, "sine": [0, 0.1]})";
}
constexpr const char* example_of(keys::Reel /*keys*/) { return R"(an object such as {"to": 1, "speed": 0.5})"; }
constexpr const char* example_of(keys::Wrap /*keys*/) { return R"(an object such as {"body": "wheel"})"; }

/// An object that is there already keeps the keys that are left out.
template <class Keys, class Object>
void read_nested(const Node& node, const Place& place, const auto& /*key*/, std::optional<Object>& object) {
    if (node.kind != Node::Kind::object) throw ContentFault(place, WrongValue(example_of(Keys{}), node).what());
    const Required required = object ? Required::none : Required::as_listed;
    if (!object) object.emplace();
    read_object(node, place, required, [&](auto take) { list_values<Keys>(take, *object); });
}

template <class Keys, class Object>
void read_nested(const Node& node, const Place& place, const auto& key, std::optional<std::vector<Object>>& list) {
    if (node.kind != Node::Kind::list) throw WrongValue("a list in square brackets", node);
    if (node.size > key.most()) throw WrongValue(fmt::format("a list of at most {}", key.most()), node);
    list.emplace().reserve(node.size);
    for (const Node& entry : node.children) {
        std::optional<Object> object;
        read_nested<Keys>(entry, place.at(entry_key(place.key, entry.index)), key, object);
        list->push_back(std::move(*object));
    }
}

/// Reads a part's tag, and the keys that `list_others` offers.
template <class Keys>
void read_tagged(const Node& object, const Place& place, Required required, Tag& tag, const auto& list_others) {
    read_object(object, place, required, [&](auto take) {
        take(Keys::name.name, false, [&](const Node& node) { tag.name = values::name(node, Keys::name.most()); });
        list_others(take);
        take(Keys::color.name, false, [&](const Node& node) { tag.color = values::color(node); });
    });
}

template <class Keys, class Part>
void read_part(const Node& object, const Place& place, Required required, Tagged<Part>& entry) {
    read_tagged<Keys>(object, place, required, entry.tag, [&](auto& take) {
        list_values<Keys>(take, entry.part);
        const auto list = [&]<class Inner>(const auto& key, Inner /*keys*/, auto& member) {
            take(key.name, false, [&](const Node& node) { read_nested<Inner>(node, place.at(node.key), key, member); });
        };
        Keys::each_nested(list, entry.part);
    });
}

/// The keys of both shapes, since which one is meant shows only once all are read.
struct Shapes {
    std::optional<Vec2> center;
    std::optional<double> radius;
    std::optional<Vec2> min;
    std::optional<Vec2> max;
};

template <>
void read_part<keys::Zone>(const Node& object, const Place& place, Required required, Tagged<physics::Zone>& entry) {
    Shapes given;
    read_tagged<keys::Zone>(object, place, required, entry.tag, [&](auto& take) {
        list_values<keys::Circle>(take, given, Required::none);
        list_values<keys::Box>(take, given, Required::none);
    });
    const bool is_circle = given.center || given.radius;
    const bool is_box = given.min || given.max;
    // When a zone is changed, its old shape fills in, unless keys of the other shape were given.
    const auto fill = [&](const auto& shape) {
        const auto keep = [](const auto& /*key*/, const auto& old, auto& value) { value = value.value_or(old); };
        physics::for_each_key(keep, shape, given);
    };
    if (required == Required::none && !(std::holds_alternative<Circle>(entry.part) ? is_box : is_circle)) {
        std::visit(fill, entry.part);
    }
    if (given.center && given.radius && !is_box) {
        entry.part = Circle{*given.center, *given.radius};
    } else if (given.min && given.max && !is_circle) {
        entry.part = Box{*given.min, *given.max};
    } else {
        throw ContentFault(place, R"(must have either "center" and "radius" (a circle) or "min" and "max" (a box))");
    }
}

/// Calls `visit(keys of an entry, key of the list, list)` for each of the draft's lists.
void for_each_list(Draft& draft, const auto& visit) {
    visit(keys::Body{}, keys::Scene::bodies, draft.bodies);
    visit(keys::String{}, keys::Scene::strings, draft.strings);
    visit(keys::Wall{}, keys::Scene::walls, draft.walls);
    visit(keys::Zone{}, keys::Scene::zones, draft.zones);
    visit(keys::Rope{}, keys::Scene::ropes, draft.ropes);
    visit(keys::Rod{}, keys::Scene::rods, draft.rods);
    visit(keys::Spring{}, keys::Scene::springs, draft.springs);
    visit(keys::Label{}, keys::Scene::labels, draft.labels);
}

/// Ignores the entries of an unknown list, which is reported with the scene's own keys.
void read_entry(const Node& entry, const Place& place, Draft& draft) {
    for_each_list(draft, [&]<class Keys>(Keys, const auto& key, auto& parts) {
        if (place.section != key.name) return;
        read_part<Keys>(entry, place, Required::as_listed, parts.emplace_back());
        if (parts.size() <= key.most()) return;
        throw ContentFault(place, fmt::format("a scene has at most {} {}", key.most(), key.name));
    });
}

Box read_bounds(const Node& node) {
    if (node.kind != Node::Kind::object) throw WrongValue(R"(a box such as {"min": [-9, 0], "max": [9, 5]})", node);
    Box box;
    read_object(node, {.section = node.key}, Required::as_listed,
                [&](auto take) { list_values<keys::Box>(take, box); });
    return box;
}

void check_version(const Node& node) {
    constexpr double newest = keys::Scene::version.max;
    if (node.kind == Node::Kind::number && node.number >= newest + 1) {
        throw WrongValue(fmt::format("the file is of version {}, and this program reads up to version {}; update it",
                                     node.number, newest));
    }
    if (node.kind != Node::Kind::number || node.number != newest) throw WrongValue(fmt::format("{}", newest), node);
}

/// Editors look for their schema here; it means nothing to us.
void check_schema_address(const Node& node) {
    if (node.kind != Node::Kind::text) throw WrongValue("text in double quotes", node);
}

/// The objects in a list were read as they came, so whatever is left in it does not belong.
void check_list(const Node& list) {
    if (list.kind != Node::Kind::list) throw WrongValue("a list in square brackets", list);
    if (list.children.empty()) return;
    const Node& stray = list.children.front();
    throw ContentFault({.section = list.key, .index = stray.index}, WrongValue("an object in braces", stray).what());
}

void refuse_setting(const Node& /*node*/) {
    throw WrongValue(
        "belongs to a whole scene; only bodies, strings, ropes, rods, springs, walls, zones and labels can be added");
}

void list_settings(auto& take, Draft& draft) {
    using Keys = keys::Settings;
    take(Keys::title.name, false, [&](const Node& node) { draft.title = values::text(node, Keys::title.most()); });
    list_values<Keys>(take, draft.settings);
    take(Keys::bounds.name, false, [&](const Node& node) { draft.settings.bounds = read_bounds(node); });
}

Draft read_scene(std::string_view text, bool is_piece) {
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
    constexpr std::string_view version = keys::Scene::version.name;
    std::ranges::stable_partition(root.children, [=](const Node& member) { return member.key == version; });
    read_object(root, {}, Required::as_listed, [&](auto take) {
        take("$schema", false, check_schema_address);
        take(version, false, check_version);
        auto refuse = [&](std::string_view name, bool, const auto& /*read*/) { take(name, false, refuse_setting); };
        is_piece ? list_settings(refuse, draft) : list_settings(take, draft);
        for_each_list(draft,
                      [&](auto /*keys*/, const auto& key, auto& /*parts*/) { take(key.name, false, check_list); });
    });
    if (first_entry_fault) std::rethrow_exception(first_entry_fault);
    return draft;
}

/// Puts the part's own coordinate in place of each null in a pair.
template <class Keys>
void keep_coordinates(Node& object, const auto& part) {
    const auto keep = [&object]<class Value>(const auto& key, const Value& value) {
        if constexpr (std::is_convertible_v<Value, std::optional<Vec2>>) {
            const std::optional<Vec2> old(value);
            for (Node& member : object.children) {
                if (member.key != key.name || !old) continue;
                for (Node& coordinate : member.children) {
                    if (coordinate.kind != Node::Kind::null) continue;
                    coordinate.kind = Node::Kind::number;
                    coordinate.number = coordinate.index == 0 ? old->x : old->y;
                }
            }
        }
    };
    if constexpr (std::is_same_v<Keys, keys::Zone>) {
        std::visit([&keep](const auto& shape) { physics::for_each_key(keep, shape); }, part);
    } else {
        Keys::each(keep, part);
    }
}

/// Null unless the object has that key exactly once.
Node* member_of(Node& object, const auto& key) {
    if (std::ranges::count(object.children, key.name, &Node::key) != 1) return nullptr;
    return &*std::ranges::find(object.children, key.name, &Node::key);
}

/// Whether the key is given as null, which takes its value off the part. It is then no longer in the object.
bool take_null(Node& object, const auto& key) {
    const Node* member = member_of(object, key);
    if (member == nullptr || member->kind != Node::Kind::null) return false;
    object.children.erase(object.children.begin() + (member - object.children.data()));
    return true;
}

template <class Keys>
void read_over(Node object, auto& entry) {
    keep_coordinates<Keys>(object, entry.part);
    read_part<Keys>(object, {}, Required::none, entry);
}

}  // namespace

Draft read_draft(std::string_view text) { return read_scene(text, false); }
Draft read_piece_draft(std::string_view text) { return read_scene(text, true); }

void read_changes(std::string_view text, Tagged<physics::Body>& body) {
    using Drive = keys::Drive;
    Node object = json::read(text);
    std::optional<physics::Drive>& drive = body.part.drive;
    if (take_null(object, keys::Body::drive)) drive.reset();
    if (Node* given = member_of(object, keys::Body::drive); given != nullptr && drive) {
        keep_coordinates<Drive>(*given, *drive);
        // With both a frequency and an amplitude it is a new drive, and else a change to the old one.
        const auto has = [given](const auto& key) { return member_of(*given, key) != nullptr; };
        if (has(Drive::frequency) && (has(Drive::sine) || has(Drive::cosine))) drive.reset();
    }
    read_over<keys::Body>(std::move(object), body);
}

void read_changes(std::string_view text, Tagged<StringDraft>& string) {
    Node object = json::read(text);
    if (take_null(object, keys::String::over)) string.part.over.emplace();
    if (take_null(object, keys::String::reel)) string.part.reel.reset();
    read_over<keys::String>(std::move(object), string);
}

void read_changes(std::string_view text, Tagged<physics::Wall>& wall) {
    Node object = json::read(text);
    if (take_null(object, keys::Wall::through)) wall.part.through.reset();
    read_over<keys::Wall>(std::move(object), wall);
}

void read_changes(std::string_view text, Tagged<physics::Zone>& zone) { read_over<keys::Zone>(json::read(text), zone); }
void read_changes(std::string_view text, Tagged<RodDraft>& rod) { read_over<keys::Rod>(json::read(text), rod); }

void read_changes(std::string_view text, Tagged<SpringDraft>& spring) {
    read_over<keys::Spring>(json::read(text), spring);
}

void read_changes(std::string_view text, Tagged<physics::Label>& label) {
    Node object = json::read(text);
    if (take_null(object, keys::Label::position)) label.part.position.reset();
    read_over<keys::Label>(std::move(object), label);
}

}  // namespace tautline::scene
