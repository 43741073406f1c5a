#pragma once

#include <cstdint>
#include <span>

#include "server/physics/geometry/disjoint_sets.hpp"
#include "server/physics/island/links/links.hpp"
#include "server/physics/island/movers.hpp"
#include "server/physics/scratch.hpp"
#include "server/physics/solver/problem.hpp"

namespace tautline::physics {

/// A link that is closing at the instant of an impact.
struct Hit {
    std::uint32_t link = 0;
    Vec2 normal;
    Material material;
    double speed = 0;    ///< m/s at which it closes.
    double impulse = 0;  ///< N s that it was given; 0 if it has to wait its turn.
};

/// Gives their impulses J (N s) to the hits of one instant. With the symbols of Solver, e the restitution and s (m/s)
/// the speed at which it closes, a lone hit obeys Newton's law of impact and Coulomb's of friction:
///
///     J = (1 + e) m s,    q = clamp(-m t.u, -mu J, mu J)
///
/// Hits that share a body are solved together, so that none is favoured (Poisson's law). Sweeps find the impulses p
/// that would just stop them all, and then, with s' the closing speeds that are left,
///
///     J = (1 + e) k p,    k = sum(p s) / sum(p (s - s'))
///
/// k is 1 if the sweeps converged, and otherwise keeps the energy right. J changes that by -sum(J (s + s')) / 2, so
/// where unlike restitutions would make this positive, J is scaled down until it is 0. Friction is swept last.
class SimultaneousImpacts {
public:
    void solve(Movers& movers, const Links& links, std::span<Hit> hits);

private:
    void gather(Movers& movers, const Links& links, std::span<const Hit> hits);

    Problem problem_;                  ///< A row's `source` is the index of its hit.
    Scratch<std::uint32_t> mover_of_;  ///< By particle.
    Scratch<double> fastest_;
    DisjointSets clusters_;
};

}  // namespace tautline::physics
