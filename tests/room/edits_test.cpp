#include <cmath>

#include <gmock/gmock.h>

#include "common/codec/structure_codec.hpp"
#include "server/room/room.hpp"
#include "server/scene/load.hpp"

namespace tautline::room {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr const char* swing_scene = R"({
    "gravity": [0, -10], "tick_rate": 50, "bounds": {"min": [-100, -100], "max": [100, 100]},
    "bodies": [{"name": "peg", "position": [0, 5], "radius": 0, "fixed": true},
               {"name": "bob", "position": [3, 1], "radius": 0.25, "color": "#ff8000"},
               {"name": "ball", "position": [20, 0], "mass": 2}],
    "strings": [{"name": "cord", "a": "peg", "b": "bob"}],
    "walls": [{"name": "floor", "a": [-5, -5], "b": [5, -5]}],
    "zones": [{"name": "goal", "center": [0, 0], "radius": 1}]})";

template <class Info>
std::vector<std::string> names_in(const std::vector<Info>& infos) {
    std::vector<std::string> names;
    names.reserve(infos.size());
    for (const Info& info : infos) names.push_back(info.name);
    return names;
}

void expect_refusal(const v1::Reply& reply, v1::Refusal::Reason reason, const char* words) {
    EXPECT_EQ(reply.refusal().reason(), reason);
    EXPECT_THAT(reply.refusal().message(), HasSubstr(words));
}

class RoomEdits : public ::testing::Test {
protected:
    v1::Reply add(const std::string& piece) {
        v1::Command command;
        command.mutable_add()->set_piece(piece);
        return room.apply(command).reply;
    }

    v1::Reply remove(const std::string& name) {
        v1::Command command;
        command.mutable_remove()->set_name(name);
        return room.apply(command).reply;
    }

    v1::Reply remove(std::uint64_t body_id) {
        v1::Command command;
        command.mutable_remove()->set_body_id(body_id);
        return room.apply(command).reply;
    }

    v1::Reply place(const std::string& name, Vec2 position, Vec2 velocity = {}) {
        v1::Command command;
        command.mutable_place()->mutable_body()->set_name(name);
        to_wire(position, command.mutable_place()->mutable_position());
        to_wire(velocity, command.mutable_place()->mutable_velocity());
        return room.apply(command).reply;
    }

    v1::Reply reset() {
        v1::Command command;
        command.mutable_reset();
        return room.apply(command).reply;
    }

    std::shared_ptr<const Snapshot> run(int ticks) {
        for (int i = 0; i < ticks; ++i) room.step();
        return room.snapshot();
    }

    Structure structure() { return *room.snapshot()->structure; }

    Room room{scene::load_text(swing_scene, "test")};
};

TEST_F(RoomEdits, AddedPartsGetTheNextIdsAndMoveFromThatTick) {
    run(5);
    const v1::Reply reply = add(R"({
        "bodies": [{"name": "stone", "position": [-20, 0], "velocity": [1, 0], "color": "#123"}, {"position": [-30, 0]}],
        "walls": [{"a": [50, 0], "b": [51, 0]}], "zones": [{"min": [0, 0], "max": [1, 1]}]})");
    EXPECT_EQ(reply.tick(), 5);
    EXPECT_EQ(reply.added().bodies().first(), 4);
    EXPECT_EQ(reply.added().bodies().count(), 2);
    EXPECT_EQ(reply.added().strings().count(), 0);
    EXPECT_EQ(reply.added().walls().first(), 2);
    EXPECT_EQ(reply.added().zones().first(), 2);

    const auto later = run(50);
    EXPECT_EQ(later->structure->find_body(BodyId{4})->color, 0x112233);
    EXPECT_LT(length(later->body("stone").position - Vec2{-19, -5}), 1e-9);  // A second of v t + g t^2 / 2.
}

TEST_F(RoomEdits, AnAddedStringIsTiedToABodyWhereThatIsNow) {
    run(50);  // The ball has fallen 5 m.
    add(R"({"bodies": [{"name": "hook", "position": [20, 3], "fixed": true}], "strings": [{"a": "hook", "b": "ball"}]})");

    const auto later = run(50);
    const StringInfo& string = later->structure->strings.at(1);
    EXPECT_EQ(string.a, BodyId{4});
    EXPECT_EQ(string.b, BodyId{3});
    EXPECT_NEAR(string.length, 8, 1e-9);
    EXPECT_NEAR(later->body("ball").position.y, -5, 1e-3);
    EXPECT_EQ(later->bodies.size(), 4);
}

