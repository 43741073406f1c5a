#pragma once

#include <string>

#include <tautline/testing.hpp>
#include "tests/bots/refusals.hpp"

namespace tautline::testing {

/// Nothing moves until it is pushed.
inline Scene space() {
    Scene scene;
    scene.gravity({0, 0})
        .body("ball", {.mass = 2})
        .body("moon", {.position = {0, 100}})
        .anchor("peg", {0, 105})
        .string("tether", "peg", "moon", {.length = 50});
    return scene;
}

}  // namespace tautline::testing
