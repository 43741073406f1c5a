#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "server/scene/load.hpp"
#include "tests/scene/refusal.hpp"

namespace tautline::scene {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;
using testing::Pointwise;

/// A hook of no size at x = 0, and a ball of radius 1 at x = 5.
std::string with_rope(const std::string& members, const std::string& more = "") {
    return R"({"bodies": [{"name": "hook", "position": [0, 0], "radius": 0, "fixed": true},
                          {"name": "ball", "position": [5, 0], "radius": 1}], "ropes": [{)" +
           members + "}]" + more + "}";
}

void expect_layout(const std::string& members, const std::vector<double>& bead_xs, const std::vector<double>& lengths) {
    const physics::World world = load_text(with_rope(members), "s.json").world;
    std::vector<double> found_xs;
    std::vector<double> found_lengths;
    for (const BodyId id : world.body_ids().subspan(2)) found_xs.push_back(world.body(id).position.x);
    for (const StringId id : world.string_ids()) found_lengths.push_back(world.string(id).length);
    EXPECT_THAT(found_xs, Pointwise(DoubleNear(1e-12), bead_xs)) << members;
    EXPECT_THAT(found_lengths, Pointwise(DoubleNear(1e-12), lengths)) << members;
}

TEST(Rope, SpacesItsBeadsEvenlyBetweenTheRims) {
    expect_layout(R"("a": "hook", "b": "ball", "beads": 3)", {1, 2, 3}, {1, 1, 1, 2});
    expect_layout(R"("a": "ball", "b": "hook", "beads": 3)", {3, 2, 1}, {2, 1, 1, 1});
}

TEST(Rope, SharesExtraLengthAmongItsLinks) {
    expect_layout(R"("a": "hook", "b": "ball", "beads": 3, "length": 7)", {1, 2, 3}, {1.5, 1.5, 1.5, 2.5});
}

TEST(Rope, HasABeadAtALooseEnd) {
    expect_layout(R"("a": "hook", "b": [-3, 0], "beads": 2)", {-1.5, -3}, {1.5, 1.5});
    expect_layout(R"("a": [-3, 0], "b": "hook", "beads": 1)", {-3}, {3});
    expect_layout(R"("a": [10, 0], "b": [14, 0], "beads": 3)", {10, 12, 14}, {2, 2});
}

TEST(Rope, NamesItsPiecesSoThatStringsCanBeTiedToThem) {
    const Scene scene = load_text(with_rope(R"("name": "chain", "a": "hook", "b": "ball", "beads": 1, "color": "#f00",
                                               "bead_mass": 3, "restitution": 0.25, "friction": 0.75, "drag": 2)",
                                            R"(, "strings": [{"a": "chain.bead1", "b": "hook"}])"),
                                  "s.json");
    const BodyId bead{3};
    const physics::Body body = scene.world.body(bead);
    EXPECT_DOUBLE_EQ(body.radius, 2.0 / 3);
    EXPECT_EQ(std::tuple(body.mass, body.restitution, body.friction, body.drag), std::tuple(3, 0.25, 0.75, 2));
    EXPECT_EQ(scene.bodies.at(bead).color, 0xFF0000U);
    EXPECT_EQ(scene.world.string(StringId{1}).a, bead);
    EXPECT_EQ(scene.tag(StringId{3}).name, "chain.link2");
    EXPECT_EQ(scene.world.string(StringId{3}).a, bead);
    EXPECT_EQ(scene.world.string(StringId{3}).b, BodyId{2});
}

TEST(Rope, BlamesItsOwnKeys) {
    const std::string ends = R"("a": "hook", "b": "ball", )";
    EXPECT_THAT(refusal_of(with_rope(ends + R"("beads": 2.5)")), HasSubstr("ropes[0].beads: must be a whole number"));
    EXPECT_THAT(refusal_of(with_rope(ends + R"("beads": 2, "length": 1)")), HasSubstr("ropes[0].length: is too short"));
    EXPECT_THAT(refusal_of(with_rope(ends + R"("beads": 2, "bead_mass": 0)")), HasSubstr("ropes[0].bead_mass: "));
    EXPECT_THAT(refusal_of(with_rope(R"("a": [0, 0], "b": [1, 0], "beads": 1)")),
                HasSubstr("beads: must be at least 2"));
    EXPECT_THAT(refusal_of(with_rope(R"("a": [0, 0], "b": [1, 0], "beads": 5000)")),
                HasSubstr("bead_radius: is not given, so it is a third of the beads' spacing"));
    EXPECT_THAT(refusal_of(with_rope(R"("a": "hok", "b": [1, 0], "beads": 1)")), HasSubstr("ropes[0].a: no body"));
}

}  // namespace
}  // namespace tautline::scene
