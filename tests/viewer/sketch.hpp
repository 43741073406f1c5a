#pragma once

#include <memory>
#include <vector>

#include <gmock/gmock.h>

#include <tautline/snapshot.hpp>

#include "client/viewer/camera.hpp"

namespace tautline::viewer {

MATCHER_P2(IsNear, expected, tolerance, "") {
    *result_listener << "(" << arg.x << ", " << arg.y << ") against (" << expected.x << ", " << expected.y << ")";
    return length(arg - expected) <= tolerance;
}

inline double length_along(const std::vector<Vec2>& points) {
    double total = 0;
    for (std::size_t i = 1; i < points.size(); ++i) total += length(points[i] - points[i - 1]);
    return total;
}

/// Builds a snapshot without a server.
struct Sketch {
    Structure structure{.gravity = {0, -9.81}};
    std::vector<BodyState> states;
    std::vector<StringRoute> routes;

    BodyId add(BodyInfo body, Vec2 position, Vec2 velocity = {}) {
        body.id = BodyId{states.size() + 1};
        structure.bodies.push_back(body);
        states.push_back({body.id, position, velocity});
        return body.id;
    }

    [[nodiscard]] Snapshot snapshot() const {
        return {.structure = std::make_shared<Structure>(structure), .bodies = states, .routes = routes};
    }
};

/// Shows the origin in the middle of a square screen, at 100 points to a metre and 4 m from each margin.
inline Camera square_camera() {
    Camera camera;
    camera.resize({800 + 2 * Camera::fit_margin, 800 + 2 * Camera::fit_margin});
    camera.fit(Extent::around({0, 0}, 4));
    return camera;
}

}  // namespace tautline::viewer
