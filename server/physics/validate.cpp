#include "server/physics/validate.hpp"

#include <array>
#include <charconv>
#include <string>

#include "server/physics/ranges.hpp"
#include "server/physics/world_error.hpp"

namespace tautline::physics {
namespace {

using Reason = WorldError::Reason;

std::string text(double value) {
    std::array<char, 32> digits{};
    return {digits.data(),
            std::to_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::general, 9).ptr};
}

void require_finite(const char* field, Vec2 value) {
    if (!is_finite(value)) throw WorldError(Reason::not_finite, field, "must be finite, not NaN or infinity");
}

void require_within(const char* field, double value, double low, double high, const char* unit = "") {
    require_finite(field, {value, 0});
    if (value >= low && value <= high) return;
    throw WorldError(Reason::out_of_range, field,
                     "must be from " + text(low) + " to " + text(high) + unit + ", not " + text(value));
}

void require_size_within(const char* field, Vec2 value, double high, const char* unit) {
    require_finite(field, value);
    if (length(value) <= high) return;
    throw WorldError(
        Reason::out_of_range, field,
        "must be at most " + text(high) + unit + " in size, not [" + text(value.x) + ", " + text(value.y) + "]");
}

void require_place(const char* field, Vec2 point) {
    require_within(field, point.x, -ranges::max_coordinate, ranges::max_coordinate, " m");
    require_within(field, point.y, -ranges::max_coordinate, ranges::max_coordinate, " m");
}

void require_box(const char* min_field, const char* max_field, const Box& box) {
    require_place(min_field, box.min);
    require_place(max_field, box.max);
    if (box.min.x >= box.max.x || box.min.y >= box.max.y) {
        throw WorldError(Reason::out_of_range, max_field, "\"max\" must lie above and to the right of \"min\"");
    }
}

void require_material(double restitution, double friction) {
    require_within("restitution", restitution, 0, 1);
    require_within("friction", friction, 0, ranges::max_friction);
}

}  // namespace

void validate(const Settings& settings) {
    require_size_within("gravity", settings.gravity, ranges::max_acceleration, " m/s^2");
    require_within("tick_rate", settings.tick_rate, ranges::min_tick_rate, ranges::max_tick_rate);
    if (settings.bounds) require_box("bounds", "bounds", *settings.bounds);
}

void validate(const Body& body) {
    require_place("position", body.position);
    require_size_within("velocity", body.velocity, ranges::max_speed, " m/s");
    if (body.radius != 0) require_within("radius", body.radius, ranges::min_size, ranges::max_radius, " m, or 0");
    require_within("mass", body.mass, ranges::min_mass, ranges::max_mass, " kg");
    require_material(body.restitution, body.friction);
    require_within("drag", body.drag, 0, ranges::max_drag, " per second");
    require_within("deceleration", body.deceleration, 0, ranges::max_acceleration, " m/s^2");
    require_size_within("force", body.force, ranges::max_acceleration * body.mass, " N");
}

void validate(const String& string) {
    if (string.a == string.b) throw WorldError(Reason::out_of_range, "b", "a string needs two different bodies");
    require_within("length", string.length, ranges::min_size, ranges::max_string_length, " m");
    require_within("restitution", string.restitution, 0, 1);
    require_size_within("offset_a", string.offset_a, ranges::max_radius, " m");
    require_size_within("offset_b", string.offset_b, ranges::max_radius, " m");
}

void validate(const Wall& wall) {
    require_place("a", wall.a);
    require_place("b", wall.b);
    if (length(wall.b - wall.a) < ranges::min_size) {
        throw WorldError(Reason::out_of_range, "b",
                         "a wall's ends must be at least " + text(ranges::min_size) + " m apart");
    }
    require_material(wall.restitution, wall.friction);
}

void validate(const Zone& zone) {
    if (const auto* circle = std::get_if<Circle>(&zone)) {
        require_place("center", circle->center);
        require_within("radius", circle->radius, ranges::min_size, ranges::max_coordinate, " m");
    } else {
        require_box("min", "max", std::get<Box>(zone));
    }
}

void validate_impulse(Vec2 impulse, Vec2 velocity, double mass) {
    require_finite("impulse", impulse);
    if (length(velocity + impulse / mass) <= ranges::max_speed) return;
    throw WorldError(Reason::out_of_range, "impulse",
                     "would take the body past the speed limit of " + text(ranges::max_speed) + " m/s");
}

}  // namespace tautline::physics
