// Rods, springs, routes, reels, arcs and drives in scene files.

#include <cmath>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "server/scene/export.hpp"
#include "tests/scene/refusal.hpp"

namespace tautline::scene {
namespace {

using std::numbers::pi;

/// "left" and "right" hang 2 m below the sides of a wheel of radius 0.5 m. `members` are on line 2.
std::string hung(const std::string& members) {
    return R"({"bodies": [{"name": "left", "position": [-0.5, 1], "radius": 0.1}, )"
           R"({"name": "right", "position": [0.5, 1], "radius": 0.1}, )"
           R"({"name": "wheel", "position": [0, 3], "fixed": true}],)"
           "\n" +
           members + "}";
}

std::string strung(const std::string& keys) {
    return hung(R"("strings": [{"a": "left", "b": "right", )" + keys + "}]");
}
physics::String string_with(const std::string& keys) {
    return load_text(strung(keys), "test").world.string(StringId{1});
}
std::string exported(const Scene& scene) { return export_text(scene, Directory(scene)); }

TEST(Routes, TakeTheLengthOfTheirTangentsAndArcs) {
    const physics::String string = string_with(R"("over": [{"body": "wheel", "turn": "cw"}])");
    EXPECT_NEAR(string.length, 4 + pi / 2, 1e-12);
    EXPECT_NEAR(string.over.at(0).angle, pi, 1e-12);
    EXPECT_NEAR(string_with(R"("over": [{"body": "wheel", "turn": "cw", "laps": 2}])").length, 4 + 2.5 * pi, 1e-12);
    EXPECT_EQ(string_with(R"("over": [{"body": "wheel"}], "length": 9)").length, 9);
}

TEST(Routes, GoTheShorterWayUnlessTheFileSays) {
    EXPECT_EQ(string_with(R"("over": [{"body": "wheel"}])").over.at(0).turn, Turn::cw);
    EXPECT_EQ(string_with(R"("over": [{"body": "wheel", "turn": "ccw"}])").over.at(0).turn, Turn::ccw);
}

TEST(Routes, MakeAStringWrapUnlessTheFileSays) {
    EXPECT_TRUE(string_with(R"("over": [{"body": "wheel"}])").wraps);
    EXPECT_FALSE(string_with(R"("over": [{"body": "wheel"}], "wraps": false)").wraps);
    EXPECT_FALSE(string_with(R"("over": [])").wraps);
    EXPECT_TRUE(string_with(R"("wraps": true)").wraps);
}

TEST(Routes, MayBeAsLongAsTheLimitWithEveryKeyWritten) {
    const auto scene_with = [](std::size_t wraps) {
        std::string over;
        for (std::size_t i = 0; i < wraps; ++i)
            over += std::string(R"({"turn": "cw", "laps": 0, "body": ")") + (i % 2 == 0 ? "right" : "wheel") + "\"},";
        return strung(R"("over": [)" + over + "]");
    };
    EXPECT_EQ(refusal_of(scene_with(keys::String::over.most())), "loaded");
    EXPECT_THAT(refusal_of(scene_with(keys::String::over.most() + 2)),
                testing::EndsWith("strings[0].over: must be a list of at most 256, not a list of 258"));
}

TEST(RodsAndSprings, AreAsLongAsTheirEndsAreApartAndMayHoldBeads) {
    const Scene scene = load_text(hung(R"("springs": [{"name": "coil", "a": "left", "b": "right", "stiffness": 7}],
        "rods": [{"a": "left", "b": "right", "offset_b": [2, 4]}, {"a": "left", "b": "chain.bead1", "length": 2}],
        "ropes": [{"name": "chain", "a": "right", "b": [5, 1], "beads": 2}])"),
                                  "test");
    EXPECT_EQ(scene.world.spring(SpringId{1}), (physics::Spring{BodyId{1}, BodyId{2}, 1, 7, 0}));
    EXPECT_EQ(scene.tag(SpringId{1}).name, "coil");
    EXPECT_EQ(scene.world.rod(RodId{1}).length, 5);
    EXPECT_EQ(scene.world.rod(RodId{2}), (physics::Rod{BodyId{1}, BodyId{4}, 2}));
}

TEST(MechanismErrors, NameThePlaceWithinAPart) {
    const auto driven = [](const std::string& keys) {
        return "{\"bodies\": [\n{\"position\": [0, 0], " + keys + "}]}";
    };
    const std::vector<std::pair<std::string, std::string>> cases{
        {strung("\"over\": [{\"body\": \"wheel\"},\n{\n\"body\": \"whel\"}]"),
         R"(line 4: strings[0].over[1].body: no body is named "whel"; did you mean "wheel"?)"},
        {strung(R"("over": [{"body": "wheel", "trun": "cw"}])"),
         R"(over[0].trun: unknown key "trun"; did you mean "turn"?)"},
        {strung(R"("over": [{"body": "wheel", "turn": "left"}])"),
         R"(over[0].turn: must be "cw" (clockwise) or "ccw")"},
        {strung(R"("over": [{"body": "wheel", "laps": 1.5}])"), "over[0].laps: must be a whole number from 0 to"},
        {strung(R"("over": [{"turn": "cw"}])"), "over[0].body: is required but missing"},
        {strung(R"("over": ["wheel"])"),
         R"(over[0]: must be an object such as {"body": "wheel"}, not the text "wheel")"},
        {strung(R"("over": "wheel")"), "strings[0].over: must be a list in square brackets"},
        {strung(R"("over": [{"body": "wheel"}, {"body": "wheel"}])"), R"(twice in a row; give it "laps")"},
        {strung(R"("over": [{"body": "left"}])"), "strings[0].over: a string cannot run round the body that it has"},
        {strung(R"("reel": {"to": 1})"), "strings[0].reel.speed: is required but missing"},
        {strung("\"reel\": {\"to\": 1,\n\"speed\": -1}"), "line 3: strings[0].reel.speed: must be from"},
        {strung(R"("reel": 1)"), R"(strings[0].reel: must be an object such as {"to")"},
        {hung(R"("springs": [{"a": "left", "b": "right"}])"), "line 2: springs[0].stiffness: is required but missing"},
        {hung(R"("rods": [{"a": "left", "b": "left"}])"), "rods[0].b: a rod needs two different bodies"},
        {hung(R"("rods": [{"a": "left", "b": "right", "name": "wheel"}])"), "is already used by bodies[2]"},
        {hung(R"("rods": [{"a": "left", "b": "right", "offset_a": [1, 0]}])"), "rods[0].length: is not given, so it"},
        {hung(R"("walls": [{"a": [0, 0], "b": [1, 0], "through": 1}])"), "walls[0].through: must be two numbers"},
        {driven(R"("drive": {"frequency": 1})"), "line 2: bodies[0].drive: only a fixed body can have a drive"},
        {driven(R"("fixed": true, "drive": {"frequency": 1, "sin": [1, 0]})"),
         R"(drive.sin: unknown key "sin"; did you mean "sine"?)"},
        {driven(R"("fixed": true, "drive": {"frequency": 0})"), "bodies[0].drive.frequency: must be from 0.0001"},
        {R"({"bodies": [{"position": [999999, 0], "fixed": true, "drive": {"frequency": 1, "sine": [5, 0]}}]})",
         "bodies[0].drive: could take the body more than 1000000 m along an axis"},
    };
    for (const auto& [text, message] : cases) EXPECT_THAT(refusal_of(text), testing::HasSubstr(message)) << text;
}

TEST(MechanismExport, WritesEveryKeyBack) {
    const std::string file = R"({
  "version": 1,
  "gravity": [0.0,-9.81],
  "tick_rate": 60.0,
  "bodies": [
    {"name": "left", "position": [-0.5,1.0], "radius": 0.1},
    {"name": "right", "position": [0.5,1.0], "radius": 0.1},
    {"name": "wheel", "position": [0.0,3.0], "radius": 0.5, "fixed": true, "drive": {"frequency": 2.0, "cosine": [0.0,0.25], "phase": 1.5}}
  ],
  "strings": [
    {"a": "left", "b": "right", "length": 12.0, "wraps": false, "over": [{"body": "wheel", "turn": "ccw", "laps": 2}], "reel": {"to": 11.0, "speed": 0.5}},
    {"a": "left", "b": "right", "length": 1.0, "wraps": true}
  ],
  "walls": [
    {"a": [-2.0,0.0], "b": [2.0,0.0], "through": [0.0,-1.0]}
  ],
  "rods": [
    {"name": "bar", "a": "left", "b": "right", "length": 1.0, "color": "#102030"}
  ],
  "springs": [
    {"a": "left", "b": "wheel", "length": 2.0, "stiffness": 5.0, "damping": 0.5, "offset_b": [1.0,0.0]}
  ]
}
)";
    EXPECT_EQ(exported(load_text(file, "test")), file);
}

