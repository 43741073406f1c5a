#include "server/net/lobby/census.hpp"
#include "tests/net/crowd_fixture.hpp"

namespace tautline::testing {
namespace {

class Seating : public CrowdTest {
protected:
    Seating() {
        lobby->open_match = [](const std::string& /*original*/, const std::string& name, const v1::Rules& rules) {
            v1::RoomInfo info;
            *info.mutable_rules() = rules;
            return room_named(name, info);
        };
        lobby->submit_to_manager = [this](const room::Request& request) {
            closed.push_back(request.command.close_room().name());
            return true;
        };
        lobby->open(room_named("game", {}));
    }

    static std::shared_ptr<net::ServedRoom> room_named(const std::string& name, const v1::RoomInfo& info) {
        const auto first = std::make_shared<const Snapshot>(falling_snapshot(falling_structure(1), 0));
        return std::make_shared<net::ServedRoom>(name, net::Feed(first, 20), net::RoomHooks{}, info);
    }

    void set_rules(const std::function<void(v1::Rules&)>& change) {
        v1::RoomInfo info;
        change(*info.mutable_rules());
        lobby->rooms.at("game")->publish({.info = info});
    }

    void allow_matches(std::uint32_t matches) {
        set_rules([matches](v1::Rules& rules) {
            rules.set_seats(2);
            rules.set_matches(matches);
        });
    }

    Guest& enter(const std::string& key, const std::string& code = "", const std::string& room = "game") {
        return join([&](v1::Hello& hello) {
            hello.set_room(room);
            hello.set_key(key);
            hello.set_code(code);
            hello.set_spectator(key == "spectator");
            if (key == "host") hello.set_host_token("token");
        });
    }

    /// The room that it is in, or else the reason why not.
    static std::string fate_of(Guest& guest) {
        guest.read();
        const std::optional<v1::Close>& close = guest.session.close_reason();
        return close ? v1::Close::Reason_Name(close->reason()) : guest.welcome.room_name();
    }

    void tend_for(std::chrono::seconds span) {
        for (const Time end = now + span; now < end;)
            lobby->tend(now += std::chrono::seconds(1), std::chrono::seconds(1));
    }

