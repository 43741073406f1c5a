#pragma once

#include <array>
#include <cstdint>
#include <numbers>
#include <random>

#include "server/physics/world.hpp"

/// What the scenes here are built with. Golden hashes are taken of them, so they use nothing that differs between
/// libraries: no sine, power or random distribution.
namespace tautline::stress {

using physics::Body;
using physics::Box;
using physics::Settings;
using physics::String;
using physics::Wall;
using physics::World;

/// Seeded, and the same with every standard library.
class Dice {
public:
    explicit Dice(std::uint32_t seed = 1) : engine_(seed) {}

    double between(double low, double high) { return low + (high - low) * static_cast<double>(engine_()) / 0x1p32; }
    bool chance(double share) { return between(0, 1) < share; }

private:
    std::mt19937 engine_;
};

constexpr double turn = 2 * std::numbers::pi;  ///< rad

/// From the series of e^(i angle).
inline Vec2 polar(double radius, double angle) {
    angle -= turn * static_cast<int>(angle / turn);
    Vec2 sum{1, 0};
    for (int power = 40; power > 0; --power) sum = Vec2{1, 0} + perpendicular(sum) * (angle / power);
    return sum * radius;
}

inline Vec2 place_in_grid(int index, int columns, double spacing) {
    const int row = index / columns;
    return Vec2{index % columns + 0.5, row + 0.5} * spacing;
}

/// The bounds are the walls, so that a body which gets through is reported lost.
inline World box_world(double width, double height) {
    World world(Settings{.bounds = Box{{0, 0}, {width, height}}});
    const std::array<Vec2, 4> corners{{{0, 0}, {width, 0}, {width, height}, {0, height}}};
    for (std::size_t i = 0; i < 4; ++i) world.add(Wall{corners[i], corners[(i + 1) % 4]});
    return world;
}

inline BodyId anchor(World& world, Vec2 position) {
    return world.add(Body{.position = position, .radius = 0, .fixed = true});
}

inline BodyId tie(World& world, BodyId to, const Body& body, double length) {
    const BodyId id = world.add(body);
    world.add(String{to, id, length});
    return id;
}

}  // namespace tautline::stress
