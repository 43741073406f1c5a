#pragma once

#include <span>

#include "server/physics/solver/row_block.hpp"

namespace tautline::physics {

/// One sweep of projected Gauss-Seidel, also called sequential impulses. Each row in turn meets its demand as if it
/// were alone, and the velocities take the change at once. With the symbols of Solver:
///
///     p' = max(p + r m s, 0)
///     q' = clamp(q - r m t.u, -mu p', mu p')
///
/// where r is the `relaxation`. Between 1 and 2, a row overshoots in the expectation that its neighbours will push
/// back. No two rows of a block may share a point. Returns the sweep's error.
double sweep_contacts(std::span<RowBlock> blocks, const double* inverse_masses, Vec2* velocities,
                      double relaxation = 1);

}  // namespace tautline::physics
