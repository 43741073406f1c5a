#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include <tautline/structure.hpp>
#include <tautline/wrap.hpp>

namespace tautline {

struct BodyState {
    BodyId id{};
    Vec2 position;
    Vec2 velocity;

    bool operator==(const BodyState&) const = default;
};

/// What changes of a string as the world runs. <tautline/route_path.hpp> gives the line that it takes.
struct StringRoute {
    StringId id{};
    double length = 0;       ///< m. It is the structure's, unless the string has a reel.
    std::vector<Wrap> over;  ///< From its `a` to its `b`. A compact snapshot rounds angles to sixteenths of a turn.

    bool operator==(const StringRoute&) const = default;
};

/// The world at one instant.
struct Snapshot {
    std::uint64_t sequence = 0;  ///< Only rises, whatever happens to the tick.
    std::uint64_t epoch = 0;     ///< Ticks and times compare only within one epoch.
    std::uint64_t tick = 0;      ///< Between two ticks, the earlier.
    double time = 0;             ///< World time in s.
    double clock_speed = 1;      ///< Seconds of world time to a second of real time.
    bool exact = true;           ///< Whether every number is the server's own, rather than rounded or estimated.
    double accuracy = 0;         ///< m by which a compact snapshot's rounding may have moved a body.

    std::shared_ptr<const Structure> structure;  ///< As it was at this instant.
    std::vector<BodyState> bodies;               ///< `bodies[i]` is the state of `structure->bodies[i]`.
    std::vector<StringRoute> routes{};  ///< Of the strings that have wraps or a reel, in the order of their ids.

    /// Null if there is no such body.
    [[nodiscard]] const BodyState* find_body(BodyId id) const;
    [[nodiscard]] const BodyState* find_body(std::string_view name) const;

    /// Throws std::out_of_range if there is no such body.
    [[nodiscard]] const BodyState& body(BodyId id) const;
    [[nodiscard]] const BodyState& body(std::string_view name) const;

    /// Null if there is no such string, or it has neither wraps nor a reel.
    [[nodiscard]] const StringRoute* find_route(StringId id) const;
    [[nodiscard]] const StringRoute* find_route(std::string_view name) const;

    /// m at this instant, for any string of the structure.
    [[nodiscard]] double length_of(const StringInfo& string) const;
};

}  // namespace tautline
