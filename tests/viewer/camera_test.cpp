#include "client/viewer/camera.hpp"

#include "tests/viewer/sketch.hpp"

namespace tautline::viewer {
namespace {

constexpr double margin = Camera::fit_margin;

TEST(Camera, FitsTheTighterSideToTheMarginsWithYUp) {
    Camera camera;
    camera.resize({1000, 400 + 2 * margin});
    camera.fit({{10, 0}, {12, 4}});
    EXPECT_THAT(camera.to_screen({11, 4}), IsNear(Vec2{500, margin}, 1e-9));
    EXPECT_THAT(camera.to_screen({12, 0}), IsNear(Vec2{600, margin + 400}, 1e-9));
    EXPECT_THAT(camera.to_world({600, margin + 400}), IsNear(Vec2{12, 0}, 1e-9));
}

TEST(Camera, FitsALineAndAPoint) {
    Camera camera = square_camera();
    camera.fit({{0, 3}, {8, 3}});
    EXPECT_DOUBLE_EQ(camera.points_per_metre(), 100);
    camera.fit({{5, 5}, {5, 5}});
    EXPECT_THAT(camera.to_screen({5, 5}), IsNear(camera.screen_size() / 2, 1e-9));
}

TEST(Camera, PanningCarriesThePictureAlong) {
    Camera camera = square_camera();
    const Vec2 before = camera.to_screen({1, 2});
    camera.pan({30, -20});
    EXPECT_THAT(camera.to_screen({1, 2}), IsNear(before + Vec2{30, -20}, 1e-9));
}

TEST(Camera, ZoomKeepsThePivotInPlaceEvenAtItsLimits) {
    Camera camera = square_camera();
    const Vec2 pivot{100, 700};
    const Vec2 under_pivot = camera.to_world(pivot);
    for (const auto& [factor, scale] :
         {std::pair{3.0, 300.0}, {1e9, 100 * Camera::max_zoom}, {0, 100 / Camera::max_zoom}}) {
        camera.zoom(factor, pivot);
        EXPECT_DOUBLE_EQ(camera.points_per_metre(), scale);
        EXPECT_THAT(camera.to_screen(under_pivot), IsNear(pivot, 1e-6));
    }
}

TEST(Camera, RefitsOnResizeUntilTheUserMovesIt) {
    Camera camera = square_camera();
    camera.resize({400 + 2 * margin, 1000});
    EXPECT_DOUBLE_EQ(camera.points_per_metre(), 50);
    camera.pan({1, 0});
    camera.resize({2000, 2000});
    EXPECT_DOUBLE_EQ(camera.points_per_metre(), 50);
}

TEST(Camera, RoundsLengthsDownToOneTwoOrFive) {
    EXPECT_DOUBLE_EQ(round_length_below(1.9), 1);
    EXPECT_DOUBLE_EQ(round_length_below(0.049), 0.02);
    EXPECT_DOUBLE_EQ(round_length_below(500), 500);
}

}  // namespace
}  // namespace tautline::viewer