    std::vector<std::string> closed;
};

TEST_F(Seating, ASeatIsForAPersonAndOnlyPlayersNeedOne) {
    set_rules([](v1::Rules& rules) { rules.set_seats(1); });
    Guest& first_tab = enter("ada");
    Guest& second_tab = enter("ada");
    EXPECT_EQ(fate_of(second_tab), "game");
    EXPECT_EQ(fate_of(enter("host")), "game");
    EXPECT_EQ(fate_of(enter("spectator")), "game");
    first_tab.session.leave(now);
    EXPECT_EQ(fate_of(enter("bob")), "ROOM_FULL");
    second_tab.session.leave(now);
    EXPECT_EQ(fate_of(enter("bob")), "game");
    EXPECT_EQ(fate_of(resume(second_tab)), "ROOM_FULL");
}

TEST_F(Seating, ACodeIsNeededByAllButHostsAndCannotBeGuessedQuickly) {
    set_rules([](v1::Rules& rules) { rules.set_code("Blue Owl"); });
    EXPECT_EQ(fate_of(enter("ada")), "WRONG_CODE");
    EXPECT_EQ(fate_of(enter("spectator")), "WRONG_CODE");
    EXPECT_EQ(fate_of(enter("host")), "game");
    EXPECT_EQ(fate_of(enter("ada", " blue OWL ")), "game");
    for (int guess = 0; guess < 30; ++guess) EXPECT_EQ(fate_of(enter("eve", std::to_string(guess))), "WRONG_CODE");
    EXPECT_EQ(fate_of(enter("eve", "Blue Owl")), "TOO_MANY_ATTEMPTS");
    EXPECT_EQ(fate_of(enter("host")), "game");
}

TEST_F(Seating, ListsShowCodesAndUnlistedRoomsOnlyToHosts) {
    set_rules([](v1::Rules& rules) { rules.set_code("owl"); });
    const v1::RoomStatus listed = lobby->list(false).rooms(0);
    EXPECT_TRUE(listed.needs_code());
    EXPECT_EQ(listed.rules().code(), "");
    EXPECT_EQ(lobby->list(true).rooms(0).rules().code(), "owl");
    set_rules([](v1::Rules& rules) { rules.set_unlisted(true); });
    EXPECT_EQ(lobby->list(false).rooms_size(), 1);
    EXPECT_EQ(lobby->list(true).rooms_size(), 2);
}

TEST_F(Seating, OneWhoCameBeforeTheRulesWereKnownMustTryAgain) {
    Guest& early = enter("ada");
    set_rules([](v1::Rules& rules) { rules.set_code("owl"); });
    EXPECT_EQ(fate_of(early), "SERVER_FULL");
    early.session.leave(now);
    EXPECT_EQ(fate_of(join([&](v1::Hello& hello) {
                  hello.set_room("game");
                  hello.set_code("owl");
                  hello.mutable_resume()->set_player_id(early.welcome.player_id());
                  hello.mutable_resume()->set_token(early.welcome.resume_token());
              })),
              "game");
}

TEST_F(Seating, MatchesFillInPairsUpToTheirLimit) {
    allow_matches(2);
    EXPECT_EQ(fate_of(enter("a")), "game#1");
    EXPECT_EQ(fate_of(enter("b")), "game#1");
    EXPECT_EQ(fate_of(enter("c")), "game#2");
    EXPECT_EQ(fate_of(enter("a")), "game#1") << "a second tab";
    EXPECT_EQ(fate_of(enter("d", "", "game#1")), "ROOM_FULL");
    EXPECT_EQ(fate_of(enter("d")), "game#2");
    EXPECT_EQ(fate_of(enter("e")), "ROOM_FULL");
    EXPECT_EQ(fate_of(enter("host")), "game");
}

TEST_F(Seating, AMatchHoldsASeatForAWhile) {
    allow_matches(9);
    enter("a");
    enter("b").session.leave(now);
    EXPECT_EQ(fate_of(enter("c")), "game#2");
    Guest& back = enter("b");
    EXPECT_EQ(fate_of(back), "game#1");
    back.session.leave(now);
    enter("d");
    now += net::seat_hold;
    EXPECT_EQ(fate_of(enter("e")), "game#1");
}

TEST_F(Seating, ANewcomerGetsNeitherAFinishedMatchNorOneWithAnotherCode) {
    allow_matches(3);
    enter("a").session.leave(now);
    now += net::seat_hold;
    EXPECT_EQ(fate_of(enter("b")), "game#2");
    v1::RoomInfo secret = lobby->rooms.at("game#2")->info();
    secret.mutable_rules()->set_code("owl");
    lobby->rooms.at("game#2")->publish({.info = secret});
    EXPECT_EQ(fate_of(enter("c")), "game#3");
    enter("d");
    EXPECT_EQ(fate_of(enter("e")), "game#1") << "no other can be made";
}

TEST_F(Seating, BeingSentWaivesASeatAndBeingReadmittedDoesNot) {
    set_rules([](v1::Rules& rules) { rules.set_seats(1); });
    v1::PersonRef ada;
    ada.set_id(enter("ada").welcome.person().id());
    lobby->moderation.kick(ada, *lobby->rooms.at("game"), now);
    EXPECT_EQ(fate_of(enter("bob")), "game");
    const auto rule = [this](const v1::Command& command) {
        lobby->moderation.apply(lobby->moderation.rule_on(command, net::census_of(lobby->rooms), now), now);
    };
    v1::Command command;
    *command.mutable_readmit() = ada;
    rule(command);
    EXPECT_EQ(fate_of(enter("ada")), "ROOM_FULL");
    enter("ada", "", "main");
    command.mutable_send_to_room()->set_room("game");
    *command.mutable_send_to_room()->add_people() = ada;
    rule(command);
    EXPECT_EQ(fate_of(enter("ada")), "game");
}

TEST_F(Seating, AMatchClosesWhenOnlyItsRefereeHasBeenThereForAWhile) {
    allow_matches(1);
    Guest& ada = enter("ada");
    enter("host", "", "game#1");
    tend_for(2 * net::usual_close_after);
    ada.session.leave(now);
    tend_for(net::usual_close_after);
    EXPECT_THAT(closed, ::testing::IsEmpty());
    tend_for(std::chrono::seconds(5));
    EXPECT_THAT(closed, ::testing::ElementsAre("game#1"));
    EXPECT_EQ(fate_of(enter("ada", "", "game#1")), "UNKNOWN_ROOM");
    EXPECT_EQ(fate_of(enter("ada")), "game#2");
}

TEST_F(Seating, AHostKeepsAnyOtherRoomOpen) {
    set_rules([](v1::Rules& rules) { rules.set_close_after(5); });
    Guest& host = enter("host");
    tend_for(std::chrono::seconds(20));
    EXPECT_THAT(closed, ::testing::IsEmpty());
    host.session.leave(now);
    for (int visit = 0; visit < 5; ++visit) {
        tend_for(std::chrono::seconds(3));
        enter("host").session.leave(now);
    }
    EXPECT_THAT(closed, ::testing::IsEmpty());
    tend_for(std::chrono::seconds(6));
    EXPECT_THAT(closed, ::testing::ElementsAre("game"));
}

}  // namespace
}  // namespace tautline::testing
