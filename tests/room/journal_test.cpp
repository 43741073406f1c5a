// What the journal holds of an edit, and what comes of one that cannot be made again.

#include <algorithm>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "server/scene/load.hpp"
#include "tests/room/commands.hpp"

namespace tautline::room {
namespace {

using ::testing::HasSubstr;
using ::testing::Optional;

constexpr const char* shelf_scene = R"({
    "bodies": [{"name": "ball", "position": [0, 0.5], "restitution": 0},
               {"name": "peg", "position": [20, 0], "fixed": true}],
    "walls": [{"a": [-3, 0], "b": [3, 0]}]})";

class Journalled : public testing::Test {
protected:
    /// The changes that the journal has for the command.
    std::string changes_of(const std::string& command) {
        std::ignore = room.take_records();
        EXPECT_EQ(refusal_of(room, command), "");
        return room.take_records().at(0).edit().ShortDebugString();
    }

    /// The room's records so far, and then these at its present tick.
    std::vector<v1::Record> records_and(const std::vector<std::string>& more) {
        room.record_progress();
        std::vector<v1::Record> records = room.take_records();
        for (const std::string& text : more) records.emplace_back(from_text<v1::Record>(text)).set_tick(room.tick());
        return records;
    }

    Room room{scene::load_text(shelf_scene, "test"), {}, {.keeps_records = true}};
};

std::string edit_text(const std::string& changes) { return from_text<v1::Edit>(changes).ShortDebugString(); }

TEST_F(Journalled, AnEditIsStoredByIdWithItsDefaultsFilledIn) {
    EXPECT_EQ(changes_of(R"(add {piece: '{"bodies": [{"name": "new", "position": [0, 4.5]}],'
                                        '"strings": [{"a": "ball", "b": "new"}]}'})"),
              edit_text("changes {body {id: 3 name: 'new' position {y: 4.5} radius: 0.5 mass: 1 restitution: 0.5}}"
                        "changes {string {id: 1 a: 1 b: 3 length: 4}}"));
    EXPECT_EQ(changes_of(R"(set {part {name: "new"} fields: '{"mass": 2}'})"),
              edit_text("changes {body {id: 3 name: 'new' radius: 0.5 mass: 2 restitution: 0.5}}"));
    EXPECT_EQ(changes_of("push {body {name: 'new'} impulse {x: 1}}"),
              edit_text("changes {push {body {id: 3} impulse {x: 1}}}"));
    EXPECT_EQ(changes_of("remove {name: 'new'}"), edit_text("changes {remove_bodies {first: 3 count: 1}}"));
}

TEST_F(Journalled, AChangeThatNoLongerAppliesIsReportedAndTheRestAreMade) {
    for (int tick = 0; tick < 5; ++tick) room.step();
    Room reopened(
        records_and({"edit {changes {push {body {id: 9}}} changes {gravity {y: -1}}}",
                     "edit {changes {grab {person: 1 body: 2}}}", "command {command {remove {name: 'gone'}}}"}),
        {});
    EXPECT_THAT(reopened.take_warning(),
                Optional(HasSubstr("3 stored changes no longer apply, the first at tick 5 (no body has the id 9)")));
    EXPECT_EQ(reopened.world().settings().gravity, (Vec2{0, -1}));
    EXPECT_EQ(reopened.take_warning(), std::nullopt);

    EXPECT_EQ(refusal_of(reopened, "rewind {tick: 5 keep_commands: true}"), "");
    EXPECT_THAT(reopened.take_warning(), Optional(HasSubstr("3 stored changes")));
    EXPECT_EQ(refusal_of(reopened, "rewind {tick: 4}"), "");
    EXPECT_EQ(reopened.take_warning(), std::nullopt);
}

TEST_F(Journalled, ACommandOfFormat1WakesEverythingAsItDidThen) {
    for (int tick = 0; tick < 120; ++tick) room.step();
    ASSERT_TRUE(room.world().at_rest());
    const std::string move_peg = "place {body {name: 'peg'} position {x: 30}}";
    Room reopened(records_and({"command {command {" + move_peg + "}}"}), {});
    EXPECT_EQ(reopened.world().body(BodyId{2}).position, (Vec2{30, 0}));
    EXPECT_FALSE(reopened.world().at_rest());

    for (int tick = 0; tick < 120; ++tick) reopened.step();
    EXPECT_EQ(refusal_of(reopened, move_peg), "");
    EXPECT_TRUE(reopened.world().at_rest());
}

}  // namespace
}  // namespace tautline::room
