#pragma once

#include <optional>
#include <variant>

#include "common/generated/traits_wire.hpp"

// Parts to and from their messages, bit for bit. A part's *traits* are all its values but its motion. These are
// templates because the physics and the clients each have their own structs, with the same members.
namespace tautline {

template <class Round, class Square>
void write_traits(const std::variant<Round, Square>& shape, v1::Zone& out) {
    if (const auto* round = std::get_if<Round>(&shape)) return write_traits(*round, *out.mutable_circle());
    write_traits(std::get<Square>(shape), *out.mutable_box());
}

template <class Round, class Square>
void read_traits(const v1::Zone& in, std::variant<Round, Square>& shape) {
    if (in.has_box()) return read_traits(in.box(), shape.template emplace<Square>());
    read_traits(in.circle(), shape.template emplace<Round>());
}

void write_tag(const auto& tag, auto& out) {
    if (!tag.name.empty()) out.set_name(tag.name);
    if (tag.color) out.set_color(*tag.color);
}

void read_tag(const auto& in, auto& tag) {
    tag.name = in.name();
    tag.color = in.has_color() ? std::optional(in.color()) : std::nullopt;
}

/// All but the title.
void write_settings(const auto& settings, v1::Settings& out) {
    write_traits(settings, out);
    if (settings.bounds) write_traits(*settings.bounds, *out.mutable_bounds());
}

void read_settings(const v1::Settings& in, auto& settings) {
    read_traits(in, settings);
    if (in.has_bounds()) read_traits(in.bounds(), settings.bounds.emplace());
}

}  // namespace tautline
