#pragma once

#include <span>

#include "server/physics/solver/batch.hpp"

namespace tautline::physics {

/// Meets each row's demand in turn, as if it were alone. No two rows of a batch may share a point.
/// Returns the largest change of speed that this took, in shares of that link's size a second.
double sweep_contacts(std::span<Batch> batches, const double* inverse_masses, Vec2* velocities);

}  // namespace tautline::physics
