// Editing, undoing, storing and describing rods, springs, routes, reels, arcs and drives.

#include <cmath>
#include <numbers>
#include <string>
#include <tuple>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "server/room/events.hpp"
#include "tests/room/commands.hpp"

namespace tautline::room {
namespace {

using std::numbers::pi;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

// Everything is at rest, but for the paddle and the winch.
constexpr const char* workshop = R"({"bounds": {"min": [-50, -50], "max": [50, 50]}, "bodies": [
    {"name": "left", "position": [-0.5, 1], "radius": 0.1}, {"name": "right", "position": [0.5, 1], "radius": 0.1},
    {"name": "wheel", "position": [0, 3], "fixed": true},
    {"name": "paddle", "position": [10, 0], "fixed": true, "drive": {"frequency": 0.25, "sine": [2, 0]}},
    {"name": "hook", "position": [20, 10], "radius": 0, "fixed": true}, {"name": "load", "position": [20, 5]},
    {"name": "beam", "position": [30, 10], "radius": 0, "fixed": true},
    {"name": "lamp", "position": [30, 8], "mass": 2}, {"name": "bob", "position": [30, 6.019]}],
    "strings": [{"name": "belt", "a": "left", "b": "right", "over": [{"body": "wheel"}]},
                {"name": "hoist", "a": "hook", "b": "load", "reel": {"to": 3, "speed": 1}}],
    "rods": [{"name": "stem", "a": "beam", "b": "lamp"}],
    "springs": [{"name": "coil", "a": "lamp", "b": "bob", "length": 1, "stiffness": 10}],
    "walls": [{"name": "bowl", "a": [-12, 0], "b": [-8, 0], "through": [-10, -2]}]})";
constexpr double belt_length = 4 + pi / 2;

class Machines : public Classroom {
protected:
    void SetUp() override {
        v1::Command command;
        command.mutable_load()->set_text(workshop);
        ASSERT_EQ(room.apply(command).reply.refusal().message(), "");
    }

    template <class Id>
    [[nodiscard]] physics::PartOf<Id> part(const std::string& name) const {
        return room.world().get(std::get<Id>(Transaction(room.sandbox().live()).find(name).value()));
    }

    [[nodiscard]] physics::String string(const std::string& name) const { return part<StringId>(name); }
    [[nodiscard]] physics::Body paddle() const { return body_of(room, "paddle"); }

    std::string tries_to_set(const Actor& actor, const std::string& name, const std::string& fields) {
        return tries(actor, "set {part {name: '" + name + "'} fields: '{" + fields + "}'}");
    }
};

