#pragma once

#include <algorithm>
#include <limits>

#include "server/physics/geometry/size_sum.hpp"
#include "server/physics/island/frame.hpp"

namespace tautline::physics {

/// What some bodies gained in a frame, and may keep. The solver's energy wavers a little, and clipping each rise would
/// drain a pendulum; so gains run up a debt that losses repay, and only a debt past the allowance is due.
///
///     gain  = sum(m ((v1^2 - v0^2) / 2 - a.(x1 - x0)))     J, where a is from gravity and the body's own force
///     debt' = max(debt + gain, 0)
struct EnergyBalance {
    static constexpr double tolerance = 2e-3;  ///< Of the held bodies' recent peaks of kinetic energy.
    static constexpr double peak_fade = 0.2;   ///< 1/s
    static constexpr double rounding = 1e-14;  ///< Of an energy or a momentum.

    double gain = 0;  ///< J
    double debt = 0;
    double allowance = 0;
    double held_mass = 0;
    double held_kinetic = 0;  ///< J, at the end of the frame.

    void operator+=(const EnergyBalance& other) {
        *this = {gain + other.gain, debt + other.debt, allowance + other.allowance, held_mass + other.held_mass,
                 held_kinetic + other.held_kinetic};
    }

    /// `unload_bundle` does the same for ropes.
    void add(const Frame& frame, std::uint32_t body, const Motion& end, bool held) {
        const Motion& start = frame.state.motions[body];
        const Traits& traits = frame.layout.traits[body];
        gain += traits.mass * (dot(end.velocity - start.velocity, end.velocity + start.velocity) / 2 -
                               dot(traits.acceleration, end.position - start.position));
        allowance += rounding * traits.mass * (length_squared(end.velocity) + traits.pull * size_sum(start.position));
        if (!held) return;
        const double peak = peak_energy(frame, body);
        const double fall = traits.pull * frame.duration;
        allowance += tolerance * (peak + traits.mass * fall * fall / 2);
        held_mass += traits.mass;
        held_kinetic += length_squared(end.velocity) / 2 * traits.mass;
        if (frame.state.remembered[body] != 0) debt += frame.state.memories[body].energy_debt;
    }

    /// Call once every body has been added.
    void close() {
        allowance += std::numeric_limits<float>::min();
        debt = std::max(debt + gain, 0.0);
    }

    /// The frame's gain as a share of the allowance.
    [[nodiscard]] double share_of_allowance() const { return gain > 0 ? gain / allowance : 0; }

    /// J: a held body's share of the debt.
    [[nodiscard]] float debt_of(double mass) const {
        return debt > 0 ? static_cast<float>(debt * std::min(mass / held_mass, 1.0)) : 0;
    }

    /// Gives a held body its peak and its debt.
    void remember(const Frame& frame, std::uint32_t body, BodyMemory& memory) const {
        memory.peak_energy = static_cast<float>(peak_energy(frame, body));
        memory.energy_debt = debt_of(frame.layout.traits[body].mass);
    }

    /// From the start of the frame, so that a gain does not raise its own allowance.
    static double peak_energy(const Frame& frame, std::uint32_t body) {
        const State& state = frame.state;
        const double earlier = state.remembered[body] != 0 ? state.memories[body].peak_energy : 0;
        return std::max(earlier * (1 - peak_fade * frame.duration),
                        frame.layout.traits[body].mass * length_squared(state.motions[body].velocity) / 2);
    }
};

}  // namespace tautline::physics
