#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <unordered_map>
#include <vector>

#include "server/physics/world.hpp"

namespace tautline::scene {

/// How a part is named and drawn. The physics knows neither.
struct Tag {
    std::string name;                    ///< Empty if it has none.
    std::optional<std::uint32_t> color;  ///< 0xRRGGBB

    [[nodiscard]] bool empty() const { return name.empty() && !color; }
    bool operator==(const Tag&) const = default;
};

template <class Part>
struct Tagged {
    Part part;
    Tag tag;
};

[[nodiscard]] inline physics::Circle circle_of(const physics::Body& body) { return {body.position, body.radius}; }

/// A part's ends, and any bodies that it runs round.
template <physics::Tied Part>
[[nodiscard]] std::vector<BodyId> bodies_along(const Part& part) {
    std::vector<BodyId> bodies{part.a, part.b};
    if constexpr (std::is_same_v<Part, physics::String>) {
        for (const Wrap& wrap : part.over) bodies.push_back(wrap.body);
    }
    return bodies;
}

/// Ids in a row, as parts that were added together have.
template <class Id>
struct IdRange {
    Id first{};
    std::size_t count = 0;

    [[nodiscard]] Id operator[](std::size_t index) const { return Id{number(first) + index}; }
    [[nodiscard]] bool contains(Id id) const { return id >= first && number(id) - number(first) < count; }
};

/// The beads that a rope began with, some of which may be gone. Its links last as long as they do.
using Rope = IdRange<BodyId>;

template <class Id>
using TagsById = std::unordered_map<Id, Tag>;

/// What people need to see a world. A part without a tag has neither name nor colour.
struct Tags {
    std::string title;
    TagsById<BodyId> bodies;
    TagsById<StringId> strings;
    TagsById<WallId> walls;
    TagsById<ZoneId> zones;
    TagsById<RodId> rods;
    TagsById<SpringId> springs;
    TagsById<LabelId> labels;
    std::map<std::string, Rope> ropes;  ///< Those that have names.

    template <class Id>
    [[nodiscard]] TagsById<Id>& tags() {
        return std::get<TagsById<Id>&>(std::tie(bodies, strings, walls, zones, rods, springs, labels));
    }

    template <class Id>
    [[nodiscard]] const TagsById<Id>& tags() const {
        return std::get<const TagsById<Id>&>(std::tie(bodies, strings, walls, zones, rods, springs, labels));
    }

    /// An empty tag if the part has none.
    template <class Id>
    [[nodiscard]] const Tag& tag(Id id) const {
        static const Tag none;
        const auto found = tags<Id>().find(id);
        return found != tags<Id>().end() ? found->second : none;
    }
};

struct Scene : Tags {
    physics::World world;
};

}  // namespace tautline::scene