TEST_F(Machines, RodsAndSpringsAreAddedSetAndRemovedById) {
    const v1::Reply reply = room.apply(from_text(R"(add {numbered: true piece: '{'
        '"bodies": [{"name": "lamp", "position": [0, 9]}, {"name": "wheel", "position": [3, 9]}],'
        '"rods": [{"name": "stem", "a": "lamp", "b": "#3"}],'
        '"springs": [{"name": "coil", "a": "lamp", "b": "bob", "stiffness": 1}],'
        '"strings": [{"name": "belt", "a": "lamp", "b": "right", "over": [{"body": "wheel"}]}]}'})"))
                                .reply;
    for (const auto& ids : {reply.added().rods(), reply.added().springs()}) {
        EXPECT_EQ(ids.first(), 2);
        EXPECT_EQ(ids.count(), 1);
    }
    EXPECT_EQ(part<RodId>("stem 2"), (physics::Rod{BodyId{10}, BodyId{3}, 6}));
    EXPECT_EQ(string("belt 3").over.at(0).body, BodyId{11}) << "the piece's wheel is not the world's";

    does(ada, R"(set {part {spring_id: 2} fields: '{"damping": 3, "b": "#2", "offset_a": [null, 1], "length": 4}'})");
    EXPECT_EQ(part<SpringId>("coil 2"), (physics::Spring{BodyId{10}, BodyId{2}, 4, 1, 3, {0, 1}}));
    does(ada, "batch {edits {remove {rod_id: 2}} edits {remove {spring_id: 2}}}");
    EXPECT_FALSE(has_part(room, "stem 2") || has_part(room, "coil 2"));
    EXPECT_EQ(tries(ada, "remove {rod_id: 2}"), "no rod has the id 2");
    EXPECT_EQ(tries(ada, "cut {name: 'coil'}"), "only a string can be cut, and that is a spring");
}

TEST_F(Machines, ABodyTakesItsRodsAndSpringsAndUndoBringsThemBack) {
    const std::string before = scene_of(room);
    does(ada, "remove {name: 'lamp'}");
    EXPECT_FALSE(has_part(room, "stem") || has_part(room, "coil"));
    EXPECT_EQ(undoes(ada), R"(undone: brought back body "lamp", with 2 more parts)");
    EXPECT_EQ(scene_of(room), before);
    does(ada, "redo {}");
    EXPECT_EQ(room.world().count<RodId>() + room.world().count<SpringId>(), 0);
}

TEST_F(Machines, ABodyThatLeavesTheBoundsTakesThemToo) {
    does(ada, "batch {edits {remove {name: 'stem'}} edits {push {body {name: 'bob'} impulse {x: 5000}}}}");
    run(2);
    EXPECT_FALSE(has_part(room, "coil"));
    EXPECT_TRUE(room.snapshot()->structure->springs.empty());
}

TEST_F(Machines, ABodyThatAnotherHasBuiltOnIsNotUndone) {
    adds(ada, R"("bodies": [{"name": "star", "position": [0, 20]}])");
    adds(ben, R"("rods": [{"a": "star", "b": "wheel"}])");
    EXPECT_EQ(tries(ada, "undo {}"), R"(a rod has been tied to body "star" since)");
}

TEST_F(Machines, AStringRunsOnWithoutARemovedWheelUntilThatIsUndone) {
    const physics::String before = string("belt");
    does(ada, "remove {name: 'wheel'}");
    EXPECT_TRUE(string("belt").over.empty());
    EXPECT_EQ(string("belt").length, before.length);
    does(ada, "undo {}");
    EXPECT_EQ(string("belt"), before);
    does(ada, "redo {}");
    EXPECT_TRUE(string("belt").over.empty());
}

TEST_F(Machines, AStringComesBackWithoutAWheelThatHasLeftButNotOneThatWasErased) {
    does(ada, "cut {name: 'belt'}");
    does(ben, "remove {name: 'wheel'}");
    EXPECT_THAT(tries(ada, "undo {}"), HasSubstr(R"("Ben" has erased body 3 since)"));
    does(ben, "undo {}");
    sets(ben, "wheel", R"("fixed": false, "velocity": [0, 5000])");
    run(2);
    does(ada, "undo {}");
    EXPECT_TRUE(string("belt").over.empty());
}

TEST_F(Machines, ANewRouteKeepsTheLengthIfItFits) {
    sets(ada, "belt", R"("over": [{"body": "wheel", "turn": "cw", "laps": 1}])");
    EXPECT_NEAR(string("belt").length, belt_length + pi, 1e-12);
    sets(ada, "belt", R"("over": null)");
    EXPECT_TRUE(string("belt").over.empty());
    EXPECT_NEAR(string("belt").length, belt_length + pi, 1e-12);
    sets(ada, "belt", R"("wraps": false)");
    sets(ada, "belt", R"("over": [{"body": "#3"}], "length": 5)");
    EXPECT_EQ(string("belt").length, 5);
    EXPECT_TRUE(string("belt").wraps);

    for (int step = 0; step < 3; ++step) does(ada, "undo {}");
    EXPECT_EQ(undoes(ada), R"(undone: put back the route of string "belt")");
    EXPECT_NEAR(string("belt").length, belt_length, 1e-12);
    EXPECT_NEAR(string("belt").over.at(0).angle, pi, 1e-12);
}

TEST_F(Machines, ASetNamesThePlaceOfItsFault) {
    EXPECT_EQ(tries_to_set(ada, "belt", R"("over": [{"body": "whel"}])"),
              R"(set: line 1: over[0].body: no body is named "whel"; did you mean "wheel"?)");
    EXPECT_THAT(tries_to_set(ada, "belt", R"("a": "wheel")"), HasSubstr("over: a string cannot run round"));
    EXPECT_THAT(tries_to_set(ada, "belt", R"("reel": {"to": 1})"), HasSubstr("reel.speed: is required"));
    EXPECT_THAT(tries_to_set(ada, "left", R"("drive": {"frequency": 1})"), HasSubstr("only a fixed body"));
    EXPECT_THAT(tries(ada, "place {body {name: 'paddle'} position {x: 999999}}"),
                HasSubstr("drive could take the body"));
}

TEST_F(Machines, OtherKeysLeaveAPhaseALengthAndARouteToRunOn) {
    does(ada, "push {body {name: 'left'} impulse {x: -0.5}}");
    run(15);
    sets(ada, "paddle", R"("friction": 1)");
    sets(ada, "hoist", R"("color": "#fff")");
    sets(ada, "belt", R"("restitution": 1)");
    run(15);
    const std::vector<Wrap> route = string("belt").over;
    for (int step = 0; step < 3; ++step) does(ada, "undo {}");
    EXPECT_EQ(string("belt").over, route);
    EXPECT_NEAR(string("hoist").length, 4.5, 1e-9);
    run(30);
    EXPECT_NEAR(paddle().position.x, 12, 1e-9);
}

TEST_F(Machines, TheJournalLeavesOutWhatAnEditLeftToRunOn) {
    std::ignore = room.take_records();
    for (const char* name : {"paddle", "hoist", "belt"}) sets(ada, name, R"("color": "#fff")");
    const std::vector<v1::Record> records = room.take_records();

    // As with another solver, by which the world has come to another state.
    Sandbox other(scene::load_text(workshop, "test"));
    ASSERT_THAT(other.apply(from_text<v1::Edit>("changes {push {body {id: 1} impulse {x: -0.5}}}")), ElementsAre());
    for (int tick = 0; tick < 30; ++tick) other.step();
    const physics::Checkpoint before = other.world().save();
    for (const v1::Record& record : records) EXPECT_THAT(other.apply(record.edit()), ElementsAre());
    EXPECT_EQ(other.live().scene().tag(StringId{2}).color, 0xFFFFFF);
    EXPECT_EQ(other.world().save().bodies, before.bodies);
    EXPECT_EQ(other.world().save().strings, before.strings);
}

TEST_F(Machines, ANewDriveStartsFromWhereTheBodyIs) {
    run(60);
    sets(ada, "paddle", R"("drive": {"frequency": 0.5, "cosine": [0, 1]})");
    run(60);
    EXPECT_LT(length(paddle().position - Vec2{12, -2}), 1e-9);
    EXPECT_EQ(undoes(ada), R"(undone: put back the drive of body "paddle")");
    run(60);
    EXPECT_LT(length(paddle().position - Vec2{10, 0}), 1e-9);
}

TEST_F(Machines, OneKeyOfADriveOrAReelKeepsTheOthers) {
    run(60);
    sets(ada, "paddle", R"("drive": {"frequency": 0.5})");
    sets(ada, "hoist", R"("reel": {"speed": 0.5})");
    run(60);
    EXPECT_NEAR(paddle().position.x, 8, 1e-9);
    EXPECT_NEAR(string("hoist").length, 3.5, 1e-9);
    sets(ada, "paddle", R"("drive": {"sine": [null, 1]})");
    EXPECT_EQ(paddle().drive.value().sine, (Vec2{2, 1}));
}

TEST_F(Machines, NullTakesOffADriveAReelAndACurve) {
    const std::string before = scene_of(room);
    sets(ada, "paddle", R"("drive": null)");
    sets(ada, "hoist", R"("reel": null)");
    sets(ada, "bowl", R"("through": null)");
    EXPECT_FALSE(paddle().drive || string("hoist").reel || part<WallId>("bowl").through);
    EXPECT_EQ(paddle().velocity, Vec2{});
    EXPECT_THAT(tries_to_set(ada, "bowl", R"("through": [null, 1])"), HasSubstr("but holds null"));
    for (int step = 0; step < 3; ++step) does(ada, "undo {}");
    EXPECT_EQ(scene_of(room), before);
}

TEST_F(Machines, ABodyThatIsFreedLosesItsDriveAndKeepsItsSpeed) {
    const physics::Body before = paddle();
    sets(ada, "paddle", R"("fixed": false)");
    EXPECT_FALSE(paddle().drive);
    EXPECT_NEAR(paddle().velocity.x, pi, 1e-12);
    run(10);
    does(ada, "undo {}");
    EXPECT_EQ(paddle(), before);
}

TEST_F(Machines, UndoingAMoveOfADrivenBodyKeepsItsPhase) {
    does(ada, "move {bodies: 4 by {y: 5}}");
    run(60);
    EXPECT_LT(length(paddle().position - Vec2{12, 5}), 1e-9);
    does(ada, "undo {}");
    EXPECT_LT(length(paddle().position - Vec2{12, 0}), 1e-9);
    EXPECT_NEAR(paddle().drive.value().phase, pi / 2, 1e-9);
}

TEST_F(Machines, UndoingAMoveOfAWheelPutsTheStringBackOnIt) {
    does(ada, "move {bodies: 3 by {y: -5}}");
    run(1);
    ASSERT_TRUE(string("belt").over.empty());
    does(ada, "undo {}");
    run(60);
    ASSERT_EQ(string("belt").over.size(), 1U);
    EXPECT_NEAR(body_of(room, "left").position.y, 1, 0.01);
}

TEST_F(Machines, UndoingAMoveOfAnEndGivesItsStringItsLapsBack) {
    adds(ben, R"("bodies": [{"name": "pole", "position": [-30, 20], "radius": 0.05, "fixed": true},)"
              R"({"name": "top", "position": [-30.05, 25], "radius": 0, "fixed": true},)"
              R"({"name": "ball", "position": [-28, 19.95], "radius": 0, "force": [0, 9.81]}],)"
              R"("strings": [{"name": "tether", "a": "top", "b": "ball", "over": [{"body": "pole", "turn": "ccw"}]}])");
    sets(ada, "ball", R"("position": [-28.01, 19.95], "velocity": [0, 10])");
    run(60);
    ASSERT_GT(string("tether").over.at(0).angle, 2 * pi);
    does(ada, "undo {}");
    EXPECT_NEAR(string("tether").over.at(0).angle, pi / 2, 1e-9);
}

TEST_F(Machines, MovingOneEndStandsInNobodysWay) {
    does(ada, "move {bodies: 1 by {y: 0.1}}");
    does(ben, "move {bodies: 2 by {y: 0.1}}");
    EXPECT_EQ(tries(ada, "undo {}"), "");
}

TEST_F(Machines, UndoingAWinchGivesTheStringItsLengthBack) {
    sets(ada, "belt", R"("reel": {"to": 5, "speed": 1})");
    sets(ada, "hoist", R"("reel": {"speed": 2})");
    run(15);
    does(ada, "undo {}");
    does(ada, "undo {}");
    EXPECT_NEAR(string("belt").length, belt_length, 1e-12);
    EXPECT_NEAR(string("hoist").length, 4.5, 1e-9) << "this one was winding before";
}

TEST_F(Machines, AMachineThatIsMovedWholeKeepsItsRoutes) {
    adds(ada, R"("bodies": [{"name": "low", "position": [0, -3], "fixed": true}],)"
              R"("strings": [{"name": "loop", "a": "left", "b": "right", "over": [{"body": "wheel", "turn": "cw"},)"
              R"({"body": "low", "turn": "cw"}]}])");
    const physics::String before = string("loop");
    // Straight along a span, one wheel passes the other before that follows.
    for (const char* by : {"y: -20", "y: 30.1", "x: 7 y: -3"}) {
        does(ada, fmt::format("move {{bodies: [1, 2, 3, 10] walls: 1 by {{{}}}}}", by));
        for (std::size_t i = 0; i < before.over.size(); ++i)
            EXPECT_NEAR(string("loop").over.at(i).angle, before.over[i].angle, 1e-9) << by;
    }
    EXPECT_LT(length(part<WallId>("bowl").through.value() - Vec2{-3, 5.1}), 1e-12);
}

TEST_F(Machines, ACopyHasItsOwnRodsSpringsAndWheels) {
    does(ada, "copy {bodies: [1, 2, 3, 8, 9] by {y: 20}}");
    EXPECT_EQ(string("belt 3").over, (std::vector<Wrap>{{BodyId{12}, Turn::cw, string("belt").over.at(0).angle}}));
    EXPECT_EQ(part<SpringId>("coil 2"), (physics::Spring{BodyId{13}, BodyId{14}, 1, 10}));
    EXPECT_EQ(room.world().count<RodId>(), 1) << "only one of its ends was copied";
    does(ada, "copy {bodies: [1, 2] by {y: -20}}");
    EXPECT_TRUE(string("belt 4").over.empty());
}

TEST_F(Machines, ABatchSeesTheRoutesThatItsEarlierEditsLeave) {
    does(ada, R"(batch {edits {remove {name: 'wheel'}} edits {set {part {name: 'belt'} fields: '{"length": 2}'}}
        edits {add {piece: '{"strings": [{"name": "line", "a": "left", "b": "lamp", "over": [{"body": "paddle"}]}]}'}}
        edits {remove {name: 'paddle'}} edits {copy {bodies: [1, 2, 8] by {y: 20}}}})");
    for (const StringId id : room.world().string_ids()) EXPECT_TRUE(room.world().string(id).over.empty());
    does(ada, "undo {}");
    EXPECT_NEAR(string("belt").over.at(0).angle, pi, 1e-12);
}

TEST_F(Machines, RodsAndSpringsCountAsPartsAndBelongWithTheirBodies) {
    does(teacher, "give {body {name: 'lamp'} person {id: 2}}");
    const std::string owned = R"(the host has given body "lamp" to another player)";
    EXPECT_EQ(tries(ada, "remove {name: 'stem'}"), owned);
    EXPECT_EQ(tries(ada, "remove {name: 'bob'}"), owned);
    EXPECT_EQ(tries_to_set(ada, "belt", R"("over": [{"body": "lamp"}])"), owned);
    EXPECT_EQ(tries(ada, R"(add {piece: '{"rods": [{"a": "left", "b": "lamp"}]}'})"), owned);
    does(teacher, "set_rules {max_parts: 15}");
    EXPECT_THAT(tries(ben, R"(add {piece: '{"rods": [{"a": "left", "b": "lamp"}],'
                                           '"springs": [{"a": "left", "b": "lamp", "stiffness": 1}]}'})"),
                HasSubstr("it has 14, and this adds 2"));
}

TEST_F(Machines, TheCapOnPartsHoldsForTheSumOfWraps) {
    const auto round_both = [](int times) {
        std::string over;
        for (int i = 0; i < times; ++i) over += R"({"body": "wheel"}, {"body": "hook"},)";
        return R"("over": [)" + over + "]";
    };
    does(teacher, "set_rules {max_parts: 30}");
    EXPECT_THAT(tries_to_set(ada, "belt", round_both(16)), HasSubstr("30 wraps in all; they have 1, and this adds 31"));
    sets(ada, "belt", round_both(6));
    const std::string copy = "edits {copy {bodies: [1, 2, 3, 5] by {y: 20}}}";
    EXPECT_THAT(tries(ada, "batch {" + copy + copy + "}"), HasSubstr("they have 24, and this adds 12"));
    does(ada, "batch {" + copy + "}");
}

TEST_F(Machines, UnderACapOnImpulsesOnlyAHostStartsADriveOrAWinch) {
    does(teacher, "set_rules {max_impulse: 5}");
    EXPECT_THAT(tries_to_set(ada, "paddle", R"("drive": {"frequency": 9})"),
                HasSubstr("only a host can start or change a drive"));
    EXPECT_THAT(tries(ada, "copy {bodies: 4 by {y: 5}}"), HasSubstr("only a host"));
    EXPECT_THAT(tries_to_set(ada, "belt", R"("reel": {"to": 1, "speed": 9})"), HasSubstr("start or change a winch"));
    EXPECT_THAT(tries_to_set(ada, "hoist", R"("b": "lamp")"), HasSubstr("start or change a winch"));
    sets(ada, "paddle", R"("mass": 100)");
    EXPECT_THAT(tries_to_set(ada, "paddle", R"("fixed": false)"), HasSubstr("capped impulses"));
    sets(ada, "hoist", R"("reel": null)");
    sets(teacher, "paddle", R"("drive": {"frequency": 9})");
}

TEST_F(Machines, UnderThatCapASpringIsLoadedNoMoreThanAForce) {
    does(teacher, "set_rules {max_impulse: 5}");
    EXPECT_THAT(tries_to_set(ada, "coil", R"("stiffness": 100)"),
                HasSubstr("a spring can be loaded to 50 N, not 98.1"));
    EXPECT_THAT(tries(ada, "move {bodies: 9 by {y: -5}}"), HasSubstr("a spring can be loaded"));
    does(ada, "move {bodies: [7, 8, 9] by {y: -30}}");
    sets(ada, "coil", R"("stiffness": 50)");
}

TEST_F(Machines, ARoomOpensFromItsRecordsWithTheSameBits) {
    does(ada, "push {body {name: 'left'} impulse {x: -0.5}}");
    run(20);
    room.record_checkpoint();
    sets(ada, "belt", R"("over": [{"body": "wheel", "turn": "cw", "laps": 1}])");
    sets(ada, "coil", R"("damping": 1)");
    run(20);
    does(ada,
         "batch {edits {remove {name: 'wheel'}} edits {remove {name: 'stem'}} edits {move {bodies: 4 by {y: 1}}}}");
    run(5);
    does(ada, "undo {}");
    run(20);
    room.record_progress();
    Room reopened(room.take_records(), {});
    EXPECT_EQ(reopened.take_warning(), std::nullopt);
    EXPECT_TRUE(bits_of(reopened) == bits_of(room));
}

TEST_F(Machines, AResetGivesNoRodOrSpringAnIdTwice) {
    const std::string both =
        R"("rods": [{"a": "left", "b": "lamp"}], "springs": [{"a": "left", "b": "bob", "stiffness": 1}])";
    adds(ada, both);
    does(teacher, "reset {}");
    adds(ada, both);
    EXPECT_THAT(room.world().ids<RodId>(), ElementsAre(RodId{1}, RodId{3}));
    EXPECT_THAT(room.world().ids<SpringId>(), ElementsAre(SpringId{1}, SpringId{3}));
}

TEST_F(Machines, TheStructureChangesOnlyByEditsAndWhenAWinchStops) {
    const auto first = room.snapshot()->structure;
    EXPECT_EQ(first->rods.at(0).name, "stem");
    EXPECT_EQ(first->walls.at(0).through, (Vec2{-10, -2}));
    EXPECT_TRUE(first->strings.at(0).wraps);
    run(60);
    EXPECT_EQ(room.snapshot()->structure, first);

    sets(ada, "paddle", R"("friction": 1)");
    sets(ada, "coil", R"("damping": 2)");
    const auto second = room.snapshot()->structure;
    EXPECT_LT(length(second->bodies.at(3).drive.value().origin - Vec2{10, 0}), 1e-9);
    EXPECT_EQ(second->springs.at(0).damping, 2);
    run(70);
    EXPECT_EQ(room.snapshot()->structure->strings.at(1).length, 3);
}

TEST_F(Machines, ReadingsHaveTheTensionsOfRodsAndSprings) {
    run(30);
    const v1::Readings readings = take_readings(room.world(), 1, from_text<v1::Subscription>("tensions: true"));
    EXPECT_THAT(readings.rods(), ElementsAre(1));
    EXPECT_THAT(readings.rod_tensions(), ElementsAre(testing::DoubleNear(3 * 9.81, 1e-3)));
    EXPECT_THAT(readings.springs(), ElementsAre(1));
    EXPECT_THAT(readings.spring_tensions(), ElementsAre(testing::DoubleNear(9.81, 1e-3)));
    EXPECT_THAT(take_readings(room.world(), 1, {}).rods(), ElementsAre());
}

TEST_F(Machines, CatchesAndReleasesGoOnlyToThoseWhoAsk) {
    adds(ada, R"("bodies": [{"name": "pivot", "position": [-30, 2], "radius": 0, "fixed": true},)"
              R"({"name": "peg", "position": [-30, 1], "radius": 0.05, "fixed": true},)"
              R"({"name": "weight", "position": [-31, 0.25], "radius": 0.1}],)"
              R"("strings": [{"name": "line", "a": "pivot", "b": "weight", "wraps": true}])");
    v1::Events events;
    const Outcome outcome = room.apply(from_text("step {ticks: 120 events {wraps: true}}"));
    ASSERT_TRUE(outcome.attachment && events.ParseFromString(*outcome.attachment));
    ASSERT_EQ(events.events_size(), 2);
    EXPECT_EQ(events.events(0).kind(), v1::Event::CAUGHT);
    EXPECT_EQ(events.events(1).kind(), v1::Event::RELEASED);
    for (const v1::Event& event : events.events()) {
        EXPECT_EQ(event.subject().kind(), v1::NamedPart::STRING);
        EXPECT_EQ(event.subject().id(), 3);
        EXPECT_EQ(event.subject().name(), "line");
        EXPECT_EQ(event.other().name(), "peg");
        EXPECT_FALSE(wants(from_text<v1::Subscription>("strings: true impacts: true"), event));
    }
}

TEST_F(Machines, AHandHaulsOneWeightDownAndTheOtherUp) {
    does(ada, "grab {body {name: 'left'} target {x: -0.5 y: 0.7}}");
    run(120);
    EXPECT_NEAR(body_of(room, "right").position.y - 1, 1 - body_of(room, "left").position.y, 1e-3);
    EXPECT_NEAR(body_of(room, "left").position.y, 0.7, 0.05);
    EXPECT_EQ(tries(ada, "grab {body {name: 'paddle'}}"), R"(body "paddle" is fixed)");
}

}  // namespace
}  // namespace tautline::room
