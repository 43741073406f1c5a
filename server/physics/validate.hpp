#pragma once

#include "server/physics/parts.hpp"

namespace tautline::physics {

// Each throws WorldError, naming the member at fault, unless every value lies within `ranges.hpp`.
void validate(const Settings& settings);
void validate(const Body& body);
void validate(const String& string);
void validate(const Wall& wall);
void validate(const Zone& zone);

/// The same for an impulse on a free body that has this motion and mass.
void validate_impulse(Vec2 impulse, Vec2 velocity, double mass);

}  // namespace tautline::physics
