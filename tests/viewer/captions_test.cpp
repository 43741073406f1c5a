#include "client/viewer/captions.hpp"

#include <gmock/gmock.h>

#include "client/viewer/labels.hpp"

namespace tautline::viewer {
namespace {

using namespace std::chrono_literals;

TEST(Captions, StatusGivesTickRoundTripAndTransport) {
    EXPECT_EQ(status_caption(1200, {Transport::udp, 400us}), "tick 1200 · round trip 0.4 ms · UDP");
    EXPECT_EQ(status_caption(7, {Transport::tcp, 52ms}), "tick 7 · round trip 52.0 ms · TCP");
    EXPECT_EQ(status_caption(7, {.ended = ConnectionError(ErrorCode::connection_lost, "")}), "tick 7 · disconnected");
    EXPECT_EQ(status_caption(7, {.reconnecting = ConnectionError(ErrorCode::connection_lost, "")}),
              "tick 7 · reconnecting");
}

TEST(Captions, QuantitiesTakeTheUnitThatSuits) {
    EXPECT_EQ(length_caption(0.002), "2 mm");
    EXPECT_EQ(length_caption(0.2), "20 cm");
    EXPECT_EQ(length_caption(1250), "1.25 km");
    EXPECT_EQ(speed_caption(3.14159), "3.14 m/s");
    EXPECT_EQ(mass_caption(0.17), "170 g");
    EXPECT_EQ(mass_caption(1500), "1.5 t");
}

TEST(Captions, RoundingUpMovesToTheNextUnit) {
    EXPECT_EQ(mass_caption(0.9999), "1 kg");
    EXPECT_EQ(length_caption(999.9), "1 km");
}

TEST(Captions, ABodyWithoutANameGoesByItsId) {
    EXPECT_EQ(body_caption({.id = BodyId{4}, .name = "cue", .mass = 2}), "cue · 2 kg");
    EXPECT_EQ(body_caption({.id = BodyId{4}, .mass = 2}), "body 4 · 2 kg");
}

TEST(Captions, ATitleCarriesNoControlCharacters) {
    EXPECT_THAT(title_caption({.title = "two\nlines"}), ::testing::Not(::testing::HasSubstr("\n")));
}

TEST(Captions, LabelsKeepTheirSizeInTheWorldAndOtherValuesFollowThem) {
    Camera camera;
    camera.resize({500, 500});
    camera.fit({{-2, -2}, {2, 2}});
    const Structure structure{
        .labels = {{.text = "{red}\n", .position = Vec2{0, 0}, .size = 0.5}, {.text = "{winner} wins", .size = 1}}};
    const std::vector<ShownLabel> shown = labels_to_show(structure, {{"red", 3}, {"turn", "\x1b"}}, camera);
    ASSERT_EQ(shown.size(), 2);
    EXPECT_EQ(shown[0].text, "3\\x0a");
    EXPECT_EQ(shown[0].position, (Vec2{250, 250}));
    EXPECT_DOUBLE_EQ(shown[0].size, length(camera.to_screen({0, 0.5}) - camera.to_screen({0, 0})));
    EXPECT_EQ(shown[1].text, "turn: \\x1b");
}

}  // namespace
}  // namespace tautline::viewer
