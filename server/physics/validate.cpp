#include "server/physics/validate.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <string_view>
#include <utility>

#include "common/geometry/angle.hpp"
#include "server/physics/drive.hpp"
#include "server/physics/geometry/wall_shapes.hpp"
#include "server/physics/ranges.hpp"

namespace tautline::physics {
namespace {

using keys::Key;
using Reason = WorldError::Reason;

static_assert(keys::Body::group.most() + 1 == Groups::count);

// Of a label over the view, in headings.
constexpr double min_overlay_size = 0.5;
constexpr double max_overlay_size = 8;

std::string text(double value) {
    std::array<char, 32> digits{};
    return {digits.data(),
            std::to_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::general, 9).ptr};
}

std::string with_unit(double value, std::string_view unit) {
    return text(value) + (unit.empty() ? "" : unit == "1/s" ? " per second" : ' ' + std::string(unit));
}

[[noreturn]] void refuse(std::string_view field, const std::string& cause) {
    throw WorldError(Reason::out_of_range, std::string(field), cause);
}

void require_finite(std::string_view field, Vec2 value) {
    if (is_finite(value)) return;
    throw WorldError(Reason::not_finite, std::string(field), "must be finite, not NaN or infinity");
}

void require_within(const auto& key, double value) {
    require_finite(key.name, {value, 0});
    if ((value >= key.min && value <= key.max) || (key.or_zero && value == 0)) return;
    refuse(key.name, "must be from " + text(key.min) + " to " + with_unit(key.max, key.unit) +
                         (key.or_zero ? ", or 0" : "") + ", not " + text(value));
}

void require(const Key<double>& key, double value) { require_within(key, value); }
void require(const Key<bool>& /*key*/, bool /*value*/) {}
void require(const Key<BodyId>& /*key*/, BodyId /*value*/) {}  // Only a world can tell.
void require(const Key<std::size_t>& key, std::size_t value) { require_within(key, static_cast<double>(value)); }
void require(const Key<Groups>& /*key*/, Groups /*value*/) {}
void require(const Key<Anchor>& /*key*/, Anchor /*value*/) {}
void require(const Key<std::string_view>& /*key*/, std::string_view /*value*/) {}  // It is checked as it is read.

void require(const Key<Vec2>& key, Vec2 value) {
    require_within(key, value.x);
    require_within(key, value.y);
    if (length(value) <= key.max_size) return;
    refuse(key.name, "must be at most " + with_unit(key.max_size, key.unit) + " in size, not [" + text(value.x) + ", " +
                         text(value.y) + "]");
}

void require(const Key<Vec2>& key, const std::optional<Vec2>& value) {
    if (value) require(key, *value);
}

void require_each(const auto& part) {
    for_each_key([](const auto& key, const auto& value) { require(key, value); }, part);
}

/// Names the key that holds the object, before the key within it.
void require_object(const auto& key, const auto& object) {
    try {
        if (object) require_each(*object);
    } catch (const WorldError& error) {
        throw WorldError(error.reason(), std::string(key.name) + '.' + error.field(), error.what());
    }
}

void require_tied(const auto& part, const std::string& kind) {
    if (part.a == part.b) refuse(keys::String::b.name, "a " + kind + " needs two different bodies");
    require_each(part);
}

void require_route(const String& string) {
    constexpr auto key = keys::String::over;
    if (string.over.size() > key.most()) refuse(key.name, "a string runs round at most " + text(key.max) + " bodies");
    BodyId last = string.a;
    for (const Wrap& wrap : string.over) {
        require_finite(key.name, {wrap.angle, 0});
        if (std::abs(wrap.angle) > full_turn * (keys::Wrap::laps.max + 1))
            refuse(key.name, "a string makes at most " + text(keys::Wrap::laps.max) + " laps of a body");
        if (std::exchange(last, wrap.body) != wrap.body) continue;
        refuse(key.name, &wrap == string.over.data() ? "a string cannot run round the body that it has just left"
                                                     : R"(a body cannot come twice in a row; give it "laps")");
    }
    if (last == string.b) refuse(key.name, "a string cannot run round the body that it is about to end on");
}

void require_shape(const Circle& circle) { require_each(circle); }

void require_shape(const Box& box) {
    require_each(box);
    if (box.min.x >= box.max.x || box.min.y >= box.max.y) {
        refuse(keys::Box::max.name, R"("max" must lie above and to the right of "min")");
    }
}

void require_arc(const Wall& wall, Vec2 through) {
    const auto& key = keys::Wall::through;
    if (std::min(length(through - wall.a), length(through - wall.b)) < ranges::min_size / 2)
        refuse(key.name, "must be at least " + text(ranges::min_size / 2) + " m from each end of the wall");
    const std::optional<Arc> arc = arc_of(wall);
    if (!arc && dot(through - wall.a, wall.b - through) < 0)
        refuse(key.name, "is in line with the wall's ends but not between them, so no arc passes through it");
    if (arc && !encloses(widened({}, ranges::max_coordinate), box_around(*arc))) {
        refuse(key.name,
               "makes an arc that goes more than " + text(ranges::max_coordinate) + " m from the origin along an axis");
    }
}

}  // namespace

