// What is drawn after a link, or the viewer itself, has stalled.

#include <algorithm>
#include <string>
#include <utility>

#include <gtest/gtest.h>

#include "tests/streams/stream.hpp"

namespace tautline::testing {
namespace {

constexpr double drift = 6;  // m/s

physics::World drifting_ball() {
    physics::World world({.gravity = {}});
    world.add(physics::Body{.velocity = {drift, 0}});
    return world;
}

v1::Command set_clock(bool paused, double speed = 1) {
    v1::Command command;
    command.mutable_set_clock()->set_paused(paused);
    command.mutable_set_clock()->set_speed(speed);
    return command;
}

/// The command is given as a stall of that many seconds begins.
void stall_around(Stream& stream, const v1::Command& command, double seconds) {
    stream.run_for(1.0 / 60);  // For the snapshot that is on its way.
    stream.client_stalled = true;
    stream.apply(command);
    stream.run_for(seconds);
    stream.client_stalled = false;
}

void expect_the_truth(const Stream& stream) {
    const Snapshot frame = stream.frame();
    EXPECT_EQ(frame.tick, stream.truth().tick);
    EXPECT_EQ(frame.bodies, stream.replica().latest()->bodies);
    EXPECT_NEAR(frame.bodies[0].position.x, drift * stream.truth().time, 1e-3);
}

/// The longest time (s) for which the picture stands still.
double longest_freeze(Stream& stream, double seconds) {
    double drawn = stream.frame().time;
    int frozen = 0;
    int longest = 0;
    stream.run_for(seconds, [&] {
        const double before = std::exchange(drawn, stream.frame().time);
        frozen = drawn == before ? frozen + 1 : 0;
        longest = std::max(longest, frozen);
    });
    return longest / 60.0;
}

TEST(Stall, AroundAPauseEndsOnThePausedStateAndThenOnEachStep) {
    for (const double seconds : {0.1, 0.4, 3.0}) {
        for (const bool by_udp : {false, true}) {
            SCOPED_TRACE(::testing::Message() << seconds << " s, by " << (by_udp ? "UDP" : "TCP"));
            Stream stream(drifting_ball(), {.delay = 0.01});
            stream.by_udp = by_udp;
            stream.run_for(2);
            stall_around(stream, set_clock(true), seconds);
            double promised = stream.render_time();
            const auto check_order = [&] {
                const double before = std::exchange(promised, stream.render_time());
                ASSERT_GE(promised, before);
            };
            stream.run_for(0.5, check_order);
            expect_the_truth(stream);
            EXPECT_EQ(stream.replica().timeline().sample(promised).bodies, stream.frame().bodies);

            const std::uint64_t paused_at = stream.truth().tick;
            stream.step();
            stream.run_for(0.5, check_order);
            EXPECT_EQ(stream.truth().tick, paused_at + 1);
            expect_the_truth(stream);

            stream.apply(set_clock(false));
            stream.run_for(1, check_order);
            EXPECT_EQ(stream.frame().time, stream.render_time());
        }
    }
}

TEST(Stall, AroundAPauseLeavesTheWorldToGoOnFromThePausedState) {
    for (const double speed : {1.0, 0.1}) {
        SCOPED_TRACE(speed);
        Stream stream(drifting_ball(), {.delay = 0.01});
        stream.run_for(2);
        stall_around(stream, set_clock(true), 0.4);
        stream.run_for(0.5);
        double drawn = stream.truth().time;
        stream.apply(set_clock(false, speed));
        stream.run_for(3, [&] {
            const double before = std::exchange(drawn, stream.frame().time);
            ASSERT_GE(drawn, before);
            ASSERT_LE(drawn - before, 1.26 * speed / 60);  // The clock runs at most a quarter fast.
        });
        EXPECT_LT(drawn, stream.truth().time);
    }
}

TEST(Stall, InSlowMotionIsMadeUpAsSoonAsAtFullSpeed) {
    Stream stream(drifting_ball(), {.delay = 0.01});
    stream.apply(set_clock(false, 0.1));
    stream.run_for(20);
    const double usual = stream.truth().time - stream.frame().time;
    stall_around(stream, set_clock(false, 0.1), 4);
    stream.run_for(1);
    EXPECT_NEAR(stream.truth().time - stream.frame().time, usual, 1.5 / 60);
}

TEST(Stall, NoneShowsAroundAPauseOrSlowMotionOnACleanLink) {
    for (const int rate : {20, 60}) {
        Stream stream(drifting_ball(), {.delay = 0.01}, rate);
        stream.run_for(3);
        double drawn = stream.frame().time;
        const auto check_pace = [&] {
            const double before = std::exchange(drawn, stream.frame().time);
            ASSERT_GE(drawn, before) << rate;
            ASSERT_LE(drawn - before, 1.26 / 60) << rate;
        };
        for (const double speed : {1.0, 0.25, 1.0, 0.5}) {
            stream.apply(set_clock(true));
            stream.run_for(0.31, check_pace);
            stream.apply(set_clock(false, speed));
            stream.run_for(2, check_pace);
            stream.apply(set_clock(false));
            stream.run_for(2, check_pace);
        }
    }
}

TEST(Stall, IsNotFollowedByAnotherFreeze) {
    for (const double delay : {0.01, 0.2}) {
        double longest = 0;
        // The lengths differ in how many snapshots are waiting when it ends.
        for (int tenths = 3; tenths <= 45; ++tenths) {
            for (const bool by_udp : {false, true}) {
                Stream stream(drifting_ball(), {.delay = delay}, tenths % 2 == 0 ? 20 : 60);
                stream.by_udp = by_udp;
                stream.run_for(3);
                stall_around(stream, set_clock(false), tenths / 10.0);
                longest = std::max(longest, longest_freeze(stream, 5));
            }
        }
        RecordProperty("freeze at a delay of " + std::to_string(delay), std::to_string(longest));
        EXPECT_LE(longest, 2 * delay + 1.0 / 60);  // The server needs a round trip to learn that the stall is over.
    }
}

}  // namespace
}  // namespace tautline::testing
