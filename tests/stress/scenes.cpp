#include "tests/stress/scenes.hpp"

#include <array>
#include <numbers>
#include <vector>

#include "tests/stress/building.hpp"

namespace tautline::stress {

World hammock() {
    constexpr int links = 30;
    World world = box_world(10, 12);
    BodyId last = anchor(world, {2, 5});
    for (int i = 1; i <= links; ++i) {
        const Vec2 position{2 + 0.2 * i, 5 - polar(0.6, std::numbers::pi * i / links).y};
        last = tie(world, last,
                   {.position = position, .radius = 0.09, .mass = 0.05, .fixed = i == links, .friction = 0.3}, 0.215);
    }
    world.add(Body{.position = {5.3, 8}, .radius = 0.5, .mass = 20, .friction = 0.3});
    return world;
}

World loaded_net() {
    constexpr int columns = 21;
    World world = box_world(10, 12);
    std::vector<BodyId> knots;
    for (int i = 0; i < columns * 8; ++i) {
        const int column = i % columns;
        knots.push_back(world.add(Body{.position = Vec2{3, 4} + place_in_grid(i, columns, 0.2),
                                       .radius = 0.07,
                                       .mass = 0.05,
                                       .fixed = column == 0 || column == columns - 1,
                                       .friction = 0.3}));
        if (column > 0) world.add(String{knots[i - 1], knots[i], 0.22});
        if (i >= columns) world.add(String{knots[i - columns], knots[i], 0.2});
    }
    Dice dice;
    for (int i = 0; i < 12; ++i) {
        const Vec2 position = Vec2{3.7 + dice.between(-0.04, 0.04), 6} + place_in_grid(i, 4, 0.7);
        world.add(Body{.position = position, .radius = 0.3, .mass = 5, .friction = 0.3});
    }
    return world;
}

World hourglass() {
    World world = box_world(6, 13);
    for (const double side : {-1.0, 1.0}) {
        for (const double height : {3.0, 8.0}) world.add(Wall{{3 + 0.35 * side, 5}, {3 + 3 * side, height}});
    }
    Dice dice;
    for (int i = 0; i < 300; ++i) {
        const Vec2 position = Vec2{0.5 + dice.between(-0.01, 0.01), 8} + place_in_grid(i, 20, 0.25);
        world.add(Body{.position = position, .radius = dice.between(0.08, 0.11), .restitution = 0.3, .friction = 0.2});
    }
    return world;
}

World rubber_pile() {
    World world = box_world(5, 8);
    Dice dice;
    for (int i = 0; i < 300; ++i) {
        const Vec2 position = Vec2{dice.between(-0.01, 0.01), 0} + place_in_grid(i, 20, 0.25);
        world.add(Body{.position = position, .radius = dice.between(0.09, 0.11), .restitution = 0.9, .friction = 0.1});
    }
    return world;
}

World chandelier() {
    constexpr int weights = 60;
    World world;
    const BodyId ring = tie(world, anchor(world, {0, 1}), {.radius = 0.05, .mass = 0.1}, 1);
    for (int i = 0; i < weights; ++i) {
        tie(world, ring, {.position = polar(3, 0.03 + 2 * std::numbers::pi * i / weights), .radius = 0.1}, 3);
    }
    return world;
}

World whip() {
    World world;
    BodyId last = anchor(world, {});
    for (int i = 1; i <= 200; ++i)
        last = tie(world, last, {.position = {0.05 * i, 0}, .radius = 0.02, .mass = 0.01}, 0.05);
    return world;
}

World inelastic_collapse() {
    World world(Settings{.gravity = {}});
    for (int i = 0; i < 200; ++i) {
        world.add(
            Body{.position = {0.21 * i, 0}, .velocity = {i < 100 ? 1.0 : -1.0, 0}, .radius = 0.1, .restitution = 0.05});
    }
    return world;
}

World wedged_in_a_v() {
    World world;
    for (const double side : {-1.0, 1.0}) world.add(Wall{{}, polar(30, std::numbers::pi / 2 + side * v_half_angle)});
    world.add(Body{.position = {0.02, 9}, .radius = 0.1, .restitution = 0.8});
    return world;
}

World crowd_on_one_spot() {
    World world(Settings{.gravity = {}});
    for (int i = 0; i < 1000; ++i) world.add(Body{.radius = 0.1});
    return world;
}

World overfull_box() {
    World world = box_world(1, 1);
    for (int i = 0; i < 100; ++i) world.add(Body{.position = {0.5, 0.5}, .radius = 0.1});
    return world;
}

World boulder_on_gravel() {
    World world = box_world(3, 4);
    Dice dice;
    for (int i = 0; i < 600; ++i) {
        const Vec2 position = Vec2{0.9 + dice.between(0, 5e-4), 0} + place_in_grid(i, 60, 0.021);
        world.add(Body{.position = position, .radius = 0.01, .mass = 0.01, .restitution = 0.3, .friction = 0.3});
    }
    world.add(Body{.position = {1.5, 2}, .radius = 1, .mass = 100, .restitution = 0.3, .friction = 0.3});
    return world;
}

World million_to_one_stack() {
    World world = box_world(3, 3);
    double mass = 1;
    for (int i = 0; i < 7; ++i, mass *= 10) {
        world.add(Body{.position = {1.5, 0.1 + 0.25 * i}, .radius = 0.1, .mass = mass, .restitution = 0.3});
    }
    return world;
}

World million_to_one_snap() {
    World world;
    BodyId last = anchor(world, {});
    for (int i = 1; i <= 20; ++i) {
        last = tie(world, last, {.position = {0.11 * i, 0.1 * (i % 2)}, .radius = 0.05, .mass = i == 20 ? 1e3 : 1e-3},
                   0.25);
    }
    return world;
}

/// A rope too short for its span, and a ball pulled three ways.
World impossible_strings() {
    World world;
    BodyId last = anchor(world, {});
    for (int i = 1; i <= 10; ++i)
        last = tie(world, last, {.position = {0.5 * i, 0}, .radius = 0.05, .fixed = i == 10}, 0.3);
    const BodyId ball = world.add(Body{.position = {20, 0}, .radius = 0.1});
    for (int i = 0; i < 3; ++i) world.add(String{anchor(world, Vec2{20, 0} + polar(2, 0.3 + 2.1 * i)), ball, 1});
    return world;
}

std::span<const NamedScene> ordinary_scenes() {
    static constexpr auto scenes = std::to_array<NamedScene>({{"hammock", hammock},
                                                              {"loaded_net", loaded_net},
                                                              {"hourglass", hourglass},
                                                              {"rubber_pile", rubber_pile},
                                                              {"chandelier", chandelier},
                                                              {"whip", whip}});
    return scenes;
}

std::span<const NamedScene> extreme_scenes() {
    static constexpr auto scenes = std::to_array<NamedScene>({{"inelastic_collapse", inelastic_collapse},
                                                              {"wedged_in_a_v", wedged_in_a_v},
                                                              {"crowd_on_one_spot", crowd_on_one_spot},
                                                              {"overfull_box", overfull_box},
                                                              {"boulder_on_gravel", boulder_on_gravel},
                                                              {"million_to_one_stack", million_to_one_stack},
                                                              {"million_to_one_snap", million_to_one_snap},
                                                              {"impossible_strings", impossible_strings}});
    return scenes;
}

}  // namespace tautline::stress
