#include "client/sdk/src/replica.hpp"
#include "common/codec/compact_codec.hpp"
#include "tests/common/falling_world.hpp"

namespace tautline::testing {
namespace {

/// Two replicas with one cache, beside one that decodes for itself.
class SharedDecoding : public ::testing::Test {
protected:
    void SetUp() override {
        for (Replica* replica : {&leader, &follower, &loner}) {
            for (const std::string& part : encode_structure_change({}, world))
                replica->add(decoded(part).structure(), {});
            feed(*replica, encode_compact(first, nullptr));
        }
    }

    static void feed(Replica& replica, const Messages& parts) {
        for (const std::string& part : parts) replica.add(decoded(part).snapshot(), {});
    }

    [[nodiscard]] RoundedSnapshot at(std::uint64_t tick) const { return round_snapshot(falling_snapshot(world, tick)); }

    static Structure with_a_string(Structure structure) {
        structure.strings = {{.id = StringId{1}, .a = BodyId{1}, .b = BodyId{2}, .length = 9}};
        return structure;
    }

    const Structure world = with_a_string(falling_structure(1000));
    const RoundedSnapshot first = at(0);
    std::shared_ptr<DecodeCache> cache = std::make_shared<DecodeCache>();
    Replica leader{20, SIZE_MAX, cache};
    Replica follower{20, SIZE_MAX, cache};
    Replica loner{20, 0};
};

TEST_F(SharedDecoding, GivesOneSnapshotToAllWhateverTheirBaselinesAndOrder) {
    EXPECT_EQ(follower.latest(), leader.latest());
    feed(leader, encode_compact(at(3), &first));
    Messages backwards = encode_compact(at(3), nullptr);
    std::ranges::reverse(backwards);
    for (Replica* replica : {&follower, &loner}) feed(*replica, backwards);
    EXPECT_EQ(follower.latest(), leader.latest());
    EXPECT_EQ(follower.latest()->bodies, loner.latest()->bodies);
}

TEST_F(SharedDecoding, GivesAClientOnlyThePartsThatItGot) {
    Messages parts = encode_compact(at(3), nullptr);
    feed(leader, parts);
    parts.back() = parts.front();
    for (Replica* replica : {&follower, &loner}) {
        feed(*replica, parts);
        EXPECT_EQ(replica->latest()->tick, 0);
        feed(*replica, {encode_compact(at(6), nullptr).front()});
    }
    EXPECT_EQ(follower.timeline().after(1).value().bodies, loner.timeline().after(1).value().bodies);
}

TEST_F(SharedDecoding, KeepsRoomsApartThatDifferInOneBody) {
    feed(leader, encode_compact(at(3), nullptr));
    RoundedSnapshot other = at(3);
    other.motions.back()[0] += 1000;
    feed(follower, encode_compact(other, nullptr));
    EXPECT_NEAR(follower.latest()->bodies.back().position.x - leader.latest()->bodies.back().position.x,
                1000 * other.step, 1e-9);
}

TEST_F(SharedDecoding, KeepsRoomsApartThatDifferInOneWrap) {
    Snapshot snapshot = falling_snapshot(world, 3);
    snapshot.routes = {{StringId{1}, 9}};
    for (std::uint64_t body = 3; body < 259; ++body) snapshot.routes[0].over.push_back({BodyId{body}});
    for (Replica* replica : {&leader, &follower}) {
        feed(*replica, encode_compact(at(3), nullptr, encode_routes(snapshot, v1::SNAPSHOT_FORMAT_COMPACT)));
        EXPECT_EQ(replica->latest()->routes, snapshot.routes);
        snapshot.routes[0].over.back().turn = Turn::ccw;
    }
}

TEST_F(SharedDecoding, AReplicaWithNoHistoryKeepsJustWhatDrawingNeeds) {
    for (std::uint64_t tick = 1; tick <= 20; ++tick) feed(loner, encode_compact(at(tick), nullptr));
    EXPECT_EQ(loner.timeline().after(0).value().tick, 21 - Timeline::min_snapshots);
}

TEST(Padding, GivesAllPartsButTheLastOneSize) {
    const Messages parts = encode_compact(round_snapshot(falling_snapshot(falling_structure(1000), 7)), nullptr);
    ASSERT_GT(parts.size(), 3);
    for (std::size_t i = 1; i + 1 < parts.size(); ++i) EXPECT_EQ(parts[i].size(), parts[0].size());
    EXPECT_LE(parts.back().size(), parts[0].size());
}

}  // namespace
}  // namespace tautline::testing
