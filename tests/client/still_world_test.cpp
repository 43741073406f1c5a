#include <gmock/gmock.h>

#include "tests/client/session_pair.hpp"

namespace tautline::testing {
namespace {

using namespace std::chrono_literals;

/// As a room does: one snapshot says so, and then none comes.
void stop_world(Pair& pair) {
    pair.world_moves = false;
    auto last = std::make_shared<Snapshot>(falling_snapshot(pair.world, pair.tick += 1));
    last->clock_speed = 0;
    pair.feed->publish(last);
}

TEST(StillWorld, ArrivesThoughEveryDatagramIsLostJustThen) {
    for (const SnapshotForm form : {SnapshotForm::exact, SnapshotForm::compact}) {
        Pair pair({.snapshots = form});
        pair.run(1s);
        pair.udp_limit = 0;
        pair.run(800ms);  // Which also fills the throttle's window.
        stop_world(pair);
        pair.run(20ms);
        EXPECT_TRUE(pair.is_current_by(Transport::udp));
    }
}

TEST(StillWorld, KeepsUdpOnABadLinkAndUsesItAgainAfterwards) {
    Pair pair({.transport = Transport::udp,
               .snapshots = SnapshotForm::compact,
               .simulated_link = LinkConditions{.loss = 0.2, .delay = 20ms, .seed = 3}});
    pair.run(3s);
    stop_world(pair);
    pair.run(60s);
    EXPECT_TRUE(pair.is_current_by(Transport::udp));
    EXPECT_FALSE(pair.server->resumed());
    pair.world_moves = true;
    pair.run(1s);
    const std::uint64_t before = pair.client.replica().snapshots_received();
    pair.replies_arrive = false;
    pair.run(1s);
    EXPECT_GT(pair.client.replica().snapshots_received(), before);
}

TEST(StillWorld, DoesNotHideThatUdpHasDied) {
    for (const Duration still_for : {0s, 3s}) {
        Pair pair(Transport::automatic);
        pair.run(1s);
        stop_world(pair);
        pair.run(30s);
        ASSERT_TRUE(pair.is_current_by(Transport::udp));
        pair.udp_limit = 0;
        pair.run(still_for);
        EXPECT_EQ(pair.is_current_by(Transport::tcp), still_for > 0s);
        pair.world_moves = true;
        pair.run(UdpRoute::min_patience + 200ms);
        EXPECT_TRUE(pair.is_current_by(Transport::tcp));
    }
}

}  // namespace
}  // namespace tautline::testing
