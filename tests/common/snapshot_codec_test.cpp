#include "common/codec/snapshot_codec.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "common/protocol/framing.hpp"
#include "common/protocol/protocol_error.hpp"
#include "tests/common/falling_world.hpp"

namespace tautline::testing {
namespace {

TEST(SnapshotCodec, FitsDatagramsWithTheLargestIdsAndCounters) {
    constexpr std::uint64_t huge = std::numeric_limits<std::uint64_t>::max();
    for (const std::uint64_t first_id : {std::uint64_t{1}, std::uint64_t{1} << 20, huge - 5000}) {
        Structure structure = falling_structure(5000, huge);
        for (BodyInfo& body : structure.bodies) body.id = BodyId{first_id + number(body.id)};
        Snapshot snapshot = falling_snapshot(structure, huge - 1);
        snapshot.epoch = huge;
        for (const std::string& part : encode_snapshot(snapshot, SnapshotUse::stream)) {
            ASSERT_LE(datagram_header_bytes + part.size(), 1200);
        }
    }
}

TEST(SnapshotCodec, GivesTheSameBitsFromPartsReversedAndDoubled) {
    const Snapshot sent = falling_snapshot(falling_structure(1000), 7);
    Messages parts = encode_snapshot(sent, SnapshotUse::stream);
    std::ranges::reverse(parts);

    SnapshotDecoder decoder(decoded(parts[0]).snapshot(), sent.structure);
    for (const std::string& part : parts) {
        EXPECT_FALSE(decoder.whole());
        decoder.add(decoded(part).snapshot());
    }
    const Snapshot received = decoder.take();
    EXPECT_TRUE(received.exact);
    EXPECT_EQ(received.tick, 7);
    EXPECT_EQ(received.time, sent.time);
    EXPECT_EQ(received.bodies, sent.bodies);
}

TEST(SnapshotCodec, DecodesEachPartAlone) {
    const Snapshot sent = falling_snapshot(falling_structure(200), 7);
    std::size_t bodies_seen = 0;
    for (const std::string& part : encode_snapshot(sent, SnapshotUse::stream)) {
        SnapshotDecoder decoder(decoded(part).snapshot(), sent.structure);
        const Snapshot received = decoder.take();
        EXPECT_FALSE(received.exact);
        for (std::size_t i = 0; i < sent.bodies.size(); ++i) {
            if (!decoder.received()[i]) continue;
            EXPECT_EQ(received.bodies[i], sent.bodies[i]);
            ++bodies_seen;
        }
    }
    EXPECT_EQ(bodies_seen, 200);
}

TEST(SnapshotCodec, SendsAnEmptyWorldAsOnePart) {
    const Snapshot sent = falling_snapshot(falling_structure(0), 3);
    const Messages parts = encode_snapshot(sent, SnapshotUse::state_reply);
    ASSERT_EQ(parts.size(), 1);
    EXPECT_TRUE(SnapshotDecoder(decoded(parts[0]).state(), sent.structure).whole());
}

TEST(SnapshotCodec, RefusesAPartThatDoesNotMatchTheStructure) {
    const Snapshot sent = falling_snapshot(falling_structure(3), 7);
    std::vector<v1::SnapshotPart> bad(6, decoded(encode_snapshot(sent, SnapshotUse::stream)[0]).snapshot());
    bad[0].set_first(std::numeric_limits<std::uint32_t>::max());
    bad[1].set_body_count(4);
    bad[2].mutable_exact()->set_ids(1, 9);
    bad[3].mutable_exact()->mutable_motions()->RemoveLast();
    bad[4].mutable_exact()->set_motions(0, NAN);
    bad[5].set_time(INFINITY);
    for (const v1::SnapshotPart& part : bad) EXPECT_THROW(SnapshotDecoder(part, sent.structure), ProtocolError);
}

TEST(Snapshot, FindsBodiesByNameAndId) {
    const Snapshot snapshot = falling_snapshot(falling_structure(3), 0);
    EXPECT_EQ(snapshot.body("b2").id, BodyId{2});
    EXPECT_EQ(snapshot.body(BodyId{3}).position.x, 3);
    EXPECT_EQ(snapshot.find_body(BodyId{4}), nullptr);
    EXPECT_EQ(snapshot.find_body(""), nullptr);
    EXPECT_THROW((void)snapshot.body("b4"), std::out_of_range);
}

}  // namespace
}  // namespace tautline::testing
