#include <string>

#include <gmock/gmock.h>

#include "server/scene/limits.hpp"
#include "tests/scene/refusal.hpp"

namespace tautline::scene {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

void expect_refusal(const std::string& text, const std::string& place, const std::string& cause) {
    EXPECT_THAT(refusal_of(text), AllOf(StartsWith("s.json: " + place + ": "), HasSubstr(cause)))
        << text.substr(0, 200);
}

/// A scene whose second body, on line 3, has these members.
std::string with_body(const std::string& members) {
    return "{\"bodies\": [\n{\"name\": \"bob\", \"position\": [0, 0]},\n{" + members + "}]}";
}

/// A scene with the bodies "bob" and "pivot", and these members on line 2.
std::string with(const std::string& members) {
    return R"({"bodies": [{"name": "bob", "position": [0, 0]}, {"name": "pivot", "position": [0, 2]}],)"
           "\n" +
           members + "}";
}

std::string repeated(const std::string& text, std::size_t count) {
    std::string all;
    for (std::size_t i = 0; i < count; ++i) all += text;
    return all;
}

TEST(SceneErrors, SuggestTheKeyThatWasMeant) {
    expect_refusal(with_body(R"("postion": [1, 1])"), "line 3: bodies[1].postion", R"(did you mean "position"?)");
    expect_refusal(with_body(R"("pos": [1, 1])"), "line 3: bodies[1].pos", R"(did you mean "position"?)");
    expect_refusal(with_body(R"("MASS": 1)"), "line 3: bodies[1].MASS", R"(did you mean "mass"?)");
    expect_refusal(with_body(R"("colour": "#fff")"), "line 3: bodies[1].colour", R"(did you mean "color"?)");
    expect_refusal(with(R"("wals": [{"a": [0, 0]}])"), "line 2: wals", R"(did you mean "walls"?)");
    expect_refusal(with(R"("bounds": {"mni": [0, 0]})"), "line 2: bounds.mni", R"(did you mean "min"?)");
    expect_refusal(with_body(R"("spin": 1)"), "line 3: bodies[1].spin", "the keys here are name, position, velocity");
}

TEST(SceneErrors, PointAtTheSecondOfARepeatedKey) {
    expect_refusal(with_body("\"mass\": 1,\n\"mass\": 1"), "line 4: bodies[1].mass", "repeated");
    expect_refusal(with(R"("bodies": [])"), "line 2: bodies", "repeated");
}

TEST(SceneErrors, NameUnknownAndRepeatedNames) {
    EXPECT_EQ(refusal_of(with(R"("strings": [{"a": "pivot", "b": "bbo"}])")),
              R"(s.json: line 2: strings[0].b: no body is named "bbo"; did you mean "bob"?)");
    EXPECT_THAT(refusal_of(with(R"("strings": [{"a": "moon", "b": "bob"}])")), EndsWith(R"(no body is named "moon")"));
    expect_refusal(with_body(R"("name": "bob", "position": [5, 5])"), "line 3: bodies[1].name", "used by bodies[0]");
    expect_refusal(with(R"("walls": [{"name": "pivot", "a": [0, 0], "b": [1, 0]}])"), "line 2: walls[0].name",
                   "used by bodies[1]");
}

TEST(SceneErrors, RecogniseDecimalCommas) {
    expect_refusal(with_body(R"("position": [1,5, 2])"), "line 3: bodies[1].position", "decimal comma");
    expect_refusal(with_body(R"("position": [1,5, 2,25])"), "line 3: bodies[1].position", "decimal comma");
    expect_refusal(with(R"("gravity": [0, -9,81])"), "line 2: gravity", "decimal comma");
    expect_refusal(with_body(R"("position": [1,05, 2])"), "line 3, column 17", "decimal comma");
    expect_refusal(with_body(R"("mass": 0,5, "position": [1, 1])"), "line 3, column 12", "decimal comma");
}

TEST(SceneErrors, PlaceValuesOutOfRange) {
    expect_refusal(with_body("\"position\": [1, 1],\n\"mass\": -2"), "line 4: bodies[1].mass", "-2");
    expect_refusal(with_body(R"("position": [1, 1], "restitution": 2)"), "line 3: bodies[1].restitution", "0 to 1");
    expect_refusal(with(R"("tick_rate": 1001)"), "line 2: tick_rate", "1001");
    expect_refusal(with(R"("bounds": {"min": [1, 1], "max": [0, 0]})"), "line 2: bounds", "");
    expect_refusal(with(R"("strings": [{"a": "bob", "b": "pivot", "offset_a": [0, 2]}])"), "line 2: strings[0].length",
                   "the distance between the ends");
    expect_refusal(with(R"("tick_rate": 1e999)"), "line 2, column 18", "too large");
}

TEST(SceneErrors, SayWhichTypeIsWanted) {
    expect_refusal(with_body(R"("mass": 1)"), "line 3: bodies[1].position", "required");
    expect_refusal(with_body(R"("mass": "2")"), "line 3: bodies[1].mass", "without quotes");
    expect_refusal(with_body(R"("fixed": 1)"), "line 3: bodies[1].fixed", "true or false, not 1");
    expect_refusal(with_body(R"("color": "red")"), "line 3: bodies[1].color", R"(not the text "red")");
    expect_refusal(with_body(R"("position": [1])"), "line 3: bodies[1].position", "[x, y], not a list of 1");
    expect_refusal(with(R"("gravity": [{}, 1])"), "line 2: gravity", "[x, y]");
    expect_refusal(with(R"("gravity": [0, null])"), "line 2: gravity", "[x, y], but holds null");
    expect_refusal(with(R"("walls": {})"), "line 2: walls", "a list");
    expect_refusal(with(R"("walls": [{"a": [0, 0], "b": [1, 0]}, 7])"), "line 2: walls[1]", "an object");
    expect_refusal(with(R"("zones": [{"center": [0, 0], "max": [1, 1]}])"), "line 2: zones[0]", "either");
    expect_refusal("[]", "line 1, column 1", "one object");
}

TEST(SceneErrors, ExplainBrokenJson) {
    expect_refusal("", "line 1, column 1", "empty");
    expect_refusal("\uFEFF \n// nothing\n", "line 1, column 1", "empty");
    expect_refusal("x,y\n1,2\n", "line 1, column 1", "is JSON");
    expect_refusal("{} {}", "line 1, column 4", "nothing may follow");
    expect_refusal("{\n/* open", "line 2, column 1", "never closed");
    expect_refusal(with("tick_rate: 60"), "line 2, column 1", R"("tick_rate"; expected a key in double quotes)");
    expect_refusal(with("'title': 'x'"), "line 2, column 1", "straight double quotes");
    expect_refusal(with("\"title\": \u201Cx\u201D"), "line 2, column 10", "straight double quotes");
    expect_refusal(with("\"title\": \"x\n"), "line 2, column 12", "closing quote");
    expect_refusal(with(R"("tick_rate": 60 "title": "x")"), "line 2, column 17", "expected a comma");
    expect_refusal(with(R"("tick_rate" = 60)"), "line 2, column 13", "colon");
    expect_refusal(with(R"("tick_rate": NaN)"), "line 2, column 14", R"("NaN")");
    expect_refusal(with(R"("tick_rate": 60Hz)"), "line 2, column 14", "no unit");
    expect_refusal(with(R"("gravity": [.5, 1.])"), "line 2, column 13", "write a number as");
    expect_refusal(with("\"gravity\": [0, \u22129]"), "line 2, column 16", "minus sign");
    expect_refusal(with(R"("gravity": [0,, 1])"), "line 2, column 15", "expected a number");
    expect_refusal(with(R"("walls": [,])"), "line 2, column 11", "unexpected");
}

TEST(SceneErrors, BlameANewerVersionRatherThanItsKeys) {
    expect_refusal(R"({"bodies": [{"spin": 1}], "fluids": [], "version": 2})", "line 1: version", "update");
    expect_refusal(R"({"version": "1"})", "line 1: version", "must be 1");
}

TEST(SceneErrors, StateTheLimitThatWasPassed) {
    expect_refusal(with("\"title\": " + repeated("[", 100'000)), "line 2, column 25", "more than 16 deep");
    EXPECT_THAT(refusal_of(with_body(R"("position": [)" + repeated("1,", limits::max_values_per_part) + "]")),
                HasSubstr("more than 2000 values"));
    expect_refusal(
        with(R"("zones": [)" + repeated(R"({"center": [0, 0], "radius": 1},)", keys::Scene::zones.most() + 1) + "]"),
        "line 2: zones[1000]", "at most 1000 zones");
    const auto named = [](std::size_t length) {
        return with_body(R"("position": [5, 5], "name": ")" + repeated("é", length) + '"');
    };
    EXPECT_EQ(refusal_of(named(keys::Body::name.most())), "loaded");
    expect_refusal(named(keys::Body::name.most() + 1), "line 3: bodies[1].name", "at most 100 characters");
}

TEST(SceneErrors, AreOneShortPrintableLineWhateverTheFileHolds) {
    expect_refusal(with_body(R"("name": "a\u001b[2J\n")"), "line 3: bodies[1].name", R"("a\x1b[2J\x0a")");
    expect_refusal(with(R"("\u001b": 1)"), R"(line 2: \x1b)", "unknown key");
    EXPECT_LT(refusal_of(with('"' + repeated("k", 100'000) + R"(": 1)")).size(), 400U);
}

}  // namespace
}  // namespace tautline::scene
