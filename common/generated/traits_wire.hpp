// Generated from the .proto files by `./dev generate`. Do not edit.
// clang-format off
#pragma once

#include <tautline/groups.hpp>
#include <tautline/ids.hpp>
#include "common/protocol/wire.hpp"

namespace tautline {

void write_traits(const auto& part, v1::Drive& out) {
    out.set_frequency(part.frequency);
    if (!same_bits(part.sine, {})) to_wire(part.sine, out.mutable_sine());
    if (!same_bits(part.cosine, {})) to_wire(part.cosine, out.mutable_cosine());
    if constexpr (requires { part.phase; }) out.set_phase(part.phase);
    if constexpr (requires { part.origin; }) to_wire(part.origin, out.mutable_origin());
}

void read_traits(const v1::Drive& in, auto& part) {
    part.frequency = in.frequency();
    part.sine = from_wire(in.sine());
    part.cosine = from_wire(in.cosine());
    if constexpr (requires { part.phase; }) part.phase = in.phase();
    if constexpr (requires { part.origin; }) part.origin = from_wire(in.origin());
}

void write_traits(const auto& part, v1::Reel& out) {
    out.set_to(part.to);
    out.set_speed(part.speed);
}

void read_traits(const v1::Reel& in, auto& part) {
    part.to = in.to();
    part.speed = in.speed();
}

void write_traits(const auto& part, v1::Body& out) {
    out.set_radius(part.radius);
    out.set_mass(part.mass);
    out.set_fixed(part.fixed);
    out.set_restitution(part.restitution);
    out.set_friction(part.friction);
    out.set_drag(part.drag);
    out.set_deceleration(part.deceleration);
    if (!same_bits(part.force, {})) to_wire(part.force, out.mutable_force());
    if (part.drive) write_traits(*part.drive, *out.mutable_drive());
    out.set_group(static_cast<std::uint32_t>(part.group));
    part.passes.for_each([&out](std::uint32_t group) { out.add_passes(group); });
}

void read_traits(const v1::Body& in, auto& part) {
    part.radius = in.radius();
    part.mass = in.mass();
    part.fixed = in.fixed();
    part.restitution = in.restitution();
    part.friction = in.friction();
    part.drag = in.drag();
    part.deceleration = in.deceleration();
    part.force = from_wire(in.force());
    part.drive.reset();
    if (in.has_drive()) read_traits(in.drive(), part.drive.emplace());
    part.group = in.group();
    part.passes = Groups::of(in.passes());
}

void write_traits(const auto& part, v1::String& out) {
    out.set_a(number(part.a));
    out.set_b(number(part.b));
    out.set_length(part.length);
    out.set_restitution(part.restitution);
    if (!same_bits(part.offset_a, {})) to_wire(part.offset_a, out.mutable_offset_a());
    if (!same_bits(part.offset_b, {})) to_wire(part.offset_b, out.mutable_offset_b());
    out.set_wraps(part.wraps);
    if (part.reel) write_traits(*part.reel, *out.mutable_reel());
}

void read_traits(const v1::String& in, auto& part) {
    part.a = BodyId{in.a()};
    part.b = BodyId{in.b()};
    part.length = in.length();
    part.restitution = in.restitution();
    part.offset_a = from_wire(in.offset_a());
    part.offset_b = from_wire(in.offset_b());
    part.wraps = in.wraps();
    part.reel.reset();
    if (in.has_reel()) read_traits(in.reel(), part.reel.emplace());
}

void write_traits(const auto& part, v1::Wall& out) {
    to_wire(part.a, out.mutable_a());
    to_wire(part.b, out.mutable_b());
    out.set_restitution(part.restitution);
    out.set_friction(part.friction);
    if (part.through) to_wire(*part.through, out.mutable_through());
    out.set_group(static_cast<std::uint32_t>(part.group));
    part.passes.for_each([&out](std::uint32_t group) { out.add_passes(group); });
}

void read_traits(const v1::Wall& in, auto& part) {
    part.a = from_wire(in.a());
    part.b = from_wire(in.b());
    part.restitution = in.restitution();
    part.friction = in.friction();
    part.through.reset();
    if (in.has_through()) part.through = from_wire(in.through());
    part.group = in.group();
    part.passes = Groups::of(in.passes());
}

void write_traits(const auto& part, v1::Rod& out) {
    out.set_a(number(part.a));
    out.set_b(number(part.b));
    out.set_length(part.length);
    if (!same_bits(part.offset_a, {})) to_wire(part.offset_a, out.mutable_offset_a());
    if (!same_bits(part.offset_b, {})) to_wire(part.offset_b, out.mutable_offset_b());
}

void read_traits(const v1::Rod& in, auto& part) {
    part.a = BodyId{in.a()};
    part.b = BodyId{in.b()};
    part.length = in.length();
    part.offset_a = from_wire(in.offset_a());
    part.offset_b = from_wire(in.offset_b());
}

void write_traits(const auto& part, v1::Spring& out) {
    out.set_a(number(part.a));
    out.set_b(number(part.b));
    out.set_length(part.length);
    out.set_stiffness(part.stiffness);
    out.set_damping(part.damping);
    if (!same_bits(part.offset_a, {})) to_wire(part.offset_a, out.mutable_offset_a());
    if (!same_bits(part.offset_b, {})) to_wire(part.offset_b, out.mutable_offset_b());
}

void read_traits(const v1::Spring& in, auto& part) {
    part.a = BodyId{in.a()};
    part.b = BodyId{in.b()};
    part.length = in.length();
    part.stiffness = in.stiffness();
    part.damping = in.damping();
    part.offset_a = from_wire(in.offset_a());
    part.offset_b = from_wire(in.offset_b());
}

void write_traits(const auto& part, v1::Label& out) {
    out.set_text(part.text);
    if (part.position) to_wire(*part.position, out.mutable_position());
    out.set_anchor(to_wire(part.anchor));
    out.set_size(part.size);
}

void read_traits(const v1::Label& in, auto& part) {
    part.text = in.text();
    part.position.reset();
    if (in.has_position()) part.position = from_wire(in.position());
    part.anchor = from_wire(in.anchor());
    part.size = in.size();
}

void write_traits(const auto& part, v1::Box& out) {
    to_wire(part.min, out.mutable_min());
    to_wire(part.max, out.mutable_max());
}

void read_traits(const v1::Box& in, auto& part) {
    part.min = from_wire(in.min());
    part.max = from_wire(in.max());
}

void write_traits(const auto& part, v1::Circle& out) {
    to_wire(part.center, out.mutable_center());
    out.set_radius(part.radius);
}

void read_traits(const v1::Circle& in, auto& part) {
    part.center = from_wire(in.center());
    part.radius = in.radius();
}

void write_traits(const auto& part, v1::Settings& out) {
    to_wire(part.gravity, out.mutable_gravity());
    out.set_tick_rate(part.tick_rate);
}

void read_traits(const v1::Settings& in, auto& part) {
    part.gravity = from_wire(in.gravity());
    part.tick_rate = in.tick_rate();
}

}  // namespace tautline
