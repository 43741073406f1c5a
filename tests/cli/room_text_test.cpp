#include "client/cli/room_text.hpp"

#include <gmock/gmock.h>

namespace tautline::client_cli {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(RoomText, MakesARoomInTroubleStandOutWithItsLatestEdit) {
    const LatestEdit edit{"add", "Eve \"x\"\x1b", 12};
    const ServerStatus status{.rooms = {{.name = "calm", .latest_edit = edit},
                                        {.name = "lab",
                                         .trouble = "a tick has taken 3 s",
                                         .latest_edit = edit,
                                         .health = Health::stuck,
                                         .parts = 7},
                                        {.name = "gas", .inexact_ticks = 4}}};
    const std::string text = table_of(status);
    EXPECT_THAT(text, HasSubstr(R"(Room "lab" (7 parts) is STUCK: a tick has taken 3 s. Latest edit: add by )"
                                R"("Eve \"x\"\u001b", at tick 12.)"));
    EXPECT_THAT(text, HasSubstr(R"(Room "gas" (0 parts) had 4 inexact ticks)"));
    EXPECT_THAT(text, Not(HasSubstr(R"(Room "calm")")));
    EXPECT_THAT(table_of(status.rooms), ContainsRegex("lab +STUCK"));
    EXPECT_THAT(json_of(status.rooms[1]), HasSubstr(R"("parts": 7, "health": "stuck")"));
    EXPECT_THAT(json_of(status), HasSubstr(R"("trouble": "a tick has taken 3 s", "latest_edit": {"verb": "add", )"));
}

}  // namespace
}  // namespace tautline::client_cli
