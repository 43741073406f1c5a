#include "client/sdk/src/replica.hpp"

#include "common/protocol/protocol_error.hpp"
#include "tests/common/falling_world.hpp"

namespace tautline::testing {
namespace {

class ReplicaTest : public ::testing::Test {
protected:
    void SetUp() override {
        change({}, world);
        feed(parts(world, 0));
    }

    void change(const Structure& from, const Structure& to) {
        for (const std::string& part : encode_structure_change(from, to)) replica.add(decoded(part).structure(), {});
    }

    static Messages parts(const Structure& structure, std::uint64_t tick) {
        return encode_snapshot(falling_snapshot(structure, tick), SnapshotUse::stream);
    }

    void feed(const Messages& messages) {
        for (const std::string& part : messages) replica.add(decoded(part).snapshot(), {});
    }

    const Structure world = falling_structure(100);
    const Structure smaller = falling_structure(99, 2);
    Replica replica{20};
};

TEST_F(ReplicaTest, IgnoresSnapshotsThatAreLateOrDoubled) {
    feed(parts(world, 6));
    feed(parts(world, 3));
    feed(parts(world, 6));
    EXPECT_EQ(replica.latest()->tick, 6);
    EXPECT_EQ(replica.timeline().after(1)->tick, 6);
}

TEST_F(ReplicaTest, APartWithNoBodiesHasThoseOfTheSnapshotBefore) {
    feed(encode_unmoved(falling_snapshot(world, 6)));
    EXPECT_EQ(replica.latest()->tick, 6);
    EXPECT_TRUE(replica.latest()->exact);
    EXPECT_EQ(replica.latest()->bodies, falling_snapshot(world, 0).bodies);
    EXPECT_THROW(feed(encode_unmoved(falling_snapshot(smaller, 9))), ProtocolError);
}

TEST_F(ReplicaTest, DrawsFromASnapshotWithALostPartButNeverCallsItLatest) {
    Messages lossy = parts(world, 3);
    lossy.pop_back();
    feed(lossy);
    feed({parts(world, 6).front()});
    EXPECT_EQ(replica.latest()->tick, 0);
    EXPECT_EQ(replica.timeline().after(1)->body("b1"), falling_body(BodyId{1}, 3 / tick_rate));
}

TEST_F(ReplicaTest, HoldsDatagramsThatOvertookTheirStructure) {
    feed(parts(smaller, 3));
    EXPECT_EQ(replica.latest()->tick, 0);
    change(world, smaller);
    EXPECT_EQ(replica.latest()->bodies, falling_snapshot(smaller, 3).bodies);
}

TEST_F(ReplicaTest, LosesADamagedDatagramThatOvertookItsStructure) {
    v1::SnapshotPart damaged = decoded(parts(smaller, 3).front()).snapshot();
    damaged.mutable_exact()->mutable_motions()->RemoveLast();
    replica.add(damaged, {});
    feed(parts(smaller, 6));
    change(world, smaller);
    EXPECT_EQ(replica.latest()->bodies, falling_snapshot(smaller, 6).bodies);
}

TEST_F(ReplicaTest, ReadsADatagramThatItsStructureOvertookButNeverBringsABodyBack) {
    change(world, smaller);
    feed(parts(world, 3));
    EXPECT_EQ(replica.latest()->tick, 3);
    feed(parts(smaller, 9));
    feed(parts(world, 6));
    EXPECT_EQ(replica.latest()->find_body("b100"), nullptr);
}

}  // namespace
}  // namespace tautline::testing
