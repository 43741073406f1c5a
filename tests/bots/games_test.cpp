// Values, labels, groups and people's coming and going, as a referee and its players see them.

#include <cmath>

#include <tautline/testing.hpp>

namespace tautline::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

class Games : public RoomTest {
protected:
    static Scene rink() {
        return Scene()
            .gravity({0, 0})
            .body("puck", {.position = {-1, 0}, .radius = 0.1, .restitution = 1, .group = 1})
            .wall("line", {0, -1}, {0, 1}, {.passes = {1, 31}})
            .label("score", {.text = "{red} : {blue}", .anchor = Anchor::top_left, .size = 2});
    }

    std::vector<LabelInfo> labels() { return host().state().structure->labels; }

    static auto IsRefused(const std::string& cause) { return ThrowsMessage<Refused>(HasSubstr(cause)); }
};

TEST_F(Games, ValuesReachThoseWhoAreThereAndThoseWhoComeLater) {
    start(rink());
    Client early = player();
    host().set_values({{"red", 3}, {"turn", "Ann"}, {"over", false}, {"winner", ""}});
    host().set_values({{"red", 0}, {"winner", std::nullopt}, {"never set", std::nullopt}});
    const Values expected{{"red", 0.0}, {"turn", "Ann"}, {"over", false}};
    EXPECT_EQ(host().room().values, expected);
    EXPECT_TRUE(eventually([&] { return early.room().values == expected; }));
    EXPECT_EQ(spectator().room().values, expected);
    EXPECT_THAT([&] { early.set_values({{"red", 9}}); }, IsRefused("only a host"));
}

TEST_F(Games, ValuesOutlastGoingBackAndARestartButNotTheirScene) {
    start(rink()).save("start");
    step(10);
    const Values score{{"red", 1}};
    host().set_values({{"red", 1}});
    host().rewind(5);
    host().restore("start");
    host().reset();
    EXPECT_EQ(host().room().values, score);
    host().create_room("copy", {.copy_of = "main"});
    EXPECT_EQ(join(Role::player, {.room = "copy"}).room().values, score);

    host().load({.built_in = "pendulum"});
    EXPECT_THAT(host().room().values, IsEmpty());
    host().undo();
    EXPECT_EQ(host().room().values, score);

    server().restart("pendulum");
    const Client later = player();
    EXPECT_TRUE(eventually([&] { return later.room().values == score; }));
    EXPECT_EQ(later.latest().structure->labels.at(0).text, "{red} : {blue}");
}

TEST_F(Games, OneBadValueRefusesThemAll) {
    start(rink());
    const auto setting = [this](const std::string& name, const Value& value) {
        return [this, name, value] { host().set_values({{"a good one", 1}, {name, value}}); };
    };
    EXPECT_THAT(setting("", 1), IsRefused("one line of 1 to 64 bytes"));
    EXPECT_THAT(setting(std::string(65, 'n'), 1), IsRefused("one line of 1 to 64 bytes"));
    EXPECT_THAT(setting("{red}", 1), IsRefused("no braces"));
    EXPECT_THAT(setting("red", NAN), IsRefused(R"("red" must be finite)"));
    EXPECT_THAT(setting("red", "a\nb"), IsRefused("without control characters"));
    EXPECT_THAT(setting("red", std::string(257, 't')), IsRefused("at most 256 bytes long, not 257"));
    EXPECT_THAT(spectator().room().values, IsEmpty());

    ValueChanges most;
    for (int i = 0; i < 256; ++i) most[std::to_string(1000 + i) + std::string(60, 'n')] = std::string(256, 't');
    host().set_values(most);
    EXPECT_THAT(setting("a good one", 1), IsRefused("at most 256 values"));
    host().set_values({{most.begin()->first, std::nullopt}, {"in its place", 1}});
    EXPECT_EQ(spectator().room().values.size(), 256);
}

