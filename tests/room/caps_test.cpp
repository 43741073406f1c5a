// What a host's caps and the server's budget let players do, and what belongs to whom.

#include <memory>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "server/scene/load.hpp"
#include "tests/room/commands.hpp"

namespace tautline::room {
namespace {

using ::testing::HasSubstr;

constexpr const char* space = R"({"gravity": [0, -1],
    "bodies": [{"name": "ball", "position": [0, 0], "mass": 2}, {"name": "moon", "position": [0, 100], "mass": 2}],
    "zones": [{"name": "goal", "center": [50, 0], "radius": 5}]})";
constexpr std::size_t parts_of_space = 3;

class Caps : public testing::Test {
protected:
    void host(const std::string& command) { ASSERT_EQ(refusal_of(room, command), ""); }

    std::string play(const std::string& command, std::uint64_t person = 1) {
        return room.apply(from_text(command), {PersonId{person}, v1::ROLE_PLAYER, "Ada"}).reply.refusal().message();
    }

    static std::string push(double impulse) {
        return fmt::format("push {{body {{name: 'ball'}} impulse {{x: {}}}}}", impulse);
    }

    /// Loose at both ends, so it has twice as many parts as beads, less one.
    static std::string rope(int beads) {
        return fmt::format(R"(add {{piece: '{{"ropes": [{{"a": [0, 9], "b": [900, 9], "beads": {}}}]}}'}})", beads);
    }

    static std::string batch_of(int count, const std::string& edit) {
        std::string edits;
        for (int i = 0; i < count; ++i) edits += "edits {" + edit + "} ";
        return "batch {" + edits + "}";
    }

    [[nodiscard]] double ball_momentum() const { return 2 * room.world().body(BodyId{1}).velocity.x; }
    [[nodiscard]] std::size_t parts() const { return count_parts(room.world()); }

    std::shared_ptr<PartBudget> budget = std::make_shared<PartBudget>(1'000'000);
    Room room{scene::load_text(space, "test"), {}, {.budget = budget}};
};

TEST_F(Caps, ManyPushesInOneTickGiveNoMoreThanOne) {
    host("set_rules {max_impulse: 4}");
    for (std::uint64_t person = 1; person <= 100; ++person) {
        EXPECT_EQ(play(push(1), person).empty(), person <= 4);
    }
    EXPECT_EQ(ball_momentum(), 4);
    EXPECT_EQ(play("push {body {name: 'moon'} impulse {x: 4}}"), "");
    host(push(100));
}

TEST_F(Caps, ABodyTakesTheCapAgainEveryTenthOfASecond) {
    host("set_rules {max_impulse: 4}");
    for (int tick = 0; tick < 60; ++tick) {
        EXPECT_EQ(play(push(4)).empty(), tick % 6 == 0) << tick;
        room.step();
    }
    EXPECT_EQ(ball_momentum(), 40);
}

TEST_F(Caps, ARefusedBatchUsesNoneOfTheCap) {
    host("set_rules {max_impulse: 4}");
    EXPECT_THAT(play(batch_of(5, push(1))), HasSubstr("edit 5 of the batch: the host has capped impulses"));
    EXPECT_EQ(play(push(4)), "");
}

TEST_F(Caps, ImpulsesAreCappedOnEveryRoute) {
    host("set_rules {max_impulse: 4}");
    for (const char* route : {
             "place {body {name: 'ball'} position {} velocity {x: 2.5}}",
             R"(set {part {name: 'ball'} fields: '{"velocity": [2.5, 0]}'})",
             R"(set {part {name: 'ball'} fields: '{"force": [41, 0]}'})",
             "set_force {body {name: 'ball'} force {x: 41}}",
             R"(add {piece: '{"bodies": [{"position": [9, 9], "velocity": [5, 0]}]}'})",
             R"(add {piece: '{"bodies": [{"position": [9, 9], "force": [41, 0]}]}'})",
             "set_gravity {x: 2}",
         }) {
        EXPECT_THAT(play(route), HasSubstr("capped impulses in this room at 4 N s")) << route;
    }
    EXPECT_EQ(play("set_force {body {name: 'ball'} force {x: 40}}"), "");
    EXPECT_EQ(play("set_gravity {}"), "");
    EXPECT_EQ(play("set_gravity {x: 1}"), "");

    // A light body that is made heavy at speed would have been given more than a push could.
    EXPECT_EQ(play("place {body {name: 'ball'} position {} velocity {x: 2}}"), "");
    EXPECT_THAT(play(R"(set {part {name: 'ball'} fields: '{"mass": 200}'})"), HasSubstr("capped impulses"));
    EXPECT_EQ(play("place {body {name: 'ball'} position {x: 3} velocity {}}"), "");
}

