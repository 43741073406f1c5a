#include "server/scene/load.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include <gmock/gmock.h>

#include "server/scene/limits.hpp"
#include "tests/scene/refusal.hpp"

namespace tautline::scene {
namespace {

namespace fs = std::filesystem;
using physics::Body;
using physics::Box;
using testing::HasSubstr;

TEST(Load, GivesTheDocumentedDefaults) {
    const Scene scene = load_text(R"({"bodies": [{"name": "p", "position": [0, 0]}, {"name": "q", "position": [3, 4]}],
                                      "strings": [{"a": "p", "b": "q"}], "walls": [{"a": [0, -1], "b": [1, -1]}]})",
                                  "s.json");
    EXPECT_EQ(scene.title, "");
    EXPECT_EQ(scene.world.settings(), (physics::Settings{{0, -9.81}, 60, std::nullopt}));
    EXPECT_EQ(scene.world.body(BodyId{2}), (Body{{3, 4}, {0, 0}, 0.5, 1, false, 0.5, 0, 0, 0, {0, 0}}));
    EXPECT_EQ(scene.world.string(StringId{1}), (physics::String{BodyId{1}, BodyId{2}, 5, 0, {0, 0}, {0, 0}}));
    EXPECT_EQ(scene.world.wall(WallId{1}), (physics::Wall{{0, -1}, {1, -1}, 1, 1}));
}

TEST(Load, ReadsKeysInAnyOrder) {
    const Scene scene = load_text(R"({
        "strings": [{"name": "cord", "a": "ball", "b": "peg", "length": 7, "restitution": 0.25,
                     "offset_a": [0.1, 0.2], "offset_b": [0.3, 0.4], "color": "#ABC"}],
        "zones": [{"name": "goal", "min": [1, 2], "max": [3, 4]}, {"center": [5, 6], "radius": 7, "color": "#000000"}],
        "walls": [{"name": "floor", "a": [-9, -8], "b": [9, -7], "restitution": 0.125, "friction": 2}],
        "bodies": [{"name": "ball", "position": [1, 2], "velocity": [3, 4], "radius": 0.75, "mass": 5, "fixed": false,
                    "restitution": 0.6, "friction": 0.7, "drag": 0.8, "deceleration": 0.9, "force": [10, 11],
                    "color": "#12ab9F"},
                   {"name": "peg", "position": [0, 0], "fixed": true}],
        "bounds": {"min": [-20, -21], "max": [22, 23]}, "tick_rate": 240, "gravity": [1, -2], "title": "All of it",
        "version": 1, "$schema": "scene.schema.json"})",
                                  "s.json");
    const physics::World& world = scene.world;
    EXPECT_EQ(scene.title, "All of it");
    EXPECT_EQ(world.settings(), (physics::Settings{{1, -2}, 240, Box{{-20, -21}, {22, 23}}}));
    EXPECT_EQ(world.body(BodyId{1}), (Body{{1, 2}, {3, 4}, 0.75, 5, false, 0.6, 0.7, 0.8, 0.9, {10, 11}}));
    EXPECT_TRUE(world.body(BodyId{2}).fixed);
    EXPECT_EQ(world.string(StringId{1}), (physics::String{BodyId{1}, BodyId{2}, 7, 0.25, {0.1, 0.2}, {0.3, 0.4}}));
    EXPECT_EQ(world.wall(WallId{1}), (physics::Wall{{-9, -8}, {9, -7}, 0.125, 2}));
    EXPECT_EQ(world.zone(ZoneId{1}), physics::Zone(Box{{1, 2}, {3, 4}}));
    EXPECT_EQ(world.zone(ZoneId{2}), physics::Zone(physics::Circle{{5, 6}, 7}));

    EXPECT_EQ(scene.tag(BodyId{1}).name, "ball");
    EXPECT_EQ(scene.tag(StringId{1}).name, "cord");
    EXPECT_EQ(scene.tag(WallId{1}).name, "floor");
    EXPECT_EQ(scene.tag(ZoneId{1}).name, "goal");
    EXPECT_EQ(scene.bodies.at(BodyId{1}).color, 0x12AB9FU);
    EXPECT_EQ(scene.bodies.at(BodyId{2}).color, std::nullopt);
    EXPECT_EQ(scene.strings.at(StringId{1}).color, 0xAABBCCU);
    EXPECT_EQ(scene.zones.at(ZoneId{2}).color, 0U);
}

TEST(Load, MeasuresAStringBetweenThePointsWhereItIsTied) {
    const Scene scene = load_text(R"({"bodies": [{"name": "p", "position": [0, 0]}, {"name": "q", "position": [4, 3]}],
                                      "strings": [{"a": "p", "b": "q", "offset_a": [1, 0], "offset_b": [0, 1]}]})",
                                  "s.json");
    EXPECT_EQ(scene.world.string(StringId{1}).length, 5);
}

TEST(Load, KeepsAHundredThousandBodiesInOrder) {
    constexpr std::uint64_t count = 100'000;
    std::string text = R"({"bodies": [)";
    for (std::uint64_t i = 1; i <= count; ++i) {
        text += R"({"name": "b)" + std::to_string(i) + R"(", "position": [)" + std::to_string(i) + ", 0]},\n";
    }
    const Scene scene = load_text(text + "]}", "s.json");
    ASSERT_EQ(scene.world.body_ids().size(), count);
    EXPECT_EQ(scene.tag(BodyId{count}).name, "b100000");
    EXPECT_EQ(scene.world.body(BodyId{count}).position.x, count);
}

/// Runs in an empty folder of its own.
class LoadFromDisk : public testing::Test {
protected:
    void SetUp() override {
        ASSERT_NE(mkdtemp(folder_.data()), nullptr);
        fs::current_path(folder_);
    }

    void TearDown() override {
        fs::current_path(previous_folder_);
        fs::remove_all(folder_);
    }

    static std::string refusal_to_load(const std::string& name) {
        return refusal_by([&name] { return load(name); });
    }

private:
    fs::path previous_folder_ = fs::current_path();
    std::string folder_ = fs::temp_directory_path() / "tautline-XXXXXX";
};

TEST_F(LoadFromDisk, PrefersAFileToABuiltInButNotAFolder) {
    std::ofstream("cradle") << R"({"title": "Mine"})";
    fs::create_directory("billiards");
    EXPECT_EQ(load("cradle").title, "Mine");
    EXPECT_EQ(load_built_in("cradle").title, "Newton's cradle");
    EXPECT_EQ(load("billiards").title, "Billiards");
}

TEST_F(LoadFromDisk, SaysWhyThereIsNothingToLoad) {
    fs::create_directory("folder");
    EXPECT_EQ(refusal_to_load("gone.json"), "gone.json: cannot read the file: No such file or directory");
    EXPECT_EQ(refusal_to_load("folder"), "folder: cannot read the file: Is a directory");
    EXPECT_THAT(refusal_to_load("cradel"), HasSubstr(R"(did you mean "cradle"?)"));
    EXPECT_THAT(refusal_to_load("zoo"), HasSubstr("`tautline-server scenes` lists them"));
}

TEST_F(LoadFromDisk, RefusesAFilePastTheLimit) {
    std::ofstream("huge.json") << "{}";
    fs::resize_file("huge.json", limits::max_file_bytes + 1);
    EXPECT_EQ(refusal_to_load("huge.json"), "huge.json: the file is larger than the limit of 512 MiB");
}

}  // namespace
}  // namespace tautline::scene
