// What a reset, a load, a restore or a rewind replaces is not lost.

#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/room/commands.hpp"

namespace tautline::room {
namespace {

using ::testing::HasSubstr;

class GoingBack : public Classroom {
protected:
    void SetUp() override {
        does(teacher, "save {name: 'start'}");
        run(10);
        adds(ada, R"("bodies": [{"name": "star", "position": [-3, 4]}])");
        does(teacher, "give {body {name: 'star'} person {id: 1}}");
        run(20);
    }

    v1::RoomInfo info() {
        told = room.take_info().value_or(told);
        return told;
    }

    v1::RoomInfo told;
};

class Replacing : public GoingBack, public ::testing::WithParamInterface<const char*> {};

TEST_P(Replacing, IsUndoneWithEveryonesStepsAndRedone) {
    const std::string built = scene_of(room);
    does(teacher, GetParam());
    run(5);
    const std::string replaced = scene_of(room);
    EXPECT_EQ(tries(ada, "undo {}"), "you have nothing to undo");

    const std::uint64_t epoch = room.epoch();
    does(teacher, "undo {}");
    EXPECT_EQ(scene_of(room), built);
    EXPECT_EQ(room.tick(), 30);
    EXPECT_GT(room.epoch(), epoch);
    does(teacher, "redo {}");
    EXPECT_EQ(scene_of(room), replaced);
    does(teacher, "undo {}");
    EXPECT_THAT(tries(ben, "remove {name: 'star'}"), HasSubstr("to another player"));
    does(ada, "undo {}");
    EXPECT_FALSE(has_part(room, "star"));

    Room reopened(room.take_records(), {});
    EXPECT_EQ(scene_of(reopened), scene_of(room));
    EXPECT_EQ(refusal_of(reopened, "reset {}"), "");
    EXPECT_TRUE(has_part(reopened, "cord")) << "a reset goes back to the first scene again";
}

TEST_P(Replacing, IsUndoneOverOthersWorkOnlyByForceAndThatIsKeptToo) {
    does(teacher, GetParam());
    adds(ben, R"("bodies": [{"name": "moon", "position": [0, 1]}])");
    const v1::Refusal refusal = room.apply(from_text("undo {}"), teacher).reply.refusal();
    EXPECT_EQ(refusal.reason(), v1::Refusal::NEEDS_FORCE);
    EXPECT_THAT(refusal.message(), HasSubstr(R"("Ben" has built here since)"));
    does(teacher, "undo {force: true}");
    EXPECT_TRUE(has_part(room, "star") && !has_part(room, "moon"));
    does(teacher, "redo {}");
    EXPECT_TRUE(has_part(room, "moon"));
}

TEST_P(Replacing, IsUndoneAfterTheHostsLaterEditsAndByAnotherHostOnlyByForce) {
    does(teacher, GetParam());
    adds(teacher, R"("bodies": [{"name": "moon", "position": [0, 1]}])");
    does(teacher, "undo {}");
    EXPECT_FALSE(has_part(room, "star") || has_part(room, "moon"));
    EXPECT_EQ(tries(ben, "undo {force: true}"), "you have nothing to undo");
    EXPECT_THAT(tries({}, "undo {}"), HasSubstr(R"(by another host, "Teacher")"));
    does({}, "undo {force: true}");
    EXPECT_TRUE(has_part(room, "star"));
}

INSTANTIATE_TEST_SUITE_P(Ways, Replacing,
                         ::testing::Values("reset {}", "load {built_in: 'cradle'}", "restore {name: 'start'}",
                                           "rewind {tick: 3}"));

TEST_F(GoingBack, ThatIsRefusedIsNoStep) {
    EXPECT_NE(tries(teacher, "restore {name: 'none'}"), "");
    EXPECT_NE(tries(teacher, "load {text: '{'}"), "");
    EXPECT_EQ(tries(teacher, "undo {}"), "you have nothing to undo");
    does(ada, "undo {}");
}

TEST_F(GoingBack, RewindsInARowAreOneStepAndNoneIfTheyEndWhereTheyBegan) {
    for (const char* tick : {"20", "2", "7"}) does(teacher, fmt::format("rewind {{tick: {}}}", tick));
    does(teacher, "undo {}");
    EXPECT_EQ(room.tick(), 30);
    EXPECT_EQ(info().oldest_tick(), 0);
    does(teacher, "rewind {tick: 2}");
    does(teacher, "rewind {tick: 30 keep_commands: true}");
    EXPECT_EQ(tries(teacher, "undo {}"), "you have nothing to undo");
    does(ada, "undo {}");
}

TEST_F(GoingBack, KeepsTheStepsFromBeforeTheTick) {
    sets(ada, "ball", R"("mass": 2)");
    sets(teacher, "star", R"("mass": 2)");
    does(teacher, "rewind {tick: 20}");
    run(1);
    does(ada, "undo {}");
    EXPECT_FALSE(has_part(room, "star"));
}

TEST_F(GoingBack, ToBeforeAnUndoBringsBackItsStep) {
    sets(ada, "ball", R"("mass": 2)");
    sets(ben, "ball", R"("mass": 5)");
    run(10);
    does(ben, "undo {}");
    does(teacher, "rewind {tick: 35}");
    EXPECT_THAT(tries(ada, "undo {}"), HasSubstr(R"("Ben" has changed the mass)"));
    EXPECT_EQ(tries(ben, "redo {}"), "you have nothing to redo");
    does(ben, "undo {}");
    EXPECT_EQ(body_of(room, "ball").mass, 2);
}

TEST_F(GoingBack, LeavesTheWorldThatCanBeRedone) {
    does(teacher, "reset {}");
    adds(ben, R"("bodies": [{"name": "moon", "position": [-3, 6]}])");
    does(teacher, "undo {force: true}");
    run(10);
    does(teacher, "rewind {tick: 35}");
    does(teacher, "rewind {tick: 40 keep_commands: true}");
    does(ada, "undo {}");
    EXPECT_THAT(tries(teacher, "redo {}"), HasSubstr(R"("Ada" has built here)"));
    does(teacher, "redo {force: true}");
    EXPECT_TRUE(has_part(room, "moon"));
}

TEST_F(GoingBack, APlayerCannotEndAWayForwardThatIsKept) {
    does(teacher, "rewind {tick: 15 keeps_future: true}");
    EXPECT_TRUE(info().keeps_future());
    for (const char* tap :
         {"grab {body {name: 'ball'}}", "push {body {name: 'ball'}}", "undo {}", "cut {name: 'cord'}"}) {
        EXPECT_THAT(tries(ada, tap), HasSubstr("looking back"));
    }
    does(ada, "let_go {}");
    does(teacher, "rewind {tick: 30 keeps_future: true keep_commands: true}");
    EXPECT_FALSE(info().keeps_future());
    does(teacher, "rewind {tick: 15 keeps_future: true}");
    does(teacher, "start_run {}");
    does(ada, "cut {name: 'cord'}");
}

TEST_F(GoingBack, ARunStartsAtTheLatestBuildOnAStoppedClockOrWhereAHostSays) {
    EXPECT_EQ(info().run_start(), 0);
    does(teacher, "set_clock {paused: true}");
    does(ada, "push {body {name: 'ball'} impulse {x: 1}}");
    EXPECT_EQ(info().run_start(), 0);
    sets(ada, "ball", R"("mass": 2)");
    run(10);
    EXPECT_EQ(info().run_start(), 30);
    does(teacher, "start_run {}");
    run(10);
    EXPECT_EQ(info().run_start(), 40);
    EXPECT_EQ(Room(room.take_records(), {}).take_info().value_or(told).run_start(), 40);

    does(teacher, "rewind {tick: 35}");
    run(1);
    EXPECT_EQ(info().run_start(), 30);
    does(teacher, "reset {}");
    EXPECT_EQ(info().run_start(), 0);
}

TEST_F(GoingBack, TheWayForwardIsBuiltOnIfItAddsOrChangesAPart) {
    const std::uint64_t before = room.tick();
    run(5);
    sets(ada, "ball", R"("mass": 2)");
    run(5);
    does(ada, "cut {name: 'cord'}");
    does(teacher, "rewind {tick: " + std::to_string(before + 4) + " keep_commands: true}");
    EXPECT_TRUE(info().is_built_ahead());
    does(teacher, "rewind {tick: " + std::to_string(before + 5) + " keep_commands: true}");
    EXPECT_FALSE(info().is_built_ahead());
}

TEST_F(GoingBack, TheWayForwardIsBuiltOnIfItAddsARodOrASpring) {
    for (const char* lists :
         {R"("rods": [{"a": "peg", "b": "ball"}])", R"("springs": [{"a": "peg", "b": "ball", "stiffness": 1}])"}) {
        does(teacher, "set_clock {paused: false}");
        const std::uint64_t before = room.tick();
        run(5);
        adds(ada, lists);
        does(teacher, "rewind {tick: " + std::to_string(before + 4) + "}");
        EXPECT_TRUE(info().is_built_ahead()) << lists;
    }
}

TEST_F(GoingBack, EveryoneIsToldWhetherThereIsABuildToLose) {
    EXPECT_TRUE(info().is_built_on());
    EXPECT_TRUE(Room(room.take_records(), {}).take_info().value_or(v1::RoomInfo()).is_built_on());
    does(teacher, "reset {}");
    does(ada, "push {body {name: 'ball'} impulse {x: 1}}");
    EXPECT_FALSE(info().is_built_on());
    does(teacher, "undo {}");
    EXPECT_TRUE(info().is_built_on());
}

}  // namespace
}  // namespace tautline::room
