#include "client/viewer/canvas.hpp"

#include <array>
#include <numbers>

#include "tests/viewer/sketch.hpp"

namespace tautline::viewer {
namespace {

using std::numbers::pi;

constexpr Color ink{10, 20, 30};

Vec2 position_of(const Vertex& vertex) { return {vertex.x, vertex.y}; }

/// Pixels covered, each counted by its opacity. Antialiasing must neither add ink nor lose it.
double ink_on(const Canvas& canvas) {
    double total = 0;
    for (std::size_t i = 0; i < canvas.indices().size(); i += 3) {
        const auto corner = [&](std::size_t k) { return canvas.vertices().at(canvas.indices().at(i + k)); };
        const Vec2 first = position_of(corner(0));
        const double area = std::abs(cross(position_of(corner(1)) - first, position_of(corner(2)) - first)) / 2;
        total += area * (corner(0).color.alpha + corner(1).color.alpha + corner(2).color.alpha) / (3 * 255.0);
    }
    return total;
}

class CanvasAtDensity : public ::testing::TestWithParam<double> {
protected:
    void SetUp() override { canvas.clear({400, 400}, GetParam()); }

    void expect_area(double square_points) const {
        const double pixels = square_points * GetParam() * GetParam();
        EXPECT_NEAR(ink_on(canvas), pixels, 0.01 * pixels);
    }

    Canvas canvas;
};

INSTANTIATE_TEST_SUITE_P(Displays, CanvasAtDensity, ::testing::Values(1, 2));

TEST_P(CanvasAtDensity, DiscCoversItsAreaAndFadesOverOnePixel) {
    canvas.disc({200, 200}, 50, ink);
    expect_area(pi * 50 * 50);
    for (const Vertex& vertex : canvas.vertices()) {
        const double distance = length(position_of(vertex) - Vec2{200, 200} * GetParam());
        EXPECT_NEAR(distance, 50 * GetParam() + (vertex.color.alpha == 0 ? 0.5 : -0.5), 1e-3);
    }
}

TEST_P(CanvasAtDensity, RingCoversItsArea) {
    canvas.ring({200, 200}, 50, 2, ink);
    expect_area(2 * pi * 50 * 2);
}

TEST_P(CanvasAtDensity, LineCoversItsAreaWithRoundEnds) {
    canvas.line({10, 10}, {40, 50}, 20, ink);
    expect_area(50 * 20 + pi * 10 * 10);
}

TEST_P(CanvasAtDensity, CurveKeepsItsWidthRoundACorner) {
    canvas.curve(std::array{Vec2{10, 10}, Vec2{110, 10}, Vec2{110, 60}}, 3, ink);
    expect_area(150 * 3);
}

TEST_P(CanvasAtDensity, PolygonCoversItsAreaInEitherDirection) {
    canvas.polygon(std::array{Vec2{0, 0}, Vec2{60, 0}, Vec2{30, 50}}, ink);
    canvas.polygon(std::array{Vec2{130, 50}, Vec2{160, 0}, Vec2{100, 0}}, ink);
    expect_area(2 * (60.0 * 50 / 2));
}

TEST_P(CanvasAtDensity, RoundedRectLosesOnlyItsCorners) {
    canvas.rounded_rect({{10, 10}, {110, 70}}, 20, ink);
    expect_area(100 * 60 - (4 - pi) * 20 * 20);
}

TEST_P(CanvasAtDensity, ShapesOffTheScreenAddNothing) {
    canvas.disc({-60, 200}, 50, ink);
    canvas.line({500, 0}, {500, 400}, 3, ink);
    canvas.curve(std::array{Vec2{0, 450}, Vec2{400, 450}}, 3, ink);
    EXPECT_THAT(canvas.vertices(), ::testing::IsEmpty());
}

}  // namespace
}  // namespace tautline::viewer
