#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "server/physics/budget.hpp"
#include "server/physics/geometry/polynomial.hpp"

namespace tautline::physics {

/// The work (see Budget) that an island has for a rough frame, and how much of each stage that pays for. The stages'
/// shares add up to less than all of it, since an island that runs out stands still. In an exact frame it is `never`.
struct Ration {
    double work = never;

    [[nodiscard]] bool is_rough() const { return work < never; }

    /// Whether there is enough left for a stage that could be done without.
    [[nodiscard]] bool has_plenty() const {
        return !is_rough() || static_cast<double>(Budget::current()->left()) > 0.45 * work;
    }

    [[nodiscard]] double substeps(std::size_t movers, std::size_t links, std::size_t strings) const {
        const auto each = static_cast<double>(1'000 + 200 * movers + 120 * links + 400 * strings);
        return std::max(std::floor(0.35 * work / each), 1.0);
    }

    [[nodiscard]] double predictions() const { return 0.1 * work / 120; }  ///< See ImpactSolver, which may take twice.
    [[nodiscard]] double solver_work() const { return 0.1 * work / 8; }    ///< See Solver.
    [[nodiscard]] double rows_corrected() const { return 0.15 * work / 12; }  ///< See PositionSolver.
};

}  // namespace tautline::physics
