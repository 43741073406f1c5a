#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <tautline/ids.hpp>
#include <tautline/vec2.hpp>

namespace tautline {

/// A body, by id or by name.
using BodyRef = std::variant<BodyId, std::string>;

/// Any part, by id or by name. A name may also be that of a rope.
using PartRef = std::variant<BodyId, StringId, WallId, ZoneId, std::string>;

/// A rod or a spring by its id. One that has a name is a PartRef too.
using LinkRef = std::variant<RodId, SpringId>;

/// Parts that are moved or copied together. Strings, rods and springs follow their bodies.
struct Selection {
    std::vector<BodyId> bodies;
    std::vector<WallId> walls;
    std::vector<ZoneId> zones;
};

/// Pushes and edits that apply in order between two ticks, all of them or none. Each is as the Client's method of the
/// same name: `Batch().push("bob", {1, 0}).cut("cord")`.
class Batch {
public:
    Batch& push(const BodyRef& body, Vec2 impulse);
    Batch& place(const BodyRef& body, Vec2 position, Vec2 velocity = {});
    Batch& set_force(const BodyRef& body, Vec2 force);
    Batch& add(std::string_view piece);
    Batch& add_numbered(std::string_view piece);
    Batch& move(const Selection& parts, Vec2 by);
    Batch& copy(const Selection& parts, Vec2 by);
    Batch& set(const PartRef& part, std::string_view fields);
    Batch& remove(const PartRef& part);
    Batch& set_link(const LinkRef& link, std::string_view fields);
    Batch& remove_link(const LinkRef& link);
    Batch& set_label(LabelId label, std::string_view fields);
    Batch& remove_label(LabelId label);
    Batch& cut(const PartRef& string);
    Batch& set_gravity(Vec2 gravity);
    Batch& set_title(std::string_view title);

    /// As the protocol's message of the same name.
    [[nodiscard]] const std::string& bytes() const { return bytes_; }

private:
    std::string bytes_;
};

}  // namespace tautline
