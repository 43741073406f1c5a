#include "server/room/copies/copy_sets.hpp"

#include <atomic>
#include <chrono>

#include <gmock/gmock.h>

#include "common/protocol/rows.hpp"
#include "server/physics/workers.hpp"
#include "tests/room/commands.hpp"

namespace tautline::room {
namespace {

using namespace std::chrono_literals;
using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// Each look at the clock takes a millisecond.
class Sets : public Classroom {
protected:
    static constexpr SessionId first_bot{1};
    static constexpr SessionId second_bot{2};

    void send(const std::string& command, SessionId bot = first_bot) {
        sets_.take({bot, teacher, from_text(command)}, room, answers);
    }

    void take_turn(physics::Workers* workers = nullptr) {
        sets_.step({workers, now() + 2ms}, answers);
        sets_.show(room, 1h, true, answers);
    }

    /// The outputs of the last step that was sent.
    std::vector<double> finish(physics::Workers* workers = nullptr) {
        while (sets_.next_turn() <= now()) take_turn(workers);
        std::vector<double> rows;
        unpack_rows(*answers.back().outcome.attachment, rows);
        return rows;
    }

    Time now() { return Time() + 1ms * ++looks; }
    [[nodiscard]] CopySets& copy_sets() { return sets_; }

    std::atomic<int> looks = 0;
    std::vector<Answer> answers;

private:
    CopySets sets_{nullptr, [this] { return now(); }};
};

TEST_F(Sets, ALongStepIsMadeInSlicesAndHoldsUpNoOtherSet) {
    for (const SessionId bot : {first_bot, second_bot}) send("make_copies {id: 1 count: 3 outputs: 'time'}", bot);
    answers.clear();
    send("step_copies {id: 1 ticks: 600}", first_bot);
    send("step_copies {id: 1 ticks: 1}", second_bot);
    take_turn();
    EXPECT_THAT(answers, IsEmpty());
    take_turn();
    ASSERT_EQ(answers.size(), 1);
    EXPECT_EQ(answers[0].player, second_bot);
    EXPECT_THAT(finish(), Each(DoubleNear(10, 1e-12)));
}

TEST_F(Sets, HaveTheSameBitsOnAnyThreads) {
    does(teacher, "push {body {name: 'bob'} impulse {x: 9}}");
    physics::Workers crew;
    crew.set_count(3);
    send("make_copies {id: 1 count: 40 outputs: 'bob.position.x'}");
    send("step_copies {id: 1 ticks: 100}");
    const std::vector<double> rows = finish(&crew);
    run(100);
    EXPECT_THAT(rows, ::testing::AllOf(::testing::SizeIs(40), Each(body_of(room, "bob").position.x)));
}

TEST_F(Sets, BelongToTheirMakerAndEndWithItsPlace) {
    send("make_copies {id: 1 count: 1}");
    EXPECT_THROW(send("step_copies {id: 1}", second_bot), Refusal);
    send("drop_copies {}", second_bot);
    send("step_copies {id: 1 ticks: 100000}");
    take_turn();
    answers.clear();
    send("drop_copies {}");
    EXPECT_THAT(answers.front().outcome.reply.refusal().message(), HasSubstr("dropped"));
    EXPECT_EQ(copy_sets().next_turn(), Time::max());
    EXPECT_THROW(send("step_copies {id: 1}"), Refusal);
}

TEST_F(Sets, AFollowedCopyIsShownOnceInAnIntervalAndItsLastStepAlways) {
    send("make_copies {id: 1 count: 2}");
    send("show_copy {id: 1 copy: 1 follow: true}");
    for (int i = 0; i < 5; ++i) send("step_copies {id: 1 ticks: 1}");
    finish();
    EXPECT_EQ(room.tick(), 1);
    looks += 3'600'000;
    finish();
    EXPECT_EQ(room.tick(), 5);
    EXPECT_EQ(copy_sets().next_turn(), Time::max());
    EXPECT_EQ(bits_of(Room(room.take_records(), {})), bits_of(room));
}

TEST_F(Sets, AHostWhoTakesTheRoomBackEndsTheFollowing) {
    send("make_copies {id: 1 count: 1}");
    for (const char* command : {"undo {}", "reset {}", "load {built_in: 'cradle'}", "set_clock {paused: false}"}) {
        send("show_copy {id: 1 copy: 0 follow: true}");
        take_turn();
        EXPECT_EQ(answers.back().outcome.state->epoch, room.epoch());
        does(teacher, command);
        const std::uint64_t epoch = room.epoch();
        send("step_copies {id: 1 ticks: 1}");
        finish();
        EXPECT_EQ(room.epoch(), epoch) << command;
    }
}

TEST_F(Sets, ACopyCanBeShownAfterAnotherSceneWasLoaded) {
    const std::string lab = scene_of(room);
    send("make_copies {id: 1 count: 1}");
    does(teacher, "load {built_in: 'cradle'}");
    const std::string cradle = scene_of(room);
    send("show_copy {id: 1 copy: 0}");
    take_turn();
    EXPECT_EQ(scene_of(room), lab);
    does(teacher, "undo {}");
    EXPECT_EQ(scene_of(room), cradle);
}

}  // namespace
}  // namespace tautline::room
