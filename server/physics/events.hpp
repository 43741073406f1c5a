#pragma once

#include <variant>

#include <tautline/ids.hpp>
#include <tautline/vec2.hpp>

namespace tautline::physics {

/// A body struck another, or a wall.
struct Impact {
    BodyId body{};
    std::variant<BodyId, WallId> other;
    double impulse = 0;  ///< N s along the normal.
    Vec2 point;          ///< Where they touched.
    Vec2 normal;         ///< The unit direction in which `body` was pushed.
};

struct StringTaut {
    StringId string{};
    double impulse = 0;  ///< N s of the snap; 0 when the string took up its load smoothly.
};

struct StringSlack {
    StringId string{};
};

/// A string began to run round a body.
struct StringCaught {
    StringId string{};
    BodyId body{};
};

/// It came away from one.
struct StringReleased {
    StringId string{};
    BodyId body{};
};

struct ZoneEntered {
    BodyId body{};
    ZoneId zone{};
};

struct ZoneLeft {
    BodyId body{};
    ZoneId zone{};
};

/// A body left the bounds or the supported range, and was removed with all that was tied to it.
struct BodyLost {
    BodyId body{};
};

/// Everything that was moving has stopped.
struct CameToRest {};

struct Event {
    double time = 0;  ///< World time in s, within the tick that reports it.
    std::variant<Impact, StringTaut, StringSlack, ZoneEntered, ZoneLeft, BodyLost, CameToRest, StringCaught,
                 StringReleased>
        what;
};

}  // namespace tautline::physics
