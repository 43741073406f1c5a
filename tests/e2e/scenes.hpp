#pragma once

#include <string>

namespace tautline::testing {

/// Nothing moves until it is pushed, and then in a straight line.
constexpr const char* space_scene = R"({
    "gravity": [0, 0], "bounds": {"min": [-1000, -1000], "max": [1000, 1000]},
    "bodies": [{"name": "ball", "position": [0, 0], "mass": 2},
               {"name": "peg", "position": [0, 500], "fixed": true},
               {"name": "1", "position": [0, -500]}]})";

/// Points that never meet. The one at index i is at (i + t, 0) at time t.
inline std::string drifting_points(int count) {
    std::string scene = R"({"gravity": [0, 0], "bodies": [)";
    for (int i = 0; i < count; ++i) {
        scene +=
            (i == 0 ? "" : ",") + (R"({"radius": 0, "velocity": [1, 0], "position": [)" + std::to_string(i)) + ",0]}";
    }
    return scene + "]}";
}

}  // namespace tautline::testing