TEST(MechanismExport, NamesTheBodiesThatOnlyARouteARodOrASpringRefersTo) {
    Scene scene = load_text(strung(R"("over": [{"body": "wheel"}])"), "test");
    scene.bodies.erase(BodyId{3});
    const BodyId tip = scene.world.add(physics::Body{.position = {5, 0}});
    const BodyId bob = scene.world.add(physics::Body{.position = {7, 0}});
    scene.world.add(physics::Rod{BodyId{1}, tip});
    scene.world.add(physics::Spring{BodyId{1}, bob});
    const Scene copy = load_text(exported(scene), "export");
    EXPECT_EQ(copy.world.string(StringId{1}).over.at(0).body, BodyId{3});
    EXPECT_EQ(copy.world.rod(RodId{1}).b, tip);
    EXPECT_EQ(copy.world.spring(SpringId{1}).b, bob);
}

TEST(MechanismExport, LetsARunningWorldCarryOn) {
    Scene scene = load_text(R"({"gravity": [0, 0], "bodies": [
        {"name": "pole", "position": [0, 0], "radius": 0.05, "fixed": true},
        {"name": "knot", "position": [-0.05, -0.1], "radius": 0, "fixed": true},
        {"name": "ball", "position": [2, 0.05], "velocity": [0, -10], "radius": 0.05},
        {"name": "hook", "position": [10, 0], "radius": 0, "fixed": true, "drive": {"frequency": 0.3, "sine": [0, 1]}},
        {"name": "far", "position": [20, 0], "radius": 0, "fixed": true}],
        "strings": [{"a": "knot", "b": "ball", "over": [{"body": "pole", "turn": "cw"}]},
                    {"a": "hook", "b": "far", "length": 20, "reel": {"to": 15, "speed": 1}}]})",
                            "test");
    for (int tick = 0; tick < 90; ++tick) scene.world.step();
    ASSERT_GT(scene.world.string(StringId{1}).over.at(0).angle, 2 * pi);
    Scene copy = load_text(exported(scene), "export");
    for (int tick = 0; tick < 30; ++tick) {
        scene.world.step();
        copy.world.step();
    }
    EXPECT_LT(length(copy.world.body(BodyId{3}).position - scene.world.body(BodyId{3}).position), 1e-3);
    EXPECT_NEAR(copy.world.body(BodyId{4}).position.y, std::sin(2 * pi * 0.3 * 2), 1e-9);
    EXPECT_NEAR(copy.world.string(StringId{2}).length, 18, 1e-9);
}

}  // namespace
}  // namespace tautline::scene
