#pragma once

#include <cmath>
#include <variant>

#include <tautline/ids.hpp>

#include "common/protocol/wire.hpp"

// A part's physical fields to and from its message, bit for bit. They are templates because the physics and the clients
// each have their own structs, with the same members.
namespace tautline {

/// Whether leaving a vector out of a message loses nothing, not even a zero's sign.
inline bool is_default(Vec2 vector) { return vector == Vec2{} && !std::signbit(vector.x) && !std::signbit(vector.y); }

void write_traits(const auto& box, v1::Box& out) {
    to_wire(box.min, out.mutable_min());
    to_wire(box.max, out.mutable_max());
}

void read_traits(const v1::Box& in, auto& box) { box = {from_wire(in.min()), from_wire(in.max())}; }

void write_traits(const auto& body, v1::Body& out) {
    out.set_radius(body.radius);
    out.set_mass(body.mass);
    out.set_fixed(body.fixed);
    out.set_restitution(body.restitution);
    out.set_friction(body.friction);
    out.set_drag(body.drag);
    out.set_deceleration(body.deceleration);
    if (!is_default(body.force)) to_wire(body.force, out.mutable_force());
}

void read_traits(const v1::Body& in, auto& body) {
    body.radius = in.radius();
    body.mass = in.mass();
    body.fixed = in.fixed();
    body.restitution = in.restitution();
    body.friction = in.friction();
    body.drag = in.drag();
    body.deceleration = in.deceleration();
    body.force = from_wire(in.force());
}

void write_traits(const auto& string, v1::String& out) {
    out.set_a(number(string.a));
    out.set_b(number(string.b));
    out.set_length(string.length);
    out.set_restitution(string.restitution);
    if (!is_default(string.offset_a)) to_wire(string.offset_a, out.mutable_offset_a());
    if (!is_default(string.offset_b)) to_wire(string.offset_b, out.mutable_offset_b());
}

void read_traits(const v1::String& in, auto& string) {
    string.a = BodyId{in.a()};
    string.b = BodyId{in.b()};
    string.length = in.length();
    string.restitution = in.restitution();
    string.offset_a = from_wire(in.offset_a());
    string.offset_b = from_wire(in.offset_b());
}

void write_traits(const auto& wall, v1::Wall& out) {
    to_wire(wall.a, out.mutable_a());
    to_wire(wall.b, out.mutable_b());
    out.set_restitution(wall.restitution);
    out.set_friction(wall.friction);
}

void read_traits(const v1::Wall& in, auto& wall) {
    wall.a = from_wire(in.a());
    wall.b = from_wire(in.b());
    wall.restitution = in.restitution();
    wall.friction = in.friction();
}

template <class Round, class Square>
void write_traits(const std::variant<Round, Square>& shape, v1::Zone& out) {
    if (const auto* round = std::get_if<Round>(&shape)) {
        to_wire(round->center, out.mutable_circle()->mutable_center());
        out.mutable_circle()->set_radius(round->radius);
    } else {
        write_traits(std::get<Square>(shape), *out.mutable_box());
    }
}

template <class Round, class Square>
void read_traits(const v1::Zone& in, std::variant<Round, Square>& shape) {
    if (in.has_box()) return read_traits(in.box(), shape.template emplace<Square>());
    shape = Round{from_wire(in.circle().center()), in.circle().radius()};
}

}  // namespace tautline
