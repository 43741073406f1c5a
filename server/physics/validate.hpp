#pragma once

#include <cstddef>
#include <string>

#include "server/physics/kinds.hpp"
#include "server/physics/world_error.hpp"

namespace tautline::physics {

// Each throws WorldError, naming the member at fault, unless every value lies within its key's range.
void validate(const Settings& settings);
void validate(const Body& body);
void validate(const String& string);
void validate(const Rod& rod);
void validate(const Spring& spring);
void validate(const Wall& wall);
void validate(const Zone& zone);
void validate(const Label& label);

/// Throws WorldError if a body's drive could take it out of the range of positions. This is for when a body is put
/// somewhere: a stored one is not held to it again, since its origin is then known only to a rounding.
void validate_path(const Body& body);

/// The body's velocity after the impulse (N s). Throws WorldError if the body is fixed or would be too fast.
[[nodiscard]] Vec2 velocity_after(Vec2 impulse, const Body& body);

/// Throws WorldError if a world cannot hold `count` parts of that kind.
template <class Id>
void validate_count(std::size_t count) {
    constexpr auto list = Kind<Id>::list;
    if (count <= list.most()) return;
    throw WorldError(WorldError::Reason::too_many, "",
                     "a world holds at most " + std::to_string(list.most()) + ' ' + std::string(list.name));
}

}  // namespace tautline::physics