TEST_F(RoomEdits, ARopeIsAddedAndRemovedByItsName) {
    const Structure before = structure();
    const v1::Reply reply = add(R"({"ropes": [{"name": "chain", "a": "peg", "b": "ball", "beads": 3}]})");
    EXPECT_EQ(reply.added().bodies().count(), 3);
    EXPECT_EQ(reply.added().strings().count(), 4);
    EXPECT_EQ(structure().strings.back().b, BodyId{3});

    EXPECT_FALSE(remove("chain.bead2").has_refusal());
    EXPECT_THAT(names_in(structure().strings), ElementsAre("cord", "chain.link1", "chain.link4"));
    EXPECT_FALSE(remove("chain").has_refusal());
    EXPECT_EQ(structure().bodies, before.bodies);
    EXPECT_EQ(structure().strings, before.strings);
    expect_refusal(remove("chain"), v1::Refusal::UNKNOWN_BODY, R"(nothing is named "chain")");
}

TEST_F(RoomEdits, ABadPieceIsRefusedInTheLoadersWordsAndLeavesNoTrace) {
    const auto before = room.snapshot();
    const auto expect_invalid = [this](const std::string& rest, const char* words) {
        expect_refusal(add(R"({"bodies": [{"name": "new", "position": [9, 9]}], )" + rest), v1::Refusal::INVALID,
                       words);
    };
    expect_invalid(R"("strings": [{"a": "new", "b": "bbo"}]})",
                   R"(add: line 1: strings[0].b: no body is named "bbo"; did you mean "bob"?)");
    expect_invalid(R"("strings": [{"a": "new", "b": "floor"}]})", "that is the name of a wall");
    expect_invalid(R"("strings": [{"a": "bob", "b": "bob", "length": 1}]})", "two different bodies");
    expect_invalid(R"("zones": [{"name": "cord", "center": [0, 0], "radius": 1}]})", "already used by a string");
    expect_invalid(R"("zones": [{"center": [0, 0], "radius": -1}]})", "zones[0].radius: must be from");
    expect_invalid(R"("gravity": [0, 0]})", "gravity: belongs to a whole scene");
    expect_invalid(R"("walls": [)", "line 1, column");
    const std::string rope = R"({"a": [0, 0], "b": [90, 0], "beads": 10000})";
    expect_invalid(R"("ropes": [)" + rope + ',' + rope + ',' + rope + "]}", "at most 50000 parts");

    EXPECT_EQ(room.snapshot()->structure, before->structure);
    EXPECT_EQ(add(R"({"bodies": [{"name": "new", "position": [9, 9]}]})").added().bodies().first(), 4);
}

TEST_F(RoomEdits, APieceThatWouldOverfillTheWorldAddsNothing) {
    std::string piece = R"({"bodies": [{"position": [9, 9]}], "zones": [)";
    for (std::size_t i = 0; i < keys::Scene::zones.most(); ++i) piece += R"({"center": [0, 0], "radius": 1},)";
    expect_refusal(add(piece + "]}"), v1::Refusal::INVALID, "at most 1000 zones, and this one has 1");
    EXPECT_EQ(structure().bodies.size(), 3);
}

TEST_F(RoomEdits, RemovesABodyAStringAWallAndAZone) {
    for (const char* name : {"cord", "floor", "goal"}) EXPECT_FALSE(remove(name).has_refusal()) << name;
    EXPECT_FALSE(remove(3).has_refusal());
    expect_refusal(remove(3), v1::Refusal::UNKNOWN_BODY, "no body has the id 3");

    const auto later = run(100);
    EXPECT_THAT(names_in(later->structure->bodies), ElementsAre("peg", "bob"));
    EXPECT_THAT(later->structure->zones, IsEmpty());
    EXPECT_LT(length(later->body("bob").position - Vec2{3, 1 - 20}), 1e-9);  // Free fall, past where the floor was.
}

TEST_F(RoomEdits, TheNamesOfRemovedAndLostPartsAreFreeAgain) {
    remove("bob");
    place("ball", {99, 0}, {1000, 0});
    EXPECT_EQ(room.step(), 1);
    const v1::Reply reply =
        add(R"({"bodies": [{"name": "cord", "position": [0, 0]}, {"name": "ball", "position": [5, 0]}],
                                    "strings": [{"name": "bob", "a": "cord", "b": "ball"}]})");
    EXPECT_EQ(reply.refusal().message(), "");
    EXPECT_EQ(structure().find_body("ball")->id, BodyId{5});
}

