#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <tautline/generated/part_infos.hpp>
#include <tautline/ids.hpp>
#include <tautline/vec2.hpp>

// What a world is made of, apart from its motion. Units are SI, a colour is 0xRRGGBB, and a name may be empty.
// Names and titles are other people's text: show them through `printable`.
namespace tautline {

struct Disc {
    Vec2 center;
    double radius = 0;

    bool operator==(const Disc&) const = default;
};

struct Rect {
    Vec2 min;
    Vec2 max;

    bool operator==(const Rect&) const = default;
};

struct ZoneInfo {
    ZoneId id{};
    std::string name;
    std::optional<std::uint32_t> color;
    std::variant<Disc, Rect> shape;

    bool operator==(const ZoneInfo&) const = default;
};

/// Each list is in the rising order of its ids, which is the order of creation.
struct Structure {
    std::uint64_t version = 0;  ///< Rises with every change.
    std::string title;
    Vec2 gravity;
    double tick_rate = 0;        ///< Ticks a second of world time.
    std::optional<Rect> bounds;  ///< A free body whose centre leaves them is removed.
    std::vector<BodyInfo> bodies;
    std::vector<StringInfo> strings;
    std::vector<WallInfo> walls;
    std::vector<ZoneInfo> zones;
    std::vector<RodInfo> rods{};
    std::vector<SpringInfo> springs{};
    std::vector<LabelInfo> labels{};

    /// Null if there is no such body.
    [[nodiscard]] const BodyInfo* find_body(BodyId id) const;
    [[nodiscard]] const BodyInfo* find_body(std::string_view name) const;

    /// Null if there is no such string.
    [[nodiscard]] const StringInfo* find_string(StringId id) const;
    [[nodiscard]] const StringInfo* find_string(std::string_view name) const;

    bool operator==(const Structure&) const = default;
};

}  // namespace tautline