TEST_F(Games, ALabelIsAddedSetRemovedAndBroughtBack) {
    start(rink());
    Client ann = player();
    const Added added = ann.add(Scene().label("", {.text = "Goal", .position = Vec2{1, 2}, .size = 0.25}).text());
    ASSERT_THAT(added.labels, ElementsAre(LabelId{2}));
    ann.set_label(LabelId{2}, R"({"position": [null, 3], "color": "#f00"})");
    const LabelInfo goal{.id = LabelId{2}, .color = 0xFF0000, .text = "Goal", .position = Vec2{1, 3}, .size = 0.25};
    EXPECT_EQ(labels().at(1), goal);

    EXPECT_THAT([&] { ann.set_label(LabelId{2}, R"({"position": null})"); }, IsRefused("from 0.5 to 8, not 0.25"));
    ann.set_label(LabelId{2}, R"({"position": null, "size": 1})");
    EXPECT_EQ(labels().at(1).position, std::nullopt);
    ann.undo();

    ann.apply(Batch().remove("score").remove_label(LabelId{2}));
    EXPECT_THAT(labels(), IsEmpty());
    EXPECT_THAT(ann.undo().summary, HasSubstr(R"(brought back label "score")"));
    EXPECT_EQ(labels().at(1), goal);

    host().reset();
    EXPECT_EQ(labels().size(), 1);
    EXPECT_THAT(ann.add_numbered(R"({"labels": [{"name": "score", "text": "x"}]})").labels, ElementsAre(LabelId{3}));
}

TEST_F(Games, AnExportHasTheLabelsAndGroups) {
    start(rink().label("", {.text = R"(é "{{")", .position = Vec2{1, 2}}));
    host().add(R"({"ropes": [{"name": "net", "a": [5, 0], "b": [6, 0], "beads": 2, "group": 2, "passes": [2, 0]}]})");
    const std::shared_ptr<const Structure> before = host().state().structure;
    EXPECT_EQ(before->find_body("net.bead2")->group, 2);
    EXPECT_EQ(before->find_body("net.bead2")->passes, (Groups{0, 2}));
    EXPECT_EQ(before->labels.at(0).anchor, Anchor::top_left);

    host().load({.text = host().export_scene()});
    const std::shared_ptr<const Structure> after = host().state().structure;
    EXPECT_EQ(after->labels, before->labels);
    EXPECT_EQ(after->bodies, before->bodies);
    EXPECT_EQ(after->walls, before->walls);
}

TEST_F(Games, AMistakeInALabelOrAGroupIsNamed) {
    start(rink());
    const auto adding = [this](const char* piece) { return [this, piece] { host().add(piece); }; };
    const auto setting = [this](const char* fields) { return [this, fields] { host().set("puck", fields); }; };
    EXPECT_THAT(adding(R"({"labels": [{}]})"), IsRefused("labels[0].text: is required"));
    EXPECT_THAT(adding(R"({"labels": [{"text": "a\nb"}]})"), IsRefused("one line without control characters"));
    EXPECT_THAT(adding(R"({"labels": [{"text": "a", "anchor": "north"}]})"),
                IsRefused(R"(one of "center", "top-left")"));
    EXPECT_THAT(adding(R"({"labels": [{"text": "a", "name": "puck"}]})"), IsRefused("already used by a body"));
    EXPECT_THAT(setting(R"({"group": "puck"})"), IsRefused("group: must be a whole number from 0 to 31"));
    EXPECT_THAT(setting(R"({"passes": 1})"), IsRefused("such as [1, 2], not 1"));
    EXPECT_THAT(setting(R"({"passes": [1, 32]})"), IsRefused("but holds 32"));
}

TEST_F(Games, GroupsAreSetAndUndoneWhileTheWorldRuns) {
    start(rink());
    EXPECT_THAT(step(60, Batch().push("puck", {2, 0})).body("puck"), IsNear({1, 0}));
    host().set("line", R"({"passes": []})");
    EXPECT_THAT(step(60, Batch().push("puck", {-4, 0})).body("puck"), IsNear({1.2, 0}));
    host().undo();
    EXPECT_THAT(step(60, Batch().push("puck", {-4, 0})).body("puck"), IsNear({-0.8, 0}));
}

TEST_F(Games, ARefereeHearsWhoJoinsAndWhoIsKicked) {
    start(rink()).subscribe({.presence = true});
    const Client ann = player("Ann");
    host().kick("Ann");
    for (const Event::Kind kind : {Event::Kind::joined, Event::Kind::departed}) {
        const Event event = host().next_event(patience).value();
        EXPECT_EQ(event.kind, kind);
        EXPECT_EQ(event.person.id, ann.me().id);
        EXPECT_EQ(event.person.name, "Ann");
    }
}

TEST(LabelText, ShowsValuesInPlaceOfTheirNames) {
    const Values values{{"red", 100'000}, {"sum", 0.1 + 0.2}, {"zero", -0.0}, {"on", true}, {"who is", "{red}"}};
    const auto shown = [&](const char* text) { return text_of(LabelInfo{.text = text}, values); };
    EXPECT_EQ(shown("{red}:{sum} {zero} {on} {who is}"), "100000:0.3 0 true {red}");
    EXPECT_EQ(shown("{{red}} {{{red}}} {} } {a{on} {"), "{red} {100000} {} } {atrue {");
    EXPECT_EQ(shown("{red} : {blue}"), std::nullopt);
    EXPECT_EQ(values_not_shown({{.text = "{red} {blue}"}, {.text = "{sum}{zero}{on}{who is}"}}, values),
              (Values{{"red", 100'000}}));
}

}  // namespace
}  // namespace tautline::testing
