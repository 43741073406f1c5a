#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include <gtest/gtest.h>
#include <tautline/snapshot.hpp>

#include "common/protocol/wire.hpp"

// A world of bodies in free fall, whose state at any time is known without a server.
namespace tautline::testing {

constexpr Vec2 gravity{0, -10};
constexpr double tick_rate = 60;

/// Bodies named "b1", "b2" and so on, with those ids.
inline Structure falling_structure(std::size_t bodies, std::uint64_t version = 1) {
    Structure structure{.version = version, .gravity = gravity, .tick_rate = tick_rate};
    for (std::size_t i = 1; i <= bodies; ++i) {
        structure.bodies.push_back({.id = BodyId{i}, .name = "b" + std::to_string(i), .radius = 0.1, .mass = 1});
    }
    return structure;
}

inline BodyState falling_body(BodyId id, double time) {
    const Vec2 start{static_cast<double>(number(id)), 100};
    const Vec2 launch{1, 2};
    return {id, start + launch * time + gravity * (time * time / 2), launch + gravity * time};
}

inline Snapshot falling_snapshot(const Structure& structure, std::uint64_t tick) {
    Snapshot snapshot{.sequence = tick + 1,
                      .epoch = 1,
                      .tick = tick,
                      .time = static_cast<double>(tick) / tick_rate,
                      .structure = std::make_shared<const Structure>(structure)};
    for (const BodyInfo& body : structure.bodies) snapshot.bodies.push_back(falling_body(body.id, snapshot.time));
    return snapshot;
}

inline v1::ServerMessage decoded(std::string_view bytes) {
    v1::ServerMessage message;
    EXPECT_TRUE(parse(bytes, message));
    return message;
}

}  // namespace tautline::testing
