#include "common/codec/route_codec.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "common/codec/compact_codec.hpp"
#include "common/codec/snapshot_codec.hpp"
#include "common/protocol/framing.hpp"
#include "common/protocol/protocol_error.hpp"
#include "tests/common/falling_world.hpp"

namespace tautline::testing {
namespace {

/// Strings of so many wraps each, with ids from above `first_id` on. Every third has a reel.
Snapshot routed_snapshot(std::size_t strings, std::size_t wraps, std::uint64_t first_id = 0) {
    Structure structure = falling_structure(2 * strings + 2);
    for (BodyInfo& body : structure.bodies) body.id = BodyId{first_id + number(body.id)};
    std::vector<StringRoute> routes;
    for (std::size_t i = 0; i < strings; ++i) {
        StringInfo& string = structure.strings.emplace_back(StringInfo{
            .id = StringId{first_id + 2 * i + 1}, .a = BodyId{first_id + 1}, .b = BodyId{first_id + 2}, .length = 9});
        if (i % 3 == 0) string.reel = ReelInfo{1, 1};
        StringRoute& route = routes.emplace_back(StringRoute{string.id, string.reel ? 8.1 : 9});
        for (std::size_t j = 0; j < wraps; ++j) {
            route.over.push_back(
                {structure.bodies[2 * i + 2 + j % 2].id, j % 3 == 0 ? Turn::cw : Turn::ccw, 0.37 * j - 0.3});
        }
    }
    Snapshot snapshot = falling_snapshot(structure, 7);
    snapshot.routes = std::move(routes);
    return snapshot;
}

Messages parts_of(const Snapshot& snapshot, v1::SnapshotFormat format) {
    if (format == v1::SNAPSHOT_FORMAT_EXACT) return encode_snapshot(snapshot, SnapshotUse::stream);
    return encode_compact(round_snapshot(snapshot), nullptr, encode_routes(snapshot, format));
}

std::vector<Snapshot> routed_snapshots() {
    return {routed_snapshot(1, 0), routed_snapshot(1, 256), routed_snapshot(1000, 1),
            routed_snapshot(20, 256, std::numeric_limits<std::uint64_t>::max() - 100)};
}

class RouteCodec : public ::testing::TestWithParam<v1::SnapshotFormat> {};

TEST_P(RouteCodec, FitsDatagramsAndDecodesFromPartsReversedAndDoubled) {
    const double allowed = GetParam() == v1::SNAPSHOT_FORMAT_EXACT ? 0 : std::numbers::pi / 16;
    for (Snapshot sent : routed_snapshots()) {
        sent.sequence = sent.epoch = sent.tick = std::numeric_limits<std::uint64_t>::max();
        Messages parts = parts_of(sent, GetParam());
        std::ranges::reverse(parts);
        SnapshotDecoder decoder(decoded(parts[0]).snapshot(), sent.structure);
        for (const std::string& part : parts) {
            ASSERT_LE(datagram_header_bytes + part.size(), 1200);
            ASSERT_EQ(decoder.whole(), parts.size() == 1);
            decoder.add(decoded(part).snapshot());
        }
        ASSERT_TRUE(decoder.whole());
        const auto same_wrap = [allowed](const Wrap& a, const Wrap& b) {
            return a.body == b.body && a.turn == b.turn && std::abs(a.angle - b.angle) <= allowed;
        };
        EXPECT_TRUE(std::ranges::equal(decoder.take().routes, sent.routes, [&](const auto& a, const auto& b) {
            return a.id == b.id && a.length == b.length && std::ranges::equal(a.over, b.over, same_wrap);
        }));
    }
}

// By TCP, a client that knows nothing of routes wants each run of bodies to begin where the last ended, and takes the
// part that ends the bodies for the snapshot's last.
TEST_P(RouteCodec, LeavesWholeSnapshotsToAClientThatSkipsRoutes) {
    for (const Snapshot& sent : routed_snapshots()) {
        std::optional<SnapshotDecoder> decoder;
        std::size_t bodies = 0;
        std::uint32_t runs = 0;
        for (const std::string& bytes : parts_of(sent, GetParam())) {
            v1::SnapshotPart part = decoded(bytes).snapshot();
            ASSERT_FALSE(is_unmoved(part));
            ASSERT_LT(bodies, sent.bodies.size());
            ASSERT_EQ(part.first(), bodies);
            bodies += part.compact().count() + static_cast<std::size_t>(part.exact().ids_size());
            if (part.has_routes()) {
                ASSERT_EQ(part.routes().index(), runs++);
            }
            part.clear_routes();
            part.clear_route_runs();
            decoder ? decoder->add(part) : void(decoder.emplace(part, sent.structure));
        }
        ASSERT_TRUE(decoder->whole());
        EXPECT_LE(length(decoder->take().bodies[1].velocity - sent.bodies[1].velocity), 0.024);
    }
}

TEST_P(RouteCodec, AddsNoPartToASmallWorldAndNoByteToOneWithoutRoutes) {
    Snapshot snapshot = routed_snapshot(2, 2);
    EXPECT_EQ(parts_of(snapshot, GetParam()).size(), 1);
    snapshot.routes.clear();
    const v1::SnapshotPart part = decoded(parts_of(snapshot, GetParam()).at(0)).snapshot();
    EXPECT_FALSE(part.has_routes());
    EXPECT_EQ(part.route_runs(), 0);
}

TEST_P(RouteCodec, GivesNoRoutesUnlessAllCame) {
    const Snapshot sent = routed_snapshot(1, 256);
    const Messages parts = parts_of(sent, GetParam());
    SnapshotDecoder decoder(decoded(parts.back()).snapshot(), sent.structure);
    EXPECT_FALSE(decoder.has_routes());
    const Snapshot seen = decoder.take();
    EXPECT_FALSE(seen.exact);
    EXPECT_TRUE(seen.routes.empty());
}

INSTANTIATE_TEST_SUITE_P(BothFormats, RouteCodec,
                         ::testing::Values(v1::SNAPSHOT_FORMAT_EXACT, v1::SNAPSHOT_FORMAT_COMPACT));

TEST(RouteDecoding, RefusesRoutesThatDoNotMatchTheStructure) {
    const Snapshot sent = routed_snapshot(2, 2);
    std::vector<v1::SnapshotPart> bad(9, decoded(encode_snapshot(sent, SnapshotUse::state_reply).at(0)).state());
    EXPECT_EQ(SnapshotDecoder(bad[0], sent.structure).take().routes, sent.routes);
    bad[0].mutable_routes()->set_index(1);
    bad[1].mutable_routes()->set_strings(0, 2);
    bad[2].mutable_routes()->set_bodies(0, 99);
    bad[3].mutable_routes()->mutable_turns()->RemoveLast();
    bad[4].mutable_routes()->set_angles(0, NAN);
    bad[5].mutable_routes()->set_lengths(0, -1);
    bad[6].mutable_routes()->set_reeled(0, 2);
    bad[7].mutable_routes()->add_sixteenths(1);
    bad[8].mutable_routes()->Clear();
    for (const v1::SnapshotPart& part : bad) EXPECT_THROW(SnapshotDecoder(part, sent.structure), ProtocolError);
}

TEST(RouteDecoding, AnUnmovedSnapshotKeepsTheRoutes) {
    const Snapshot sent = routed_snapshot(2, 2);
    EXPECT_EQ(decode_unmoved(decoded(encode_unmoved(sent).at(0)).snapshot(), &sent).routes, sent.routes);
}

}  // namespace
}  // namespace tautline::testing
