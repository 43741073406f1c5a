#include "client/sdk/src/replica.hpp"
#include "server/net/rooms/every_tick.hpp"
#include "tests/net/crowd_fixture.hpp"

namespace tautline::testing {
namespace {

class EveryTick : public CrowdTest {
protected:
    Guest& join_viewer(v1::SnapshotFormat format = v1::SNAPSHOT_FORMAT_COMPACT) {
        Guest& guest = join([format](v1::Hello& hello) { hello.set_snapshot_format(format); });
        ask(guest, true);
        return guest;
    }

    void ask(Guest& guest, bool every_tick) const {
        v1::ClientMessage message;
        message.mutable_ping();
        message.set_every_tick(every_tick);
        send(guest, message);
    }

    /// How many of the next 60 ticks, with a beat at every third, each of those gets.
    std::vector<std::size_t> snapshots_in_a_second(const std::vector<const Guest*>& whose, std::size_t bodies = 3) {
        const Structure structure = falling_structure(bodies, bodies);
        for (int i = -2; i <= 60; ++i) {
            auto snapshot = std::make_shared<Snapshot>(falling_snapshot(structure, ++tick));
            snapshot->sequence = ++sequence;
            room().publish({.snapshot = snapshot, .on_beat = i % 3 == 0, .every_tick_rate = 60, .on_tick = true});
            read_all();
            for (Guest& guest : guests) guest.heard.resize(i == 0 ? 0 : guest.heard.size());
        }
        std::vector<std::size_t> counts;
        counts.reserve(whose.size());
        for (const Guest* guest : whose) {
            counts.push_back(std::ranges::count_if(guest->heard, [](const Message& message) {
                return message.has_snapshot() && message.snapshot().first() == 0;
            }));
        }
        return counts;
    }

    std::uint64_t tick = 0;
};

TEST_F(EveryTick, IsForThoseWhoAskWhileTheyDo) {
    Guest& other = join();
    EXPECT_FALSE(attendance.wants_every_tick);
    Guest& viewer = join_viewer();
    EXPECT_TRUE(attendance.wants_every_tick);
    EXPECT_THAT(snapshots_in_a_second({&viewer, &other}), ::testing::ElementsAre(60, 20));
    ask(viewer, false);
    EXPECT_FALSE(attendance.wants_every_tick);
    EXPECT_THAT(snapshots_in_a_second({&viewer}), ::testing::ElementsAre(20));
}

TEST_F(EveryTick, TellsOfAPauseWithoutWaitingForTheBeat) {
    const Guest& viewer = join_viewer();
    snapshots_in_a_second({&viewer});
    auto paused = std::make_shared<Snapshot>(falling_snapshot(falling_structure(3, 3), tick));
    paused->sequence = ++sequence;
    paused->clock_speed = 0;
    room().publish({.snapshot = paused, .on_beat = false});
    read_all();
    EXPECT_EQ(viewer.heard.back().snapshot().sequence(), sequence);
}

TEST_F(EveryTick, KeepsWithinABudgetOfBytes) {
    const std::vector<const Guest*> both{&join_viewer(), &join_viewer(v1::SNAPSHOT_FORMAT_EXACT)};
    EXPECT_THAT(snapshots_in_a_second(both, 100), ::testing::ElementsAre(60, 60));
    EXPECT_THAT(snapshots_in_a_second(both, 200), ::testing::ElementsAre(60, 20));
    EXPECT_THAT(snapshots_in_a_second(both, 600), ::testing::ElementsAre(20, 20));
}

TEST_F(EveryTick, StopsWhileTheServerIsCrowded) {
    const Guest& viewer = join_viewer();
    while (guests.size() <= net::every_tick::most_clients) join();
    EXPECT_FALSE(attendance.wants_every_tick);
    EXPECT_THAT(snapshots_in_a_second({&viewer}), ::testing::ElementsAre(20));
    for (std::size_t i = net::every_tick::clients_after_crowd; i < guests.size(); ++i) guests[i].session.leave(now);
    EXPECT_TRUE(attendance.wants_every_tick);
    EXPECT_THAT(snapshots_in_a_second({&viewer}), ::testing::ElementsAre(60));
}

/// Compact snapshots by UDP from a crowded server, on a link with no delay.
class Chain : public ::testing::Test {
protected:
    Chain() {
        feed.is_crowded = true;
        outflow.choose_format(v1::SNAPSHOT_FORMAT_COMPACT);
        outflow.allow_chain();
    }

    struct Tally {
        int chained = 0;
        int acks = 0;
        int whole = 0;
    };

    Tally run(int beats, bool is_lost = false) {
        Tally tally;
        const std::uint64_t before = replica.snapshots_received();
        for (int i = 0; i < beats; ++i) {
            now += std::chrono::milliseconds(50);
            auto snapshot = std::make_shared<Snapshot>(falling_snapshot(structure, 3 * ++sequence));
            snapshot->sequence = sequence;
            feed.publish(snapshot);
            outflow.queue_latest(true);
            while (!outflow.idle()) replica.add(decoded(outflow.take_message()).structure(), now);
            const v1::SnapshotPart part = decoded(*outflow.take_datagram()).snapshot();
            if (part.compact().baseline_age() == 1) ++tally.chained;
            if (!is_lost) replica.add(part, now, true);
            v1::ClientMessage message;
            if (const auto ack = replica.take_ack(); ack && parse(*ack, message)) {
                outflow.acknowledge(message.ack());
                ++tally.acks;
            }
        }
        tally.whole = static_cast<int>(replica.snapshots_received() - before);
        return tally;
    }

    Time now{std::chrono::hours(1)};
    std::uint64_t sequence = 1;
    Structure structure = falling_structure(3);
    net::Feed feed{std::make_shared<const Snapshot>(falling_snapshot(structure, 0)), 20};
    net::Outflow outflow{feed};
    Replica replica{20};
};

TEST_F(Chain, NeedsOneAcknowledgementInEight) {
    run(20);
    const Tally tally = run(80);
    EXPECT_EQ(tally.chained, 80);
    EXPECT_EQ(tally.whole, 80);
    EXPECT_EQ(tally.acks, 10);
}

TEST_F(Chain, ALossCostsOneMoreSnapshotAndEndsItForAWhile) {
    run(20);
    run(1, true);
    EXPECT_EQ(run(1).whole, 0);
    EXPECT_EQ(run(20).whole, 20);
    run(1, true);
    EXPECT_EQ(run(20).whole, 20);
    run(30 * 20);
    EXPECT_EQ(run(20).chained, 20);
}

TEST_F(Chain, EndsWithTheCrowdAndLosesNothing) {
    for (int beats = 20; beats < 28; ++beats) {
        feed.is_crowded = true;
        run(beats);
        feed.is_crowded = false;
        const Tally tally = run(20);
        EXPECT_EQ(tally.whole, 20);
        EXPECT_GE(tally.acks, 10);
    }
}

}  // namespace
}  // namespace tautline::testing
