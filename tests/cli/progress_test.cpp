#include "server/cli/progress.hpp"

#include <sstream>

#include <gmock/gmock.h>

namespace tautline::cli {
namespace {

using namespace std::chrono_literals;
using testing::EndsWith;

constexpr Progress::Time start{};

TEST(Progress, StaysSilentThroughAShortRun) {
    std::ostringstream terminal;
    Progress(terminal, 100, start).update(100, start + 900ms);
    EXPECT_EQ(terminal.str(), "");
}

TEST(Progress, EstimatesTheTimeLeftAndErasesItself) {
    std::ostringstream terminal;
    {
        Progress progress(terminal, 1000, start);
        progress.update(1, start + 18s);
        EXPECT_THAT(terminal.str(), EndsWith("tick 1 of 1000 (0%), about 5 h left"));
        progress.update(100, start + 20s);
        EXPECT_THAT(terminal.str(), EndsWith("tick 100 of 1000 (10%), about 3 min left"));
        progress.update(750, start + 30s);
        progress.update(751, start + 30s + 1ms);  // Too soon to be worth drawing.
        EXPECT_THAT(terminal.str(), EndsWith("tick 750 of 1000 (75%), about 10 s left"));
    }
    EXPECT_THAT(terminal.str(), EndsWith("\r\x1b[K"));
}

}  // namespace
}  // namespace tautline::cli
