#pragma once

#include <cmath>
#include <numbers>
#include <ostream>
#include <variant>
#include <vector>

#include <gmock/gmock.h>

#include "server/physics/world.hpp"

namespace tautline {

inline void PrintTo(Vec2 vector, std::ostream* out) { *out << '(' << vector.x << ", " << vector.y << ')'; }

}  // namespace tautline

/// What the physics' tests share to set up, run and read an experiment.
namespace tautline::physics {

constexpr double exact = 1e-9;  // m or m/s: an impact in free flight is solved, not stepped.

constexpr double g = 9.81;  // m/s^2, the default gravity.
constexpr double pi = std::numbers::pi;
constexpr double tick_length = 1.0 / 60;  // s, at the default rate.
constexpr Settings weightless{.gravity = {0, 0}};

inline Vec2 polar(double size, double angle) { return {size * std::cos(angle), size * std::sin(angle)}; }

inline Body anchor(Vec2 position) { return {.position = position, .radius = 0, .fixed = true}; }

/// A ball of 1 kg and radius 0.1 m.
inline Body ball(Vec2 position, Vec2 velocity = {}, double restitution = 1) {
    return {.position = position, .velocity = velocity, .radius = 0.1, .restitution = restitution};
}

inline Body with_mass(double mass, Body body) {
    body.mass = mass;
    return body;
}

constexpr Wall ground{{-100, 0}, {100, 0}};

/// The parameter is the tick rate, which must not change the outcome.
class AtATickRate : public testing::TestWithParam<double> {
protected:
    World falling{Settings{.tick_rate = GetParam()}};
    World floating{Settings{.gravity = {0, 0}, .tick_rate = GetParam()}};
};

struct Pendulum {
    BodyId pivot;
    BodyId bob;
    StringId cord;
};

inline Pendulum hang(World& world, Vec2 pivot_position, const Body& bob, double length, double restitution = 0) {
    const BodyId pivot = world.add(anchor(pivot_position));
    const BodyId end = world.add(bob);
    return {pivot, end, world.add(String{pivot, end, length, restitution})};
}

inline std::vector<Motion> motions_of(const World& world) { return {world.motions().begin(), world.motions().end()}; }

inline double energy_of(const World& world) { return world.kinetic_energy() + world.potential_energy(); }

/// Calls `after_tick` after each of the ticks that come nearest to `seconds`.
template <class AfterTick>
void run_for(World& world, double seconds, AfterTick after_tick) {
    for (long ticks = std::lround(seconds * world.settings().tick_rate); ticks > 0; --ticks) {
        world.step();
        after_tick();
    }
}

inline void run_for(World& world, double seconds) {
    run_for(world, seconds, [] {});
}

/// Runs the world with its events on, and returns them.
inline std::vector<Event> record(World& world, double seconds) {
    std::vector<Event> events;
    world.report_events(true);
    run_for(world, seconds, [&] { events.insert(events.end(), world.events().begin(), world.events().end()); });
    return events;
}

template <class Kind>
struct Timed : Kind {
    double time = 0;
};

template <class Kind>
std::vector<Timed<Kind>> only(const std::vector<Event>& events) {
    std::vector<Timed<Kind>> chosen;
    for (const Event& event : events) {
        if (const auto* what = std::get_if<Kind>(&event.what)) chosen.push_back({*what, event.time});
    }
    return chosen;
}

inline auto IsNear(Vec2 expected, double tolerance) {
    return testing::AllOf(testing::Field("x", &Vec2::x, testing::DoubleNear(expected.x, tolerance)),
                          testing::Field("y", &Vec2::y, testing::DoubleNear(expected.y, tolerance)));
}

/// A box in which balls bounce, pile up and swing on a chain, so that the solver has much to remember.
inline void add_busy_box(World& world, Vec2 corner) {
    world.add(Wall{corner, corner + Vec2{2, 0}});
    world.add(Wall{corner, corner + Vec2{0, 4}});
    world.add(Wall{corner + Vec2{2, 0}, corner + Vec2{2, 4}});
    world.add(Zone{Box{corner + Vec2{0.5, 0.3}, corner + Vec2{1.5, 0.8}}});
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 6; ++column) {
            Body grain =
                ball(corner + Vec2{0.25 + 0.3 * column, 0.2 + 0.3 * row}, polar(1, corner.x + column + row), 0.4);
            grain.friction = 0.3;
            world.add(grain);
        }
    }
    BodyId previous = world.add(anchor(corner + Vec2{1, 2}));
    for (int link = 1; link <= 3; ++link) {
        const BodyId bead = world.add(ball(corner + Vec2{1 + 0.25 * link, 2}, {}, 0.5));
        world.add(String{previous, bead, 0.55, 0.5});
        previous = bead;
    }
}

}  // namespace tautline::physics
