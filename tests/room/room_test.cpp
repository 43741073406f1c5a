#include "server/room/room.hpp"

#include <cmath>

#include <gmock/gmock.h>

#include "common/protocol/wire.hpp"
#include "server/scene/load.hpp"

namespace tautline::room {
namespace {

using ::testing::HasSubstr;

class RoomTest : public ::testing::Test {
protected:
    Outcome push(const std::string& name, Vec2 impulse) {
        v1::Command command;
        command.set_number(7);
        command.mutable_push()->mutable_body()->set_name(name);
        to_wire(impulse, command.mutable_push()->mutable_impulse());
        return room.apply(command);
    }

    Room room{scene::load_text(R"({
        "title": "Space", "gravity": [0, 0], "tick_rate": 50, "bounds": {"min": [-10, -10], "max": [10, 10]},
        "bodies": [{"name": "ball", "position": [0, 0], "mass": 2, "radius": 0.25, "color": "#ff8000"},
                   {"name": "peg", "position": [0, 5], "fixed": true}],
        "strings": [{"name": "cord", "a": "peg", "b": "ball", "length": 100}],
        "walls": [{"a": [-5, -5], "b": [5, -5]}]})",
                               "test")};
};

TEST_F(RoomTest, DescribesItsScene) {
    const Structure structure = *room.snapshot()->structure;
    EXPECT_EQ(structure.title, "Space");
    EXPECT_EQ(structure.tick_rate, 50);
    EXPECT_EQ(structure.bounds, (Rect{{-10, -10}, {10, 10}}));
    EXPECT_EQ(structure.find_body("ball")->color, 0xFF8000);
    EXPECT_EQ(structure.find_body("ball")->radius, 0.25);
    EXPECT_TRUE(structure.find_body("peg")->fixed);
    EXPECT_EQ(structure.strings.at(0).a, structure.find_body("peg")->id);
    EXPECT_EQ(structure.strings.at(0).length, 100);
    EXPECT_EQ(structure.walls.at(0).b, (Vec2{5, -5}));
}

TEST_F(RoomTest, AppliesAPushAtTheTickThatItReports) {
    for (int i = 0; i < 3; ++i) room.step();
    const v1::Reply reply = push("ball", {4, -2}).reply;
    EXPECT_FALSE(reply.has_refusal());
    EXPECT_EQ(reply.number(), 7);
    EXPECT_EQ(reply.tick(), 3);

    for (int i = 0; i < 50; ++i) room.step();
    const BodyState ball = room.snapshot()->body("ball");
    EXPECT_EQ(ball.velocity, (Vec2{2, -1}));
    EXPECT_LT(length(ball.position - Vec2{2, -1}), 1e-12);  // One second at J / m.
}

TEST_F(RoomTest, RefusesBadPushesWithTheReasonAndChangesNothing) {
    const auto expect_refusal = [](const Outcome& outcome, v1::Refusal::Reason reason, const char* words) {
        EXPECT_EQ(outcome.reply.number(), 7);
        EXPECT_EQ(outcome.reply.refusal().reason(), reason);
        EXPECT_THAT(outcome.reply.refusal().message(), HasSubstr(words));
    };
    const auto before = room.snapshot();
    expect_refusal(push("bal\n", {1, 0}), v1::Refusal::UNKNOWN_BODY, R"(no body is named "bal\x0a")");
    expect_refusal(push("peg", {1, 0}), v1::Refusal::FIXED_BODY, "\"peg\" is fixed");
    expect_refusal(push("ball", {NAN, 0}), v1::Refusal::NOT_FINITE, "finite");
    expect_refusal(push("ball", {0, -HUGE_VAL}), v1::Refusal::NOT_FINITE, "finite");
    expect_refusal(push("ball", {20'001, 0}), v1::Refusal::OVER_LIMIT, "limit of 20000 N s");
    expect_refusal(push("ball", {1e300, 1e300}), v1::Refusal::OVER_LIMIT, "limit of 20000 N s");
    EXPECT_LT(push(std::string(60'000, '\1'), {1, 0}).reply.ByteSizeLong(), 1000);
    EXPECT_EQ(room.snapshot()->bodies, before->bodies);
}

TEST_F(RoomTest, RefusesACommandFromANewerClient) {
    EXPECT_EQ(room.apply(v1::Command()).reply.refusal().reason(), v1::Refusal::UNSUPPORTED);
}

TEST_F(RoomTest, GivesAStateThatShowsEarlierCommands) {
    const auto before = room.snapshot();
    push("ball", {2, 0});
    v1::Command command;
    command.mutable_get_state();
    const auto state = room.apply(command).state;
    EXPECT_EQ(state->body("ball").velocity, (Vec2{1, 0}));
    EXPECT_EQ(state->tick, before->tick);
    EXPECT_GT(state->sequence, before->sequence);
    EXPECT_EQ(state->structure, before->structure);
}

TEST_F(RoomTest, ForgetsABodyThatLeavesTheBounds) {
    const auto before = room.snapshot();
    push("ball", {2000, 0});  // 20 m in one tick.
    EXPECT_EQ(room.step(), 1);

    const auto after = room.snapshot();
    EXPECT_GT(after->structure->version, before->structure->version);
    EXPECT_EQ(after->find_body("ball"), nullptr);
    EXPECT_EQ(after->body("peg").position, (Vec2{0, 5}));
    EXPECT_TRUE(after->structure->strings.empty());
    EXPECT_EQ(push("ball", {1, 0}).reply.refusal().reason(), v1::Refusal::UNKNOWN_BODY);
}

}  // namespace
}  // namespace tautline::room
