// Each person undoes their own edits, and never another's.

#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/room/commands.hpp"

namespace tautline::room {
namespace {

using ::testing::HasSubstr;

using Undoing = Classroom;

TEST_F(Undoing, LeavesAFieldThatAnotherHasChangedSinceUntilTheyUndoThat) {
    sets(ada, "bob", R"("mass": 2)");
    sets(ben, "bob", R"("mass": 5)");
    const v1::Refusal refusal = room.apply(from_text("undo {}"), ada).reply.refusal();
    EXPECT_EQ(refusal.reason(), v1::Refusal::CHANGED_SINCE);
    EXPECT_EQ(refusal.message(), R"("Ben" has changed the mass of body "bob" since)");
    EXPECT_EQ(body_of(room, "bob").mass, 5);

    EXPECT_EQ(undoes(ben), R"(undone: put back the mass of body "bob")");
    does(ada, "undo {}");
    EXPECT_EQ(body_of(room, "bob").mass, 1);
}

TEST_F(Undoing, CountsAChangeThatCameBackToTheSameValue) {
    sets(ada, "bob", R"("mass": 2)");
    sets(ben, "bob", R"("mass": 5)");
    sets(ben, "bob", R"("mass": 2)");
    EXPECT_THAT(tries(ada, "undo {}"), HasSubstr("has changed the mass"));
}

TEST_F(Undoing, TouchesOnlyItsOwnFields) {
    sets(ada, "ball", R"("mass": 2)");
    sets(ben, "ball", R"("friction": 0.5)");
    does(ben, "push {body {name: 'ball'} impulse {y: 8}}");
    run(6);
    const physics::Body before = body_of(room, "ball");
    does(ada, "undo {}");
    const physics::Body after = body_of(room, "ball");
    EXPECT_EQ(after.mass, 1);
    EXPECT_EQ(after.friction, 0.5);
    EXPECT_EQ(after.position, before.position);
    EXPECT_EQ(after.velocity, before.velocity);
}

TEST_F(Undoing, PutsAMovedBodyBackAsItWasThoughItHasFallenSince) {
    sets(ada, "ball", R"("position": [null, 9])");
    EXPECT_EQ(body_of(room, "ball").position, (Vec2{3, 9}));
    run(30);
    does(ada, "undo {}");
    EXPECT_EQ(body_of(room, "ball").position, (Vec2{3, 0.5}));
    EXPECT_EQ(body_of(room, "ball").velocity, Vec2{});
}

TEST_F(Undoing, LeavesAPartThatAnotherHasBuiltOnAndThenPassesOverIt) {
    sets(ada, "ball", R"("mass": 2)");
    adds(ada, R"("bodies": [{"name": "hook", "position": [3, 4], "fixed": true}])");
    adds(ben, R"("strings": [{"name": "line", "a": "hook", "b": "ball"}])");
    EXPECT_EQ(tries(ada, "undo {}"),
              R"(a string has been tied to body "hook" since; undo again to pass over that step)");
    does(ada, "undo {}");
    EXPECT_EQ(body_of(room, "ball").mass, 1);
    EXPECT_TRUE(has_part(room, "line"));

    does(ben, "undo {}");
    EXPECT_EQ(undoes(ada), R"(undone: took away body "hook")");
}

TEST_F(Undoing, LeavesAPartThatAnotherHasChangedOrErased) {
    adds(ada, R"("walls": [{"name": "ramp", "a": [0, 0], "b": [1, 1]}])");
    sets(ben, "ramp", R"("color": "#f00")");
    EXPECT_EQ(tries(ada, "undo {}"), R"("Ben" has changed the colour of wall "ramp" since)");
    does(ada, "cut {name: 'cord'}");
    does(ben, "remove {name: 'peg'}");
    EXPECT_THAT(tries(ada, "undo {}"), HasSubstr(R"("Ben" has erased body 1 since)"));
}

TEST_F(Undoing, TakesAwayAFirstNameAndNotItsWall) {
    const std::string before = scene_of(room);
    does(ada, R"(set {part {wall_id: 1} fields: '{"name": "floor"}'})");
    does(ada, "undo {}");
    EXPECT_EQ(scene_of(room), before);
}

TEST_F(Undoing, BringsBackAPartWithItsIdItsColourItsStringsAndItsOwner) {
    const std::string before = scene_of(room);
    does(teacher, "give {body {name: 'bob'} person {id: 1}}");
    does(ada, "remove {name: 'bob'}");
    EXPECT_EQ(undoes(ada), R"(undone: brought back body "bob", with 1 more part)");
    EXPECT_EQ(scene_of(room), before);
    EXPECT_THAT(tries(ben, "push {body {id: 2} impulse {x: 1}}"), HasSubstr("to another player"));
    does(ada, "push {body {id: 2} impulse {x: 1}}");
}

TEST_F(Undoing, BringsBackARopeAsARope) {
    adds(ada, R"("ropes": [{"name": "rope", "a": "peg", "b": [4, 5], "beads": 3}])");
    does(ada, "remove {name: 'rope'}");
    does(ada, "undo {}");
    does(ada, "remove {name: 'rope.bead1'}");
    does(ada, "undo {}");
    does(ada, "remove {name: 'rope'}");
    EXPECT_EQ(room.world().count<BodyId>(), 3);
    EXPECT_FALSE(has_part(room, "rope"));
}

TEST_F(Undoing, PassesOverWhatHasLeftTheWorldByItself) {
    does(ada, "place {body {name: 'bob'} position {x: 9 y: 5}}");
    does(ada, "remove {name: 'peg'}");
    run(180);
    ASSERT_FALSE(has_part(room, "bob"));
    EXPECT_EQ(undoes(ada), R"(undone: brought back body "peg")");
    EXPECT_EQ(undoes(ada), "undone: what it changed has left the world");
}

TEST_F(Undoing, TakesAGestureAsOneStepThoughOthersEditMeanwhile) {
    does(ada, "gesture: 7 cut {name: 'cord'}");
    sets(ben, "peg", R"("radius": 0.2)");
    does(ada, "gesture: 7 remove {name: 'ball'}");
    does(ada, "gesture: 8 remove {name: 'bob'}");
    does(ada, "undo {}");
    EXPECT_FALSE(has_part(room, "ball"));
    does(ada, "undo {}");
    EXPECT_TRUE(has_part(room, "ball") && has_part(room, "cord"));
    EXPECT_EQ(body_of(room, "peg").radius, 0.2);
    EXPECT_EQ(tries(ada, "undo {}"), "you have nothing to undo");
}

TEST_F(Undoing, IsRedoneUnlessANewEditOrAnothersChangeCameBetween) {
    does(ada, "set_settings {title: 'Moon' gravity_y: -1.6}");
    does(ada, "undo {}");
    EXPECT_EQ(room.sandbox().live().scene().title, "Lab");
    does(ada, "redo {}");
    EXPECT_EQ(room.world().settings().gravity, (Vec2{0, -1.6}));
    does(ada, "undo {}");
    does(ben, "set_gravity {y: -3}");
    EXPECT_EQ(tries(ada, "redo {}"), R"("Ben" has changed gravity since)");
    sets(ada, "bob", R"("mass": 2)");
    EXPECT_EQ(tries(ada, "redo {}"), "you have nothing to redo");
}

TEST_F(Undoing, KeepsAStepWhosePartAnothersUndoHasTaken) {
    adds(ben, R"("bodies": [{"name": "hook", "position": [3, 3], "fixed": true}])");
    adds(ada, R"("strings": [{"name": "tie", "a": "hook", "b": "ball"}])");
    does(ada, "cut {name: 'tie'}");
    does(ben, "undo {}");
    EXPECT_THAT(tries(ada, "undo {}"), HasSubstr(R"("Ben" has erased)"));
    does(ben, "redo {}");
    does(ada, "undo {}");
    EXPECT_TRUE(has_part(room, "tie"));
}

TEST_F(Undoing, LeavesARopeWhoseNameIsTaken) {
    adds(ada, R"("ropes": [{"name": "vine", "a": "peg", "b": [4, 5], "beads": 4}])");
    does(ada, "remove {name: 'vine'}");
    sets(ben, "ball", R"("name": "vine")");
    EXPECT_THAT(tries(ada, "undo {}"), HasSubstr(R"(has been named "vine")"));
}

TEST_F(Undoing, KeepsToTheHostsRules) {
    does(ada, "remove {name: 'ball'}");
    does(teacher, "set_rules {frozen: true}");
    EXPECT_THAT(tries(ada, "undo {}"), HasSubstr("frozen"));
    does(teacher, "set_rules {frozen: false max_bodies: 2}");
    EXPECT_THAT(tries(ada, "undo {}"), HasSubstr("capped this room at 2 bodies"));
    does(teacher, "set_rules {max_bodies: 0 max_parts: 4}");
    EXPECT_THAT(tries(ada, "undo {}"), HasSubstr("to 4 parts"));
    does(teacher, "set_rules {max_parts: 0}");
    does(ada, "undo {}");
    EXPECT_TRUE(has_part(room, "ball"));
}

TEST_F(Undoing, ForgetsTheOldestStepsButNotThatTheyStandInOthersWay) {
    sets(ada, "bob", R"("mass": 2)");
    sets(ben, "bob", R"("mass": 5)");
    constexpr std::size_t edits = 3000;
    for (std::size_t i = 1; i <= edits; ++i) sets(ben, "ball", fmt::format(R"("mass": {})", 1 + i));
    for (std::size_t i = 0; i < max_undo_steps; ++i) does(ben, "undo {}");
    EXPECT_EQ(tries(ben, "undo {}"), "you have nothing to undo");
    EXPECT_EQ(body_of(room, "ball").mass, 1 + edits - max_undo_steps);
    EXPECT_THAT(tries(ada, "undo {}"), HasSubstr("has changed the mass"));
}

TEST(TheUndoBook, KeepsToItsMemoryAtTheCostOfWhoeverTakesMost) {
    UndoBook book;
    std::uint64_t serial = 0;
    const auto record = [&](std::uint64_t person, std::size_t touches) {
        book.record({.person = PersonId{person}, .serial = ++serial}, std::vector<Touch>(touches), 0);
    };
    record(1, 1);
    for (int i = 0; i < 12; ++i) record(2, max_undo_bytes / sizeof(Touch) / 10);
    EXPECT_LE(book.bytes(), max_undo_bytes);
    EXPECT_EQ(book.steps(PersonId{1}, Direction::undo).size(), 1);
    EXPECT_EQ(book.steps(PersonId{2}, Direction::undo).size(), 9);

    for (std::uint64_t person = 3; person <= max_undo_people + 1; ++person) record(person, 1);
    EXPECT_TRUE(book.steps(PersonId{1}, Direction::undo).empty());
    EXPECT_FALSE(book.steps(PersonId{2}, Direction::undo).empty());
}

}  // namespace
}  // namespace tautline::room
