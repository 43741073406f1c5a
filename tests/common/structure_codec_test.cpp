#include "common/codec/structure_codec.hpp"

#include "common/protocol/limits.hpp"
#include "common/protocol/protocol_error.hpp"
#include "tests/common/falling_world.hpp"

namespace tautline::testing {
namespace {

Structure one_of_everything() {
    return {
        .version = 1,
        .title = "All",
        .gravity = {1, -2},
        .tick_rate = 120,
        .bounds = Rect{{-1, -2}, {3, 4}},
        .bodies = {{BodyId{1}, "peg", 0x000000, 0, 1, true},
                   {BodyId{2}, "bob", 0xFF8000, 0.5, 2, false, 0.1, 0.2, 0.3, 0.4, {5, 6}, 7},
                   {.id = BodyId{5}, .drive = DriveInfo{2, {1, 0}, {0, 3}, {4, 5}}, .group = 3, .passes = {1, 31}}},
        .strings =
            {{StringId{1}, "cord", 0x123456, BodyId{1}, BodyId{2}, 1.5, 0.25, {1, 2}, {3, 4}, true, ReelInfo{1, 0.5}}},
        .walls = {{WallId{3}, "floor", std::nullopt, {-5, 0}, {5, 1}, 0.5, 0.75},
                  {.id = WallId{7}, .through = Vec2{}, .group = 2, .passes = {0, 3}}},
        .zones = {{ZoneId{1}, "pocket", 0x0000FF, Disc{{1, 2}, 3}}, {ZoneId{2}, "", {}, Rect{{0, 1}, {2, 3}}}},
        .rods = {{RodId{2}, "bar", 0x010203, BodyId{2}, BodyId{5}, 3, {1, 2}, {3, 4}}},
        .springs = {{SpringId{4}, "coil", {}, BodyId{5}, BodyId{2}, 2, 30, 0.5, {1, 2}, {3, 4}}},
        .labels = {{LabelId{2}, "score", 0xFFFFFF, "{red}", Vec2{1, 2}, Anchor::top, 2}}};
}

void follow(StructureDecoder& decoder, const Messages& messages) {
    for (const std::string& message : messages) {
        EXPECT_EQ(decoder.add(decoded(message).structure()), &message == &messages.back());
    }
}

TEST(StructureCodec, CarriesEveryField) {
    StructureDecoder decoder;
    follow(decoder, encode_structure_change({}, one_of_everything()));
    EXPECT_EQ(*decoder.current(), one_of_everything());
}

TEST(StructureCodec, CarriesAdditionsEditsAndRemovals) {
    const Structure before = one_of_everything();
    Structure after = before;
    after.version = 4;
    after.bounds.reset();
    after.bodies.erase(after.bodies.begin());
    after.bodies[0].mass = 9;
    after.bodies.push_back({BodyId{6}, "new"});
    after.strings.clear();
    after.walls.clear();
    after.rods.clear();
    after.labels.clear();
    after.springs[0].id = SpringId{5};
    after.zones.pop_back();

    StructureDecoder decoder;
    follow(decoder, encode_structure_change({}, before));
    follow(decoder, encode_structure_change(before, after));
    EXPECT_EQ(*decoder.current(), after);
}

TEST(StructureCodec, PutsPartsThatComeBackInTheOrderOfTheirIds) {
    Structure whole = one_of_everything();
    Structure erased = whole;
    erased.version = 2;
    erased.bodies.erase(erased.bodies.begin(), erased.bodies.begin() + 2);
    erased.strings.clear();
    erased.rods.clear();
    erased.springs.clear();
    erased.walls[0].id = WallId{4};
    erased.zones.erase(erased.zones.begin());

    StructureDecoder decoder;
    follow(decoder, encode_structure_change({}, whole));
    follow(decoder, encode_structure_change(whole, erased));
    whole.version = 3;
    whole.walls.insert(whole.walls.begin() + 1, erased.walls[0]);
    follow(decoder, encode_structure_change(erased, whole));
    EXPECT_EQ(*decoder.current(), whole);
}

TEST(StructureCodec, SplitsALargeWorldAndSendsOnlyWhatChanges) {
    const Structure before = falling_structure(100'000);
    const Messages whole = encode_structure_change({}, before);
    for (const std::string& message : whole) EXPECT_LE(message.size(), limits::max_server_message_bytes);

    Structure after = before;
    after.version = 2;
    after.bodies.erase(after.bodies.begin() + 50'000);
    const Messages change = encode_structure_change(before, after);
    ASSERT_EQ(change.size(), 1);
    EXPECT_LT(change[0].size(), 100);

    StructureDecoder decoder;
    follow(decoder, whole);
    follow(decoder, change);
    EXPECT_TRUE(*decoder.current() == after);
}

TEST(StructureCodec, RefusesAChangeFromAVersionItDoesNotHave) {
    StructureDecoder decoder;
    const Messages change = encode_structure_change(falling_structure(1, 1), falling_structure(2, 2));
    EXPECT_THROW(follow(decoder, change), ProtocolError);
}

TEST(StructureCodec, RefusesAStructureThatContradictsItself) {
    Structure loose_string = one_of_everything();
    loose_string.strings[0].b = BodyId{9};
    Structure loose_spring = one_of_everything();
    loose_spring.springs[0].a = BodyId{9};
    Structure doubled_id = one_of_everything();
    doubled_id.bodies[2].id = BodyId{2};
    for (const Structure& bad : {loose_string, loose_spring, doubled_id}) {
        StructureDecoder decoder;
        EXPECT_THROW(follow(decoder, encode_structure_change({}, bad)), ProtocolError);
    }
}

}  // namespace
}  // namespace tautline::testing
