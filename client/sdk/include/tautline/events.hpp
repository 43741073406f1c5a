#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include <tautline/room.hpp>

// What a client hears of a room, besides its motion.
namespace tautline {

struct Subscription {
    bool impacts = false;
    double min_impulse = 0;  ///< N s; gentler impacts are left out.
    bool strings = false;    ///< Going taut and slack.
    bool zones = false;
    bool removals = false;  ///< Bodies that leave the scene's bounds.
    bool rest = false;
    bool messages = false;
    bool readings = false;
    bool tensions = false;  ///< Readings with the tensions of strings, rods and springs.
    bool people = false;    ///< Who is there, and where they point.
    bool wraps = false;     ///< Strings that catch on bodies and leave them.
    bool presence = false;  ///< Other people who join and depart.
};

/// All that the physics reports.
constexpr Subscription world_events{
    .impacts = true, .strings = true, .zones = true, .removals = true, .rest = true, .wraps = true};

/// The name is the one that it had at the time, and may be empty.
struct NamedPart {
    enum class Kind : std::uint8_t { body, string, wall, zone, rod, spring };

    Kind kind = Kind::body;
    std::uint64_t id = 0;  ///< 0 if the event has no such part.
    std::string name;

    bool operator==(const NamedPart&) const = default;
};

struct Event {
    /// More may be added, so give a `switch` a default.
    enum class Kind : std::uint8_t {
        unknown,  ///< From a newer server.
        impact,
        taut,
        slack,
        entered,
        left,
        removed,
        rest,  ///< Everything that was moving has stopped.
        message,
        gap,       ///< Events were lost here: they came faster than they were taken, or the connection broke.
        caught,    ///< A string began to run round the body that is `other`.
        released,  ///< It came away from that body.
        joined,    ///< A person's first connection to the room began.
        departed,  ///< Their last one ended, or they were sent away.
    };

    Kind kind = Kind::unknown;
    std::uint64_t epoch = 0;
    std::uint64_t tick = 0;  ///< The first whose snapshot shows it.
    double time = 0;         ///< s of world time.

    NamedPart subject;   ///< The body or string that it happened to.
    NamedPart other;     ///< The body, wall or zone that the subject met.
    double impulse = 0;  ///< N s, of an impact or a snap.
    Vec2 point;
    Vec2 normal;  ///< The way that the subject was pushed.

    Person sender;
    PersonId recipient{};  ///< 0 if the message is for everyone.
    std::string text;

    Person person{};  ///< Who joined or departed.
};

/// As in "impact" or "entered".
[[nodiscard]] const char* name_of(Event::Kind kind);

struct Readings {
    std::uint64_t epoch = 0;
    std::uint64_t tick = 0;
    double time = 0;
    double kinetic_energy = 0;    ///< J
    double potential_energy = 0;  ///< J, of springs, gravity and lasting forces; those two have none at the origin.
    Vec2 momentum;                ///< N s
    std::map<StringId, double> tensions;  ///< N
    std::uint64_t inexact_ticks = 0;      ///< Of this epoch: those whose work a budget cut short.

    // N; a push is negative.
    std::map<RodId, double> rod_tensions{};
    std::map<SpringId, double> spring_tensions{};
};

}  // namespace tautline
