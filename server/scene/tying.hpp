#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "server/physics/routing.hpp"
#include "server/scene/draft.hpp"
#include "server/scene/fault.hpp"

// Makes a string, a rod or a spring of its draft. `find_body(name, key)` is called for each body that the draft names.
namespace tautline::scene {

/// Gives the part the plain values that the draft has.
void fill_in_values(physics::Tied auto& part, const auto& draft, const auto& find_body) {
    const auto take = [&]<class Value>(const auto& key, Value& value, const auto& written) {
        if constexpr (std::is_same_v<Value, BodyId>) {
            if (!written.empty()) value = find_body(written, key.name);
        } else {
            value = std::optional<Value>(written).value_or(value);
        }
    };
    physics::for_each_key(take, part, draft);
}

/// Call once the string has its ends.
void fill_in_route(physics::String& string, const StringDraft& draft, const auto& find_body,
                   const physics::CircleOf& circle_of) {
    string.reel = draft.reel;
    if (!draft.over) return;
    std::vector<physics::WrittenWrap> written;
    written.reserve(draft.over->size());
    for (const WrapDraft& wrap : *draft.over) {
        const std::string key =
            entry_key(keys::String::over.name, written.size()) + '.' + std::string(keys::Wrap::body.name);
        written.push_back({find_body(wrap.body, key), wrap.turn, static_cast<std::uint32_t>(wrap.laps)});
    }
    if (!draft.wraps && string.over.empty() && !written.empty()) string.wraps = true;
    string.over = physics::read_wraps(string, written, circle_of);
}

/// m, from where the part is tied to `a` to where it is tied to `b`, by way of any route.
template <physics::Tied Part>
[[nodiscard]] double spanned_length(const Part& part, const physics::CircleOf& circle_of) {
    if constexpr (std::is_same_v<Part, physics::String>) {
        if (!part.over.empty()) return physics::route_length(part, circle_of);
    }
    return length(circle_of(part.b).center + part.offset_b - (circle_of(part.a).center + part.offset_a));
}

}  // namespace tautline::scene
