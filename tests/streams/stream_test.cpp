// Compact snapshots from a real room to a replica, over good links and bad.

#include "tests/streams/stream.hpp"

#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

#include "tests/stress/building.hpp"
#include "tests/stress/crowds.hpp"

namespace tautline::testing {
namespace {

constexpr double g = 9.81;

struct Drop {
    double height;
    double restitution;

    /// Of the ball's underside.
    [[nodiscard]] double height_at(double time) const {
        double speed = std::sqrt(2 * g * height);
        time += speed / g;
        for (; time > 2 * speed / g && speed > 1e-4; speed *= restitution) time -= 2 * speed / g;
        return std::max(speed * time - g * time * time / 2, 0.0);
    }
};

std::vector<Drop> drops() {
    std::vector<Drop> all;
    for (int i = 1; i <= 30; ++i) all.push_back({0.1 * i, i % 2 == 0 ? 1 : 0.9});
    return all;
}

physics::World bouncing_balls() {
    physics::World world;
    world.add(physics::Wall{{-1, 0}, {40, 0}});
    double x = 0;
    for (const Drop& drop : drops())
        world.add(
            physics::Body{.position = {x += 1, drop.height + 0.1}, .radius = 0.1, .restitution = drop.restitution});
    return world;
}

double bytes_a_body(const Weather& weather) {
    Stream stream(stress::gas(1024), weather);
    stream.run_for(1);
    stream.bytes_sent = 0;
    stream.run_for(5);
    EXPECT_GT(stream.replica().latest()->time, 5.5);
    return static_cast<double>(stream.bytes_sent) / (5 * 20 * 1024);
}

TEST(Stream, TheGasCostsAtMostFiveBytesABody) {
    const double steady = bytes_a_body({});
    const double bad = bytes_a_body(bad_wifi);
    RecordProperty("steady", std::to_string(steady));
    RecordProperty("bad", std::to_string(bad));
    EXPECT_LE(steady, 5);
    EXPECT_LE(bad, 5);
}

TEST(Stream, ALargeWorldAtRestCostsUnderTwoKilobytesASecond) {
    physics::World world({.gravity = {}});
    for (int i = 0; i < 20'000; ++i) world.add(physics::Body{.position = stress::place_in_grid(i, 200, 2)});
    Stream stream(std::move(world), bad_wifi);
    stream.run_for(1);
    stream.bytes_sent = 0;
    stream.run_for(5);
    RecordProperty("bytes a second", std::to_string(stream.bytes_sent / 5));
    EXPECT_LT(stream.bytes_sent, 5 * 2000U);
    EXPECT_GT(stream.replica().latest()->time, 5.5);
}

TEST(Stream, BouncesAreDrawnWithinACentimetreOnBadWifi) {
    for (std::uint32_t seed = 1; seed <= 10; ++seed) {
        Weather weather = bad_wifi;
        weather.seed = seed;
        Stream stream(bouncing_balls(), weather, seed <= 5 ? 20 : 60);
        stream.run_for(0.5);
        const std::vector<Drop> all = drops();
        std::vector<double> errors;
        double drawn = stream.render_time();
        int frozen = 0;
        stream.run_for(30, [&] {
            const double before = std::exchange(drawn, stream.render_time());
            ASSERT_GE(drawn, before);
            frozen += drawn == before ? 1 : 0;
            const Snapshot frame = stream.replica().timeline().sample(drawn);
            for (std::size_t i = 0; i < all.size(); ++i) {
                const Vec2 truth{static_cast<double>(i + 1), 0.1 + all[i].height_at(drawn)};
                errors.push_back(length(frame.bodies[i].position - truth));
            }
        });
        std::ranges::sort(errors);
        RecordProperty("seed " + std::to_string(seed),
                       std::to_string(errors[errors.size() * 99 / 100]) + " m, " + std::to_string(frozen) + " frozen");
        EXPECT_LT(errors[errors.size() * 99 / 100], 0.01) << "seed " << seed;
        EXPECT_LT(frozen, 0.005 * 30 * 60) << "seed " << seed;
    }
}

TEST(Stream, DrawsABodyThatUndoBringsBackBelowTheOthers) {
    for (const bool by_udp : {false, true}) {
        SCOPED_TRACE(by_udp ? "UDP" : "TCP");
        // Each body has a lane of its own, at y = its id, and as many m/s.
        physics::World world({.gravity = {}});
        for (const double lane : {1, 2, 3})
            world.add(physics::Body{.position = {0, lane}, .velocity = {lane, 0}, .radius = 0.1});
        Stream stream(std::move(world), bad_wifi);
        stream.by_udp = by_udp;
        std::vector<std::size_t> counts;
        const auto check = [&] {
            const Snapshot frame = stream.frame();
            if (counts.empty() || counts.back() != frame.bodies.size()) counts.push_back(frame.bodies.size());
            ASSERT_TRUE(std::ranges::is_sorted(frame.bodies, {}, &BodyState::id));
            for (const BodyState& body : frame.bodies) {
                const auto lane = static_cast<double>(number(body.id));
                const double time_away = lane == 1 && counts.size() > 1 ? 1 : 0;
                ASSERT_LT(length(body.position - Vec2{lane * (frame.time - time_away), lane}), 0.005) << frame.time;
            }
        };
        v1::Command command;
        stream.run_for(1, check);
        command.mutable_remove()->set_body_id(1);
        stream.apply(command);
        stream.run_for(1, check);
        command.mutable_undo();
        stream.apply(command);
        stream.run_for(1, check);
        EXPECT_EQ(counts, (std::vector<std::size_t>{3, 2, 3}));
    }
}

/// s by which what is drawn trails the room, on average over a quarter of a second.
double lag_of(Stream& stream) {
    double sum = 0;
    stream.run_for(0.25, [&] { sum += stream.truth().time - stream.render_time(); });
    return sum / 15;
}

TEST(Stream, DrawsEachTickOfACleanLinkWithin35MillisecondsAndGuessesNothing) {
    Stream stream(bouncing_balls(), {.delay = 0.05}, 60);
    stream.run_for(1.5);
    stream.run_for(5, [&] {
        // A state has been drawn once the frame after it has, which is a sixtieth of a second later at most.
        ASSERT_LE(stream.truth().time - 0.05 - stream.render_time() + 1.0 / 60, 0.035);
        ASSERT_LE(stream.render_time(), stream.replica().latest()->time);
    });
}

TEST(Stream, TheDelayBridgesALostSnapshotWhileTheLinkLosesThem) {
    for (const int rate : {20, 60}) {
        SCOPED_TRACE(rate);
        Stream stream(bouncing_balls(), {.loss = 0.05, .delay = 0.02}, rate);
        stream.run_for(8);
        int guessed = 0;
        stream.run_for(20, [&] { guessed += stream.render_time() > stream.replica().latest()->time + 0.005 ? 1 : 0; });
        EXPECT_LT(guessed, 0.01 * 20 * 60);  // Without the bridge it would be one in twenty.
        stream.weather.loss = 0;
        stream.run_for(15);
        EXPECT_LT(lag_of(stream), 0.02 + 1.0 / rate);
    }
}

TEST(Stream, RunsOnEvenlyThroughChangesOfRateEitherWay) {
    Stream stream(bouncing_balls(), {.delay = 0.02}, 60);
    double drawn = 0;
    stream.run_for(2, [&] { drawn = stream.frame().time; });
    const auto check_pace = [&] {
        const double before = std::exchange(drawn, stream.frame().time);
        ASSERT_NEAR((drawn - before) * 60, 1, 0.26);
    };
    for (const int ticks : {3, 1, 3, 1}) {
        SCOPED_TRACE(ticks);
        stream.ticks_per_snapshot = ticks;
        stream.run_for(0.5, check_pace);
        stream.run_for(2, [&] {
            check_pace();
            ASSERT_LT(drawn, stream.replica().latest()->time + 0.007);
        });
        EXPECT_LT(stream.truth().time - stream.frame().time, 0.025 + ticks / 60.0);
    }
}

TEST(Stream, TheDelayGrowsWithJitter) {
    Stream steady(bouncing_balls(), {.delay = 0.1});
    Stream jittery(bouncing_balls(), {.delay = 0.1, .jitter = 0.09});
    steady.run_for(10);
    jittery.run_for(10);
    EXPECT_GT(lag_of(jittery), lag_of(steady) + 0.04);
}

TEST(Stream, TheDelayIsBackWithinTwoSecondsOfAStallAtEitherEnd) {
    for (const auto stalled : {&Stream::server_stalled, &Stream::client_stalled}) {
        Stream stream(bouncing_balls(), {.delay = 0.05});
        stream.run_for(3);
        const double usual = lag_of(stream);
        double drawn = stream.render_time();
        const auto check_order = [&] { ASSERT_LE(std::exchange(drawn, stream.render_time()), stream.render_time()); };
        stream.*stalled = true;
        stream.run_for(3, check_order);
        stream.*stalled = false;
        stream.run_for(1.75, check_order);
        EXPECT_NEAR(lag_of(stream), usual, 1.0 / 60);
    }
}

TEST(Stream, ANarrowLinkGetsFewerSnapshotsThatAreCurrentAndThenAllAgain) {
    Stream stream(stress::gas(1024), {.delay = 0.02, .bytes_per_second = 15'000});  // About a fifth of what it needs.
    stream.run_for(10);
    double oldest = 0;
    stream.run_for(30, [&] { oldest = std::max(oldest, stream.truth().time - stream.replica().latest()->time); });
    RecordProperty("oldest", std::to_string(oldest));
    EXPECT_LT(oldest, 1.5);

    stream.weather.bytes_per_second = 1e6;
    stream.run_for(10);
    const std::uint64_t before = stream.replica().snapshots_received();
    stream.run_for(2);
    EXPECT_EQ(stream.replica().snapshots_received() - before, 40U);
}

TEST(Stream, GoesOnThroughChangesOfRouteAndALongOutage) {
    Stream stream(stress::gas(400), bad_wifi);
    const auto expect_current = [&] {
        stream.run_for(2);
        EXPECT_LT(stream.truth().time - stream.replica().latest()->time, 0.4);
    };
    for (int change = 0; change < 6; ++change) {
        expect_current();
        stream.by_udp = !stream.by_udp;
    }
    stream.weather.loss = 1;
    stream.run_for(60);
    stream.weather.loss = 0.05;
    expect_current();
}

}  // namespace
}  // namespace tautline::testing
