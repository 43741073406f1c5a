#include <array>
#include <cmath>
#include <cstdio>
#include <numbers>

#include <sys/wait.h>

#include <tautline/testing/test_server.hpp>
#include "tests/viewer/picture.hpp"
#include "tests/viewer/sketch.hpp"

namespace tautline::viewer {
namespace {

using ::testing::HasSubstr;

// Two balls rest on a floor. Above them hangs the catenary y = cosh x + 2 for x from -1 to 1, of length 2 sinh 1.
constexpr const char* still_life = R"({
  "bodies": [
    {"name": "red", "position": [-2, 0.5], "radius": 0.5, "color": "#ff0000"},
    {"name": "green", "position": [2, 1], "radius": 1, "color": "#00ff00"},
    {"name": "left", "position": [-1, 3.5431], "radius": 0, "fixed": true},
    {"name": "right", "position": [1, 3.5431], "radius": 0, "fixed": true}
  ],
  "strings": [{"a": "left", "b": "right", "length": 2.3504, "color": "#0000ff"}],
  "walls": [{"a": [-4, 0], "b": [4, 0]}]
})";

bool is_red(Color c) { return c.red > c.green + 140 && c.red > c.blue + 140; }
bool is_green(Color c) { return c.green > c.red + 140 && c.green > c.blue + 140; }
bool is_blue(Color c) { return c.blue > c.red + 100 && c.blue > c.green + 100; }

struct Outcome {
    int status = -1;
    std::string messages;
};

/// Runs the real program, with no display but what `environment` gives it.
Outcome run_view(const std::string& environment, const std::string& arguments) {
    const std::string command = "env -u DISPLAY -u WAYLAND_DISPLAY -u SDL_VIDEODRIVER " + environment +
                                " '" TAUTLINE_PROGRAM "' view " + arguments + " 2>&1";
    FILE* output = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor): the tests write it.
    if (output == nullptr) throw std::runtime_error("cannot run " + command);
    Outcome outcome;
    for (std::array<char, 256> line{}; std::fgets(line.data(), line.size(), output) != nullptr;) {
        outcome.messages += line.data();
    }
    const int status = pclose(output);
    if (WIFEXITED(status)) outcome.status = WEXITSTATUS(status);
    return outcome;
}

class ViewVerb : public ::testing::Test {
protected:
    [[nodiscard]] Outcome take_screenshot(const std::string& file, const std::string& environment = "") const {
        return run_view("SDL_VIDEODRIVER=offscreen " + environment,
                        "--server " + server.address() + " --screenshot '" + file + "'");
    }

    testing::TestServer server{still_life};
    Picture picture;
};

TEST_F(ViewVerb, ScreenshotShowsTheBodiesAndTheSaggingStringToScale) {
    const Outcome outcome = take_screenshot(picture.file());
    ASSERT_EQ(outcome.status, 0) << outcome.messages;

    const Patch red = picture.find(is_red);
    const Patch green = picture.find(is_green);
    const double metre = (green.extent.center().x - red.extent.center().x) / 4;  // In pixels.
    ASSERT_GT(metre, 50) << "the scene should fill the window";
    EXPECT_NEAR(std::sqrt(red.area / std::numbers::pi), 0.5 * metre, 1);
    EXPECT_NEAR(std::sqrt(green.area / std::numbers::pi), 1 * metre, 1);
    EXPECT_NEAR(red.extent.center().y - green.extent.center().y, 0.5 * metre, 1.5);

    const double floor = green.extent.max.y;
    const Extent string = picture.find(is_blue).extent;
    EXPECT_NEAR((floor - string.max.y) / metre, 3, 0.03);
    EXPECT_NEAR(string.size().x / metre, 2, 0.1);
}

TEST_F(ViewVerb, WithoutAFontWarnsAndStillDrawsTheWorld) {
    const Outcome outcome = take_screenshot(picture.file(), "FONTCONFIG_FILE='" TAUTLINE_NO_FONTS "'");
    ASSERT_EQ(outcome.status, 0) << outcome.messages;
    EXPECT_THAT(outcome.messages, HasSubstr("no font"));
    EXPECT_GT(picture.find(is_red).area, 0);
}

TEST_F(ViewVerb, NamesAScreenshotThatCannotBeSaved) {
    const std::string file = picture.file() / "in-no-folder.png";
    const Outcome outcome = take_screenshot(file);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.messages, HasSubstr(file));
}

TEST_F(ViewVerb, SaysInOneLineThatThereIsNoDisplay) {
    const Outcome outcome = run_view("", "--seconds 0 --server " + server.address());
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.messages, ::testing::MatchesRegex("tautline: no display[^\n]*DISPLAY[^\n]*\n"));
}

}  // namespace
}  // namespace tautline::viewer
