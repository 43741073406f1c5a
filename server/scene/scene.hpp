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
struct Label {
    std::string name;                    ///< Empty if it has none.
    std::optional<std::uint32_t> color;  ///< 0xRRGGBB

    [[nodiscard]] bool empty() const { return name.empty() && !color; }
    bool operator==(const Label&) const = default;
};

template <class Part>
struct Labelled {
    Part part;
    Label label;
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
using LabelsById = std::unordered_map<Id, Label>;

/// What people need to see a world. A part without a label has neither name nor colour.
struct Labels {
    std::string title;
    LabelsById<BodyId> bodies;
    LabelsById<StringId> strings;
    LabelsById<WallId> walls;
    LabelsById<ZoneId> zones;
    LabelsById<RodId> rods;
    LabelsById<SpringId> springs;
    std::map<std::string, Rope> ropes;  ///< Those that have names.

    template <class Id>
    [[nodiscard]] LabelsById<Id>& labels() {
        return std::get<LabelsById<Id>&>(std::tie(bodies, strings, walls, zones, rods, springs));
    }

    template <class Id>
    [[nodiscard]] const LabelsById<Id>& labels() const {
        return std::get<const LabelsById<Id>&>(std::tie(bodies, strings, walls, zones, rods, springs));
    }

    /// An empty label if the part has none.
    template <class Id>
    [[nodiscard]] const Label& label(Id id) const {
        static const Label none;
        const auto found = labels<Id>().find(id);
        return found != labels<Id>().end() ? found->second : none;
    }
};

struct Scene : Labels {
    physics::World world;
};

}  // namespace tautline::scene
