#include <string>
#include <string_view>

#include <gmock/gmock.h>

#include "server/scene/load.hpp"
#include "tests/scene/refusal.hpp"

namespace tautline::scene {
namespace {

using testing::HasSubstr;

// The name has characters of two, three and four bytes, and what would be comments and a trailing comma outside it.
#define NAME_IN_JSON "Kügel € 🎱 // /* \\\" ,]"
#define SCENE_TEXT "{\"bodies\": [\n{\"name\": \"" NAME_IN_JSON "\", \"position\": [1.5, -2]}\n]}\n"

void expect_the_scene(const std::string& text) {
    const Scene scene = load_text(text, "s.json");
    ASSERT_EQ(scene.world.body_ids().size(), 1U);
    EXPECT_EQ(scene.world.body(BodyId{1}), (physics::Body{.position = {1.5, -2}}));
    EXPECT_EQ(scene.tag(BodyId{1}).name, "Kügel € 🎱 // /* \" ,]");
}

enum class Order : std::uint8_t { little_endian, big_endian };

template <class Unit>
std::string bytes_of(const Unit* units, Order order) {
    std::string bytes;
    for (const Unit unit : std::basic_string_view(units)) {
        for (std::size_t i = 0; i < sizeof(Unit); ++i) {
            bytes += static_cast<char>(unit >> (8 * (order == Order::big_endian ? sizeof(Unit) - 1 - i : i)));
        }
    }
    return bytes;
}

TEST(SavedForms, Utf8WithAndWithoutAMark) {
    expect_the_scene(SCENE_TEXT);
    expect_the_scene("\uFEFF" SCENE_TEXT);
}

TEST(SavedForms, Utf16AndUtf32InEitherOrderWithAndWithoutAMark) {
    for (const Order order : {Order::little_endian, Order::big_endian}) {
        expect_the_scene(bytes_of(u"\uFEFF" SCENE_TEXT, order));
        expect_the_scene(bytes_of(u"" SCENE_TEXT, order));
        expect_the_scene(bytes_of(U"\uFEFF" SCENE_TEXT, order));
        expect_the_scene(bytes_of(U"" SCENE_TEXT, order));
    }
}

TEST(SavedForms, CommentsTrailingCommasAndNoBreakSpaces) {
    expect_the_scene(
        "// a \"quote\r{ /* one\r\n two */ \"bodies\":\u00A0[ // caf\xE9 in Latin-1\r\n"
        "{\"name\": \"" NAME_IN_JSON "\", \"position\": [1.5, /**/ -2, ], }, /* , */ ], } // the end");
}

TEST(SavedForms, LinesAreCountedAsAnEditorCountsThem) {
    for (const std::string end : {"\n", "\r\n", "\r"}) {
        std::string text = "{";
        for (const char* line : {"/* a", "comment */", R"("tick_rate": 0})"}) text.append(end).append(line);
        EXPECT_THAT(refusal_of(text), HasSubstr("line 4: tick_rate: "));
    }
    EXPECT_THAT(refusal_of(bytes_of(u"\uFEFF{\n\"title\": \"€€\" x}", Order::little_endian)),
                HasSubstr("line 2, column 15: "));
}

TEST(SavedForms, AFileCutOffAnywhereSaysSo) {
    const std::string whole = SCENE_TEXT;
    for (std::size_t size = 1; size <= whole.rfind('}'); ++size) {
        EXPECT_THAT(refusal_of(whole.substr(0, size)), HasSubstr("cut off")) << whole.substr(0, size);
    }
    const std::string wide = bytes_of(u"\uFEFF" SCENE_TEXT, Order::little_endian);
    EXPECT_THAT(refusal_of(wide.substr(0, 11)), HasSubstr("cut off"));
}

TEST(SavedForms, OtherEncodingsAreRefusedRatherThanGuessed) {
    EXPECT_THAT(refusal_of("{\"title\": \"caf\xE9\"}"), HasSubstr("not UTF-8"));
    EXPECT_THAT(refusal_of(bytes_of(u"{\"title\": \"\xDC00\"}", Order::big_endian)), HasSubstr("not valid UTF-16BE"));
    EXPECT_THAT(refusal_of(std::string("{}   \0 more", 11)), HasSubstr("zero byte"));
}

}  // namespace
}  // namespace tautline::scene
