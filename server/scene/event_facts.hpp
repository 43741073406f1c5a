#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "server/physics/events.hpp"
#include "server/scene/scene.hpp"

namespace tautline::scene {

struct NamedPart {
    std::string_view kind;  ///< As physics::Kind names it.
    std::uint64_t id = 0;
    std::string_view name;
};

/// Any event in one shape, so that every output format tells the same facts.
struct EventFacts {
    std::string_view kind;
    std::optional<NamedPart> subject;  ///< The body or string that it happened to.
    std::optional<NamedPart> other;    ///< The body, wall or zone that the subject met.
    std::optional<double> impulse;     ///< N s
    std::optional<Vec2> point;
    std::optional<Vec2> normal;
};

/// The names are views into `scene`.
[[nodiscard]] EventFacts facts_of(const physics::Event& event, const Scene& scene);

}  // namespace tautline::scene
