#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>

#include "server/room/edit/live_scene.hpp"

// What an edit overwrote, from which it can be taken back.
namespace tautline::room {

/// Stands for the world's title and gravity, as if they were the name and a key of one more part.
using WorldId = std::monostate;

using Subject = std::variant<BodyId, StringId, WallId, ZoneId, RodId, SpringId, LabelId, WorldId>;

/// A bit for each of a part's fields.
using Fields = std::uint32_t;
constexpr Fields presence = 1;  ///< Its being there at all.
constexpr Fields all_fields = ~Fields{};

struct FormerPart {
    std::variant<scene::Tagged<physics::Body>, scene::Tagged<physics::String>, scene::Tagged<physics::Wall>,
                 scene::Tagged<physics::Zone>, scene::Tagged<physics::Rod>, scene::Tagged<physics::Spring>,
                 scene::Tagged<physics::Label>, scene::Tagged<physics::Settings>>
        entry;
    std::optional<NamedRope> rope{};  ///< Of a bead that was removed.
};

/// The adding, removing or changing of one part.
struct Touch {
    Subject subject;
    Fields fields = presence;
    std::unique_ptr<const FormerPart> former{};  ///< Null if it was added.

    /// If set, the subject is a string whose route only went along with this body. That stands in nobody's way.
    BodyId moved{};
};

/// Calls `visit(bit, name, field of one, field of other)` for each field of two entries of a kind.
void for_each_field(auto& one, auto& other, const auto& visit) {
    Fields bit = presence;
    visit(bit <<= 1U, keys::Body::name.name, one.tag.name, other.tag.name);
    visit(bit <<= 1U, keys::Body::color.name, one.tag.color, other.tag.color);
    const auto visit_key = [&](const auto& key, auto& mine, auto& theirs) {
        visit(bit <<= 1U, key.name, mine, theirs);
    };
    if constexpr (std::is_same_v<decltype(one.part), physics::Zone>) {
        if (one.part.index() != other.part.index()) return visit(~(2 * bit - 1), "shape", one.part, other.part);
        std::visit(
            [&]<class Shape>(Shape& shape) {
                physics::for_each_key(visit_key, shape, std::get<std::remove_const_t<Shape>>(other.part));
            },
            one.part);
    } else {
        // These come first, since the first field names an edit, and they take others with them.
        const auto visit_nested = [&](const auto& key, auto /*keys*/, auto& mine, auto& theirs) {
            visit_key(key, mine, theirs);
        };
        decltype(physics::keys_of(one.part))::each_nested(visit_nested, one.part, other.part);
        physics::for_each_key(visit_key, one.part, other.part);
    }
}

/// The bit of one key.
template <class Part>
[[nodiscard]] Fields field_of(const scene::Tagged<Part>& entry, const auto& key) {
    Fields found = 0;
    for_each_field(entry, entry, [&](Fields bit, std::string_view name, const auto& /*one*/, const auto& /*other*/) {
        if (name == key.name) found = bit;
    });
    return found;
}

template <class Part>
[[nodiscard]] Fields differences(const scene::Tagged<Part>& before, const scene::Tagged<Part>& after) {
    Fields fields = 0;
    bool has_moved = false;
    for_each_field(before, after,
                   [&]<class Value>(Fields bit, std::string_view name, const Value& old, const Value& now) {
                       bool differs = true;  // Only zones of two shapes are compared whole.
                       if constexpr (!std::is_same_v<Value, physics::Zone>) differs = old != now;
                       // A body that is put back must not keep the speed that it has gathered elsewhere.
                       if (differs || (has_moved && name == keys::Body::velocity.name)) fields |= bit;
                       has_moved = has_moved || (differs && name == keys::Body::position.name);
                   });
    return fields;
}

}  // namespace tautline::room
