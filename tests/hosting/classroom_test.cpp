#include "tests/hosting/sandbox.hpp"

// Managing a class through the SDK, on a real server with a data folder.
namespace tautline::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Field;

using Classroom = RoomTest;

ConnectionStatus end_of(const Client& client) {
    EXPECT_TRUE(eventually([&] { return client.status().ended.has_value(); }));
    return client.status();
}

TEST_F(Classroom, PupilsAreMutedSentOnRemovedAndReadmitted) {
    start(space()).create_room("lab", {.copy_of = "main", .rules = {.locked = true}});
    const auto ada_in = [this](const std::string& room) {
        return join(Role::player, {.room = room, .name = "Ada", .key = "ada's key", .subscription = {.people = true}});
    };
    Client ada = ada_in("main");
    EXPECT_THAT([&] { return ada_in("lab"); }, is_refused(ErrorCode::locked));
    host().mute("Ada");
    host().send_to_room({"Ada"}, "lab");
    EXPECT_EQ(end_of(ada).ended.value().code(), ErrorCode::moved);

    ada = ada_in(end_of(ada).moved_to);
    EXPECT_TRUE(ada.me().muted);
    EXPECT_THAT([&] { ada.say("hello"); }, is_refused(ErrorCode::forbidden, "muted"));
    host().mute("Ada", false);
    ada.say("hello");
    EXPECT_FALSE(ada.me().muted);

    host().kick_from_all_rooms("Ada");
    EXPECT_EQ(end_of(ada).ended.value().code(), ErrorCode::kicked);
    EXPECT_THAT([&] { return ada_in("main"); }, is_refused(ErrorCode::kicked));
    EXPECT_THAT(host().server_status().removed, ElementsAre(Field(&Person::name, "Ada")));
    host().readmit("Ada");
    EXPECT_TRUE(ada_in("lab").room().rules.locked);
}

TEST_F(Classroom, PlayersOnSeveralThreadsArePairedInMatchesThatOutlastARestartAndThenClose) {
    const RuleChanges rules{.unlisted = true, .code = "owl", .seats = 2, .matches = 6};
    start(space(), {.network_threads = 3}).create_room("game", {.copy_of = "main", .rules = rules});
    const auto play = [this] {
        return join(Role::player, {.transport = Transport::udp, .room = "game", .code = "owl"});
    };
    std::vector<std::future<Client>> joining(12);
    for (std::future<Client>& player : joining) player = std::async(std::launch::async, play);
    std::map<std::string, std::vector<Client>> pairs;
    for (std::future<Client>& player : joining) {
        Client client = player.get();
        client.push("ball", {1, 0});
        pairs[client.status().room].push_back(std::move(client));
    }
    ASSERT_EQ(pairs.size(), 6);
    for (auto& [room, pair] : pairs) EXPECT_EQ(pair.at(1).state().body("ball").velocity.x, 2 * 1.0 / 2) << room;
    EXPECT_THAT(play, is_refused(ErrorCode::room_full, "allows 6"));
    EXPECT_THAT([this] { return join(Role::player, {.room = "game#1"}); }, is_refused(ErrorCode::wrong_code));
    EXPECT_THAT(player().rooms(), ElementsAre(Field(&RoomStatus::name, "main")));

    Client last = std::move(pairs.at("game#6").front());
    pairs.erase("game#6");
    for (const auto& [room, pair] : pairs) join(Role::host, {.room = room}).set_rules({.close_after = 1});
    pairs.clear();
    EXPECT_TRUE(eventually([this] { return host().rooms().size() == 3; }));
    const std::uint64_t before = last.status().player;
    server().restart(space().text());
    EXPECT_EQ(last.state().body("ball").velocity.x, 1);
    EXPECT_EQ(last.status().room, "game#6");
    EXPECT_EQ(last.status().player, before);
}

TEST_F(Classroom, ARuleForAllRoomsIsStoredAndALockLetsItsPeopleBackAfterARestart) {
    start(space()).create_room("lab", {.copy_of = "main"});
    Client ada = join(Role::player, {.room = "lab"});
    host().set_rules_in_all_rooms({.max_bodies = 9, .locked = true});
    server().restart(space().text());
    ada.push("ball", {1, 0});
    EXPECT_THAT(ada.rooms(), Each(Field(&RoomStatus::rules, Field(&Rules::max_bodies, 9))));
    EXPECT_THAT([&] { return join(Role::player, {.room = "lab"}); }, is_refused(ErrorCode::locked));
}

TEST_F(Classroom, ARoomThatRefusesIsNamedAndTheOthersGoAhead) {
    start(space()).create_room("lab", {.manual_clock = false});
    const auto lab_is_paused = [this] { return host().rooms().at(0).clock.paused; };
    host().pause_all_rooms();
    EXPECT_TRUE(lab_is_paused());
    EXPECT_THAT([&] { host().resume_all_rooms(); }, is_refused(ErrorCode::invalid, R"(1 of 2 rooms; "main")"));
    EXPECT_FALSE(lab_is_paused());
}

}  // namespace
}  // namespace tautline::testing
