#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "server/physics/world.hpp"

namespace tautline::scene {

/// How a part is named and drawn. The physics knows neither.
struct Label {
    std::string name;                    ///< Empty if it has none.
    std::optional<std::uint32_t> color;  ///< 0xRRGGBB
};

/// Ids in a row, as parts that were added together have.
template <class Id>
struct IdRange {
    Id first{};
    std::size_t count = 0;

    [[nodiscard]] Id operator[](std::size_t index) const { return Id{number(first) + index}; }
};

/// The beads that a rope began with, some of which may be gone. Its links last as long as they do.
using Rope = IdRange<BodyId>;

/// What people need to see a world. A part without a label has neither name nor colour.
struct Labels {
    std::string title;
    std::map<BodyId, Label> bodies;
    std::map<StringId, Label> strings;
    std::map<WallId, Label> walls;
    std::map<ZoneId, Label> zones;
    std::map<std::string, Rope> ropes;  ///< Those that have names.
};

struct Scene : Labels {
    physics::World world;
};

/// Empty if the part has no name.
template <class Id>
std::string_view name_of(const std::map<Id, Label>& labels, Id id) {
    const auto found = labels.find(id);
    return found == labels.end() ? std::string_view() : found->second.name;
}

}  // namespace tautline::scene