TEST_F(RoomEdits, APlacedBodyIsCountedInANewStructure) {
    const auto before = run(10);
    EXPECT_FALSE(place("ball", {-20, 10}, {2, 10}).has_refusal());
    const auto later = run(50);
    EXPECT_GT(later->structure->version, before->structure->version);
    EXPECT_EQ(later->structure->find_body("ball")->placements, 1);
    EXPECT_EQ(later->structure->find_body("bob")->placements, 0);
    EXPECT_LT(length(later->body("ball").position - Vec2{-18, 15}), 1e-9);  // The top of its arc.

    place("ball", {-20, 10});
    EXPECT_EQ(structure().find_body("ball")->placements, 2);
    place("peg", {1, 5});
    EXPECT_EQ(room.snapshot()->body("peg").position, (Vec2{1, 5}));
}

TEST_F(RoomEdits, AStructureStaysAsItWasForThoseWhoHoldIt) {
    std::vector<std::pair<std::shared_ptr<const Structure>, Structure>> held;
    for (std::uint64_t placed = 1; placed <= 12; ++placed) {
        place(placed % 2 == 0 ? "ball" : "bob", {1, 1});
        const std::shared_ptr<const Structure> now = room.snapshot()->structure;
        EXPECT_EQ(now->find_body("ball")->placements, placed / 2);
        EXPECT_EQ(now->find_body("bob")->placements, (placed + 1) / 2);
        if (placed % 5 == 0) held.emplace_back(now, *now);
    }
    for (const auto& [structure, as_it_was] : held) EXPECT_EQ(*structure, as_it_was);
}

TEST_F(RoomEdits, RefusesBadPlacesAndChangesNothing) {
    const auto before = room.snapshot();
    expect_refusal(place("floor", {0, 0}), v1::Refusal::UNKNOWN_BODY, R"(no body is named "floor")");
    expect_refusal(place("ball", {NAN, 0}), v1::Refusal::NOT_FINITE, "finite");
    expect_refusal(place("ball", {101, 0}), v1::Refusal::OVER_LIMIT, "outside the scene's bounds");
    expect_refusal(place("ball", {0, 0}, {1e6, 0}), v1::Refusal::OVER_LIMIT, "the velocity must be at most");
    expect_refusal(place("peg", {0, 0}, {1, 0}), v1::Refusal::FIXED_BODY, "is fixed");
    EXPECT_EQ(room.snapshot()->structure, before->structure);
    EXPECT_EQ(room.snapshot()->bodies, before->bodies);
}

TEST_F(RoomEdits, AResetRepeatsTheFirstRunInANewEpoch) {
    const auto first_run = run(100);
    remove("bob");
    remove("floor");
    add(R"({"bodies": [{"name": "bob", "position": [9, 9]}]})");
    place("ball", {1, 1});
    const auto edited = run(7);

    const v1::Reply reply = reset();
    EXPECT_EQ(reply.epoch(), first_run->epoch + 1);
    EXPECT_EQ(reply.tick(), 0);
    const auto second_run = run(100);
    EXPECT_EQ(second_run->epoch, reply.epoch());
    EXPECT_EQ(second_run->bodies, first_run->bodies);
    EXPECT_GT(second_run->sequence, edited->sequence);
    EXPECT_GT(second_run->structure->version, edited->structure->version);
    Structure expected = *first_run->structure;
    expected.version = second_run->structure->version;
    EXPECT_EQ(*second_run->structure, expected);
    EXPECT_FALSE(remove("cord").has_refusal());
}

TEST_F(RoomEdits, AnIdFromBeforeAResetNeverNamesALaterBody) {
    const std::string piece =
        R"({"bodies": [{"name": "new", "position": [9, 9]}], "strings": [{"a": "new", "b": "bob"}]})";
    const v1::Added stale = add(piece).added();
    reset();
    reset();
    const v1::Added fresh = add(piece).added();
    EXPECT_GT(fresh.bodies().first(), stale.bodies().first());
    EXPECT_GT(fresh.strings().first(), stale.strings().first());
    expect_refusal(remove(stale.bodies().first()), v1::Refusal::UNKNOWN_BODY, "no body has the id 4");
}

TEST_F(RoomEdits, TheStructureCodecFollowsIdsThatComeBack) {
    StructureDecoder decoder;
    Structure sent;
    const auto expect_to_follow = [&] {
        const Structure now = structure();
        for (const std::string& bytes : encode_structure_change(sent, now)) {
            v1::ServerMessage message;
            ASSERT_TRUE(parse(bytes, message));
            decoder.add(message.structure());
        }
        EXPECT_EQ(*decoder.current(), now);
        sent = now;
    };
    expect_to_follow();
    remove("bob");
    add(R"({"bodies": [{"position": [9, 9]}]})");
    expect_to_follow();
    reset();
    expect_to_follow();
    EXPECT_THAT(names_in(decoder.current()->bodies), ElementsAre("peg", "bob", "ball"));
}

}  // namespace
}  // namespace tautline::room
