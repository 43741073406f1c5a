// A batch is its edits one after another, or nothing. What it did is all that the journal and the clients need.

#include <algorithm>
#include <array>
#include <random>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "server/room/journal/saved_world.hpp"
#include "server/room/round.hpp"
#include "server/scene/load.hpp"
#include "tests/room/commands.hpp"

namespace tautline::room {
namespace {

constexpr const char* pit_scene = R"({
    "bounds": {"min": [-8, -2], "max": [8, 9]},
    "bodies": [{"name": "a", "position": [0, 4], "fixed": true}, {"name": "b", "position": [2, 1]}],
    "strings": [{"name": "c", "a": "a", "b": "b", "length": 9}],
    "walls": [{"a": [-3, 0], "b": [3, 0]}]})";

/// Few names, so that edits meet each other's parts. Bodies beside the floor fall out of the bounds.
v1::Command random_edit(std::mt19937& random) {
    const auto name = [&] {
        constexpr std::array names{"a", "b", "c", "d", "e", "d.bead1", "d.bead2"};
        return names[random() % names.size()];
    };
    const std::string one = name();
    const std::string two = name();
    const std::string three = name();
    const int x = static_cast<int>(random() % 11) - 5;
    const auto add = [](const std::string& piece) { return "add {piece: '{" + piece + "}'}"; };
    const auto set = [&](const std::string& fields) {
        return "set {part {name: '" + one + "'} fields: '{" + fields + "}'}";
    };
    const std::array edits{
        add(fmt::format(R"("bodies": [{{"name": "{}", "position": [{}, 2], "velocity": [1, 0]}}])", one, x)),
        add(fmt::format(R"("bodies": [{{"name": "{}", "position": [{}, 3], "fixed": true}}])", one, x)),
        add(fmt::format(R"("strings": [{{"name": "{}", "a": "{}", "b": "{}", "length": 7}}])", one, two, three)),
        add(fmt::format(R"("ropes": [{{"name": "d", "a": "{}", "b": [{}, 6], "beads": 2}}])", one, x)),
        add(fmt::format(R"("walls": [{{"name": "{}", "a": [{}, 1], "b": [0, 0]}}])", one, x)),
        add(fmt::format(R"("zones": [{{"name": "{}", "center": [{}, 1], "radius": 1}}])", one, x)),
        set(fmt::format(R"("name": "{}", "color": "#123")", two)),
        set(fmt::format(R"("fixed": {}, "mass": 3)", x > 0)),
        set(fmt::format(R"("a": "{}")", two)),
        set(R"("radius": 0.25)"),
        add(fmt::format(R"("rods": [{{"name": "{}", "a": "{}", "b": "{}"}}])", one, two, three)),
        add(fmt::format(R"("springs": [{{"name": "{}", "a": "{}", "b": "{}", "stiffness": 9}}])", one, two, three)),
        add(fmt::format(R"("strings": [{{"a": "{}", "b": "{}", "over": [{{"body": "{}"}}]}}])", one, two, three)),
        set(fmt::format(R"("over": [{{"body": "{}"}}, {{"body": "{}"}}])", two, three)),
        set(x > 0 ? R"("reel": {"to": 6, "speed": 1})" : R"("reel": null)"),
        set(x > 0 ? R"("drive": {"frequency": 1, "sine": [0.1, 0]})" : R"("drive": null)"),
        set(R"("through": [0, -1])"),
        fmt::format("remove {{name: '{}'}}", one),
        fmt::format("remove {{name: '{}'}}", two),
        fmt::format("cut {{name: '{}'}}", one),
        fmt::format("push {{body {{name: '{}'}} impulse {{x: {}}}}}", one, x),
        fmt::format("place {{body {{name: '{}'}} position {{x: {} y: 2}}}}", one, x),
        fmt::format("set_force {{body {{name: '{}'}} force {{y: {}}}}}", one, x),
    };
    return from_text(edits[random() % edits.size()]);
}

/// Apart from what counts from the start of an epoch, and what depends on when a part was described.
Structure structure_of(Room& room) {
    Structure structure = *room.snapshot()->structure;
    structure.version = 0;
    for (BodyInfo& body : structure.bodies) {
        body.placements = 0;
        if (body.drive) body.drive->origin = {};
    }
    for (StringInfo& string : structure.strings) string.length = string.reel ? 0 : string.length;
    return structure;
}

class RandomBatches : public testing::TestWithParam<unsigned> {
protected:
    /// Finds edits that apply one at a time to a copy of the room, and checks that a batch of them does the same.
    void apply_a_batch() {
        Room copy(restore_scene(room.sandbox().save()));
        v1::Command batch;
        for (int attempt = 0; attempt < 20; ++attempt) {
            v1::Command longer = batch;
            const v1::Command& edit = *longer.mutable_batch()->add_edits() = random_edit(random);
            const v1::Reply alone = copy.apply(edit).reply;
            if (!alone.has_refusal()) {
                batch = longer;
                continue;
            }
            const std::string before = bits_of(room);
            ASSERT_EQ(room.apply(longer).reply.refusal().message(),
                      fmt::format("edit {} of the batch: {}", longer.batch().edits_size(), alone.refusal().message()));
            ASSERT_TRUE(bits_of(room) == before);
        }
        if (!batch.has_batch()) return;
        applied += batch.batch().edits_size();
        ASSERT_EQ(room.apply(batch).reply.refusal().message(), "");
        ASSERT_TRUE(bits_of(room) == bits_of(copy)) << batch.DebugString();
        ASSERT_EQ(structure_of(room), structure_of(copy));  // The copy's is made afresh, and the room's is patched.
    }

    void expect_the_journal_to_replay() {
        room.record_progress();
        std::vector<v1::Record> records = room.take_records();
        std::erase_if(records, [](const v1::Record& record) {
            return record.has_checkpoint() && record.checkpoint().cause() == v1::Checkpoint::ROUTINE;
        });
        Room reopened(records, {});
        EXPECT_EQ(reopened.take_warning(), std::nullopt);
        EXPECT_TRUE(bits_of(reopened) == bits_of(room));
    }

    std::mt19937 random{GetParam()};
    Room room{scene::load_text(pit_scene, "test"), {}, {.keeps_records = true}};
    int applied = 0;
};

TEST_P(RandomBatches, DoWhatTheirEditsDoAloneAndReplayFromTheJournal) {
    for (int round = 0; round < 25; ++round) {
        ASSERT_NO_FATAL_FAILURE(apply_a_batch()) << "round " << round;
        for (unsigned ticks = random() % 40; ticks > 0; --ticks) room.step();
    }
    EXPECT_GT(applied, 50);
    expect_the_journal_to_replay();
}

TEST_P(RandomBatches, AreUndoneAndRedoneExactly) {
    std::vector<std::pair<std::string, Structure>> states{{scene_of(room), structure_of(room)}};
    for (std::uint64_t gesture = 1; gesture <= 60; ++gesture) {
        bool has_built = false;
        for (int attempt = 0; attempt < 8; ++attempt) {
            v1::Command edit = random_edit(random);
            edit.set_gesture(gesture);
            const std::string before = scene_of(room);
            if (!edit.has_push()) std::ignore = room.apply(edit);
            has_built = has_built || scene_of(room) != before;
        }
        if (has_built) states.emplace_back(scene_of(room), structure_of(room));
    }
    ASSERT_GT(states.size(), 20);
    const auto go = [&](const char* command, std::size_t state) {
        ASSERT_EQ(refusal_of(room, command), "");
        ASSERT_EQ(scene_of(room), states[state].first);
        ASSERT_EQ(structure_of(room), states[state].second);
    };
    for (std::size_t state = states.size() - 1; state-- > 0;) ASSERT_NO_FATAL_FAILURE(go("undo {}", state));
    EXPECT_EQ(refusal_of(room, "undo {}"), "you have nothing to undo");
    for (std::size_t state = 1; state < states.size(); ++state) ASSERT_NO_FATAL_FAILURE(go("redo {}", state));
    expect_the_journal_to_replay();
}

TEST_P(RandomBatches, AndUndosOfSeveralPeopleInARunningWorldReplayFromTheJournal) {
    for (int round = 0; round < 600; ++round) {
        constexpr std::array reversals{"undo {}", "undo {}", "undo {}", "redo {}"};
        const Actor& actor = random() % 2 == 0 ? ada : ben;
        const bool reverses = random() % 3 == 0;
        const v1::Reply reply =
            room.apply(reverses ? from_text(reversals[random() % reversals.size()]) : random_edit(random), actor).reply;
        applied += reverses && !reply.has_refusal() ? 1 : 0;
        if (random() % 4 != 0) continue;
        Room copy(restore_scene(room.sandbox().save()));
        ASSERT_EQ(structure_of(room), structure_of(copy));
        for (unsigned ticks = random() % 10; ticks > 0; --ticks) {
            room.step();
            copy.step();
        }
        ASSERT_EQ(scene_of(room), scene_of(copy));
    }
    EXPECT_GT(applied, 40);
    expect_the_journal_to_replay();
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomBatches, testing::Range(1U, 7U));

TEST(Transactions, OneBadEditAtABarrierUndoesEveryMembers) {
    Room room(scene::load_text(pit_scene, "test"));
    const auto step = [](const char* who, const std::string& edit) {
        return Request{.actor = {.name = who}, .command = from_text("step {ticks: 1 edits {edits {" + edit + "}}}")};
    };
    const std::string before = bits_of(room);
    Round round({step("Ada", "remove {name: 'b'}"), step("Bo", "cut {name: 'c'}")});
    for (const Answer& answer : round.finish(room)) {
        EXPECT_EQ(answer.outcome.reply.refusal().message(), R"(from "Bo": edit 1 of the batch: nothing is named "c")");
    }
    EXPECT_TRUE(bits_of(room) == before);
}

}  // namespace
}  // namespace tautline::room
