#include "common/codec/compact_codec.hpp"

#include <random>

#include "common/codec/snapshot_codec.hpp"
#include "common/protocol/framing.hpp"
#include "common/protocol/protocol_error.hpp"
#include "tests/common/falling_world.hpp"

namespace tautline::testing {
namespace {

using Rounded = std::shared_ptr<const RoundedSnapshot>;

Rounded rounded(const Snapshot& snapshot) { return std::make_shared<const RoundedSnapshot>(round_snapshot(snapshot)); }

/// Takes the parts from the last, since their order must not matter.
SnapshotDecoder decode(const Messages& messages, const Snapshot& snapshot, const Rounded& baseline) {
    SnapshotDecoder decoder(decoded(messages.back()).snapshot(), snapshot.structure, baseline);
    for (const std::string& message : messages) {
        EXPECT_LE(message.size() + datagram_header_bytes, 1200U);
        decoder.add(decoded(message).snapshot());
    }
    EXPECT_TRUE(decoder.whole());
    return decoder;
}

// The example in docs/snapshots.md.
TEST(CompactCodec, DecodesBitsWrittenFromTheManual) {
    auto structure = std::make_shared<const Structure>(falling_structure(4));
    const auto baseline = std::make_shared<const RoundedSnapshot>(
        RoundedSnapshot{7, 1, 0, 1, 0.001, structure, {{5, 5, 0, 0}, {6, 6, 0, 0}, {0, 0, 100, 0}, {0, 1000, 0, 0}}});
    v1::SnapshotPart part;
    part.set_sequence(9);
    part.set_epoch(1);
    part.set_structure_version(1);
    part.set_tick(3);
    part.set_body_count(4);
    v1::CompactBodies& run = *part.mutable_compact();
    run.set_count(4);
    run.set_baseline_age(2);
    run.set_position_order(1);
    run.set_velocity_order(2);
    run.set_bits("\xD1\x2D\x2A\xC0");  // 11 010, 0 0100 10 110 100, 10 1 010 1 1

    SnapshotDecoder decoder(part, structure, baseline);
    const std::vector<RoundedMotion> expected{{5, 5, 0, 0}, {6, 6, 0, 0}, {122, 0, 101, 0}, {0, 986, 0, -21}};
    EXPECT_EQ(decoder.as_baseline()->motions, expected);
    EXPECT_EQ(decoder.take().time, 0.05);
}

TEST(CompactCodec, KeepsAMillimetreOrAHundredthOfTheSmallestRadius) {
    for (const auto& [radius, accuracy] : {std::pair{5.0, 1e-3}, {0.02, 2e-4}, {1e-4, 1e-6}, {0.0, 1e-3}}) {
        Structure structure = falling_structure(500);
        structure.bodies[17].radius = radius;
        const Snapshot truth = falling_snapshot(structure, 1234);
        const Snapshot seen = decode(encode_compact(*rounded(truth), nullptr), truth, nullptr).take();
        EXPECT_FALSE(seen.exact);
        EXPECT_DOUBLE_EQ(seen.accuracy, accuracy);
        for (std::size_t i = 0; i < seen.bodies.size(); ++i) {
            ASSERT_LE(length(seen.bodies[i].position - truth.bodies[i].position), accuracy);
            ASSERT_LE(length(seen.bodies[i].velocity - truth.bodies[i].velocity), 24 * accuracy);
        }
    }
}

TEST(CompactCodec, GivesTheSameNumbersAgainstAnyBaseline) {
    std::mt19937 engine(3);
    const auto any_snapshot = [&](std::uint64_t tick) {
        Structure structure = falling_structure(300, tick);
        structure.gravity.y = tick % 5 == 0 ? -1e6 : -10;
        std::erase_if(structure.bodies, [&](const BodyInfo&) { return engine() % 10 == 0; });
        structure.bodies.front().radius = 1e-4;
        Snapshot snapshot = falling_snapshot(structure, tick);
        const auto wild = [&](double most) { return most * (static_cast<double>(engine()) / 0x1p31 - 1); };
        for (BodyState& body : snapshot.bodies) {
            if (number(body.id) % 50 < 20) body = {body.id, {1, 2}, {}};
            if (engine() % 8 == 0) body = {body.id, {wild(1e6), wild(1e6)}, {wild(7e4), wild(7e4)}};
        }
        return snapshot;
    };
    for (std::uint64_t round = 1; round <= 30; ++round) {
        const Rounded baseline = rounded(any_snapshot(round));
        const Snapshot snapshot = any_snapshot(round + round * round * round * round);
        const Messages messages = encode_compact(*rounded(snapshot), baseline.get());
        ASSERT_EQ(decode(messages, snapshot, baseline).as_baseline()->motions, rounded(snapshot)->motions);
    }
}

TEST(CompactCodec, CarriesAnEmptyWorldAndTheClockSpeed) {
    Snapshot empty = falling_snapshot(falling_structure(0), 6);
    empty.clock_speed = 0;
    EXPECT_EQ(decode(encode_compact(*rounded(empty), nullptr), empty, nullptr).take().clock_speed, 0);
}

TEST(CompactCodec, RefusesDamagedParts) {
    const Snapshot snapshot = falling_snapshot(falling_structure(10), 3);
    const v1::SnapshotPart good = decoded(encode_compact(*rounded(snapshot), nullptr).front()).snapshot();
    const auto expect_refused = [&](auto damage) {
        v1::SnapshotPart part = good;
        damage(*part.mutable_compact());
        EXPECT_THROW(SnapshotDecoder(part, snapshot.structure), ProtocolError);
    };
    expect_refused([](v1::CompactBodies& run) { run.mutable_bits()->resize(5); });
    expect_refused([](v1::CompactBodies& run) { run.set_count(11); });
    expect_refused([](v1::CompactBodies& run) { run.set_step(0); });
    expect_refused([](v1::CompactBodies& run) { run.set_position_order(64); });
    expect_refused([](v1::CompactBodies& run) { run.set_baseline_age(1); });
    expect_refused([](v1::CompactBodies& run) { run.set_bits("\xC0\xFF\xFF"); });  // Hundreds that stayed.
}

}  // namespace
}  // namespace tautline::testing
