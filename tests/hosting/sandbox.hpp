#pragma once

#include <string>

#include <tautline/testing.hpp>

namespace tautline::testing {

inline auto is_refused(ErrorCode code, const std::string& words = "") {
    using ::testing::Property;
    return ::testing::Throws<Refused>(
        ::testing::AllOf(Property(&Error::code, code), Property(&Error::what, ::testing::HasSubstr(words))));
}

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
