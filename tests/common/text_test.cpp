#include <gtest/gtest.h>
#include <tautline/printable.hpp>

#include "common/utf8.hpp"

namespace tautline {
namespace {

TEST(Printable, LeavesTextInAnyScriptAlone) { EXPECT_EQ(printable("Kugel ü 球 🎱"), "Kugel ü 球 🎱"); }

TEST(Printable, EscapesWhatATerminalWouldObey) {
    EXPECT_EQ(printable("a\n\x1b[2J\x7f"), R"(a\x0a\x1b[2J\x7f)");
    EXPECT_EQ(printable("\xc2\x9b"), R"(\xc2\x9b)");          // The one-character form of ESC [.
    EXPECT_EQ(printable("\xe2\x80\xa8"), R"(\xe2\x80\xa8)");  // The line separator.
}

TEST(Printable, EscapesBytesThatAreNotUtf8) { EXPECT_EQ(printable("\xff ok \xe7\x90"), R"(\xff ok \xe7\x90)"); }

TEST(Utf8, RulesOutOverlongFormsSurrogatesAndCutCharacters) {
    EXPECT_TRUE(is_utf8("a\n ü 球 \xf4\x8f\xbf\xbf"));
    for (const char* bad : {"\x80", "\xc0\xaf", "\xe0\x80\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe7\x90"}) {
        EXPECT_FALSE(is_utf8(bad)) << printable(bad);
    }
}

}  // namespace
}  // namespace tautline