void validate(const Settings& settings) {
    require_each(settings);
    try {
        if (settings.bounds) require_shape(*settings.bounds);
    } catch (const WorldError& error) {
        throw WorldError(error.reason(), std::string(keys::Settings::bounds.name), error.what());
    }
}

void validate(const Body& body) {
    require_each(body);
    Key<Vec2> force = keys::Body::force;
    force.max_size = ranges::max_acceleration * body.mass;
    require(force, body.force);
    require_object(keys::Body::drive, body.drive);
    if (body.drive && !body.fixed) refuse(keys::Body::drive.name, "only a fixed body can have a drive");
    if (body.drive && top_speed(*body.drive) > ranges::max_speed)
        refuse(keys::Body::drive.name,
               "would take the body past the speed limit of " + text(ranges::max_speed) + " m/s");
}

void validate_path(const Body& body) {
    if (!body.drive) return;
    constexpr double margin = 1;  // m, for the roundings of a long run.
    const Vec2 middle = drive_origin(body) - body.drive->cosine;
    const double reach = length(body.drive->sine) + length(body.drive->cosine) + margin;
    if (std::abs(middle.x) + reach <= ranges::max_coordinate && std::abs(middle.y) + reach <= ranges::max_coordinate)
        return;
    refuse(keys::Body::drive.name,
           "could take the body more than " + text(ranges::max_coordinate) + " m along an axis");
}

void validate(const String& string) {
    require_tied(string, Kind<StringId>::name);
    require_route(string);
    require_object(keys::String::reel, string.reel);
}

void validate(const Rod& rod) { require_tied(rod, Kind<RodId>::name); }

void validate(const Spring& spring) { require_tied(spring, Kind<SpringId>::name); }

void validate(const Wall& wall) {
    require(keys::Wall::a, wall.a);
    require(keys::Wall::b, wall.b);
    if (length(wall.b - wall.a) < ranges::min_size) {
        refuse(keys::Wall::b.name, "a wall's ends must be at least " + text(ranges::min_size) + " m apart");
    }
    require_each(wall);
    if (wall.through) require_arc(wall, *wall.through);
}

void validate(const Zone& zone) {
    std::visit([](const auto& shape) { require_shape(shape); }, zone);
}

void validate(const Label& label) {
    require_each(label);
    if (label.position || (label.size >= min_overlay_size && label.size <= max_overlay_size)) return;
    refuse(keys::Label::size.name, R"(without a "position" it counts in headings, and must be from )" +
                                       text(min_overlay_size) + " to " + text(max_overlay_size) + ", not " +
                                       text(label.size));
}

Vec2 velocity_after(Vec2 impulse, const Body& body) {
    if (body.fixed) throw WorldError(Reason::fixed_body, "", "a fixed body cannot be pushed");
    require_finite("impulse", impulse);
    const Vec2 velocity = body.velocity + impulse / body.mass;
    if (length(velocity) <= ranges::max_speed) return velocity;
    refuse("impulse", "would take the body past the speed limit of " + text(ranges::max_speed) + " m/s");
}

}  // namespace tautline::physics