TEST_F(Caps, PartsOfEveryKindCount) {
    host(fmt::format("set_rules {{max_parts: {}}}", parts_of_space + 10));
    EXPECT_THAT(play(rope(6)), HasSubstr("to 13 parts; it has 3, and this adds 11"));
    EXPECT_EQ(play(rope(5)), "");
    const std::string wall = R"(add {piece: '{"walls": [{"a": [0, -9], "b": [1, -9]}]}'})";
    EXPECT_EQ(play(wall), "");
    EXPECT_THAT(play(wall), HasSubstr("--max-parts"));
    EXPECT_EQ(play("batch {edits {remove {name: 'moon'}} edits {" + wall + "}}"), "");
    host(wall);
    EXPECT_EQ(parts(), parts_of_space + 11);
}

TEST_F(Caps, ABatchIsCountedWholeBeforeAnyOfItIsBuilt) {
    // Had it begun, the message would name the edit that it had come to.
    EXPECT_THAT(play(batch_of(99, rope(10'000))), testing::StartsWith("players can take this room to 250000 parts"));
    EXPECT_THAT(refusal_of(room, batch_of(99, rope(10'000))), testing::StartsWith("the server's rooms have 3 parts"));
    EXPECT_EQ(parts(), parts_of_space);
}

TEST_F(Caps, RoomsShareTheBudgetAndGiveItBack) {
    const auto small = std::make_shared<PartBudget>(2 * parts_of_space + 9);
    Room first(scene::load_text(space, "test"), {}, {.budget = small});
    {
        Room second(scene::load_text(space, "test"), {}, {.budget = small});
        EXPECT_THAT(refusal_of(second, "batch {edits {" + rope(5) + "} edits {remove {name: 'nobody'}}}"),
                    HasSubstr("nobody"));
        EXPECT_EQ(refusal_of(first, rope(5)), "");
        EXPECT_THAT(refusal_of(second, rope(2)), HasSubstr("raise its --max-total-parts from 15"));
        EXPECT_THAT(refusal_of(second, "load {built_in: 'playground'}"), HasSubstr("--max-total-parts"));
        EXPECT_EQ(refusal_of(first, "reset {}"), "");
        EXPECT_EQ(refusal_of(second, rope(5)), "");
    }
    EXPECT_EQ(refusal_of(first, rope(6)), "");
}

TEST_F(Caps, AnOwnerDoesNotPassToABodyOfAnotherScene) {
    const std::string give = "give {body {id: 1} person {id: 2}}";
    host("save {name: 'first'}");
    host(R"(load {text: '{"bodies": [{"name": "other", "position": [0, 0]}]}'})");
    host(give);
    host("restore {name: 'first'}");
    EXPECT_EQ(play(push(1)), "");

    host(give);
    host("restore {name: 'first'}");
    EXPECT_NE(play(push(1)), "");
    host("reset {}");
    EXPECT_EQ(play("push {body {name: 'other'} impulse {x: 1}}"), "");
}

TEST_F(Caps, ASceneThatComesBackGivesNoIdThatItsStatesHave) {
    const std::string add = R"(add {piece: '{"bodies": [{"position": [9, 9]}]}'})";
    host("save {name: 'two'}");
    host(add);
    host("save {name: 'three'}");
    host("load {text: '{}'}");
    host("restore {name: 'two'}");
    EXPECT_EQ(room.apply(from_text(add)).reply.added().bodies().first(), 4);
}

TEST_F(Caps, ABodyPlacedInAZoneBeforeTheFirstStepEntersIt) {
    host("set_clock {manual: true}");
    for (int start = 0; start < 2; ++start) {
        host("place {body {name: 'ball'} position {x: 50}}");
        const Outcome stepped = room.apply(from_text("step {ticks: 1 events {zones: true}}"));
        v1::Events events;
        ASSERT_TRUE(stepped.attachment && events.ParseFromString(*stepped.attachment));
        ASSERT_EQ(events.events_size(), 1);
        EXPECT_EQ(events.events(0).kind(), v1::Event::ENTERED);
        host("reset {}");
    }
}

}  // namespace
}  // namespace tautline::room
