// Memory runs out at each allocation of a room's turns in turn.

#include <cstdlib>
#include <new>

#include <gmock/gmock.h>

#include "tests/hosting/fake_room.hpp"

namespace {

/// The allocation that makes this 0 fails.
std::int64_t allocations_left = 0;

}  // namespace

void* operator new(std::size_t size) {
    void* memory = --allocations_left == 0 ? nullptr : std::malloc(size);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}

[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

namespace tautline::app {
namespace {

using namespace std::chrono_literals;

constexpr Sender host{1, v1::ROLE_HOST, "Teacher"};

Output turn_of(Runner& runner) try { return runner.take_turn(); } catch (const std::bad_alloc&) {
    return {};
}

class OutOfMemory : public testing::TestWithParam<const char*> {};

TEST_P(OutOfMemory, EndsTheCommandOrPausesTheRoomAndTheJournalStillMatches) {
#if GOOGLE_PROTOBUF_VERSION >= 4022000
    GTEST_SKIP() << "this protobuf cannot destroy a message whose field it failed to allocate; see docs/hosting.md";
#endif
    bool has_failed = true;
    for (std::int64_t allocation = 1; has_failed; ++allocation) {
        SCOPED_TRACE(allocation);
        FakeRoom room;
        room.runner.inbox().attend({.clients = 1});
        ASSERT_EQ(room.ask(host, R"(add {piece: '{"bodies": [{"name": "more", "position": [3, 0]}]}'})"), "");
        room.run_for(101ms);
        room.send(host, GetParam());

        std::int64_t left = allocation;
        for (int turn = 0; turn < 3; ++turn) {
            room.now += 50ms;
            allocations_left = left;
            Output output = turn_of(room.runner);
            left = std::exchange(allocations_left, 0);
            room.keep(std::move(output));
        }
        has_failed = left <= 0;
        room.run_for({});
        ASSERT_THAT(room.answered(), testing::ElementsAre(1, 2));

        ASSERT_EQ(room.ask(host, "set_clock {paused: true}"), "");
        ASSERT_EQ(room.ask(host, "get_state {}"), "");
        const Snapshot& shown = *room.answers.back().outcome.state;
        room::Room stored(room.records, {});
        if (room.answers[1].outcome.reply.has_refusal()) {
            ASSERT_EQ(shown.epoch, 1);
            ASSERT_EQ(shown.bodies.size(), 2);
        }
        ASSERT_EQ(stored.tick(), shown.tick);
        ASSERT_EQ(stored.snapshot()->bodies, shown.bodies);
    }
}

INSTANTIATE_TEST_SUITE_P(Commands, OutOfMemory,
                         testing::Values(R"(add {piece: '{"ropes": [{"a": "ball", "b": [0, 5], "beads": 3}]}'})",
                                         "remove {name: 'ball'}", "step {ticks: 2}", "reset {}", "rewind {tick: 2}",
                                         R"(load {text: '{"bodies": [{"position": [1, 1]}]}'})", "save {name: 'a'}"));

}  // namespace
}  // namespace tautline::app
