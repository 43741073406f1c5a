#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <tautline/ids.hpp>
#include <tautline/vec2.hpp>

// What a world is made of, apart from its motion. Units are SI, a colour is 0xRRGGBB, and a name may be empty.
// Names and titles are other people's text: show them through `printable`.
namespace tautline {

struct BodyInfo {
    BodyId id{};
    std::string name;
    std::optional<std::uint32_t> color;
    double radius = 0;
    double mass = 0;
    bool fixed = false;
    double restitution = 0;
    double friction = 0;
    double drag = 0;
    double deceleration = 0;
    Vec2 force;
    std::uint64_t placements = 0;  ///< Rises when it is put somewhere else.

    bool operator==(const BodyInfo&) const = default;
};

struct StringInfo {
    StringId id{};
    std::string name;
    std::optional<std::uint32_t> color;
    BodyId a{};
    BodyId b{};
    double length = 0;
    double restitution = 0;
    Vec2 offset_a;  ///< Where it is tied, from the body's centre.
    Vec2 offset_b;

    bool operator==(const StringInfo&) const = default;
};

struct WallInfo {
    WallId id{};
    std::string name;
    std::optional<std::uint32_t> color;
    Vec2 a;
    Vec2 b;
    double restitution = 0;
    double friction = 0;

    bool operator==(const WallInfo&) const = default;
};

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

    /// Null if there is no such body.
    [[nodiscard]] const BodyInfo* find_body(BodyId id) const;
    [[nodiscard]] const BodyInfo* find_body(std::string_view name) const;

    bool operator==(const Structure&) const = default;
};

}  // namespace tautline
