#include <random>

#include "client/sdk/src/room_replica.hpp"
#include "tests/net/crowd_fixture.hpp"

namespace tautline::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Names = std::vector<std::string>;

class People : public CrowdTest {
protected:
    Guest& join_as(const std::string& name, bool takes_changes = true, bool follows = true) {
        return join([&](v1::Hello& hello) {
            hello.mutable_profile()->set_name(name);
            hello.mutable_subscription()->set_people(follows);
            hello.mutable_subscription()->set_messages(follows);
            hello.set_people_changes(takes_changes);
        });
    }

    void rename(Guest& guest, const std::string& name) {
        command(guest, [&](v1::Command& command) { command.mutable_set_profile()->set_name(name); });
        guest.read();
    }

    static Names known_to(const Guest& guest) {
        RoomReplica replica;
        for (const Message& message : guest.heard) replica.hear(message);
        Names names;
        for (const Person& person : replica.people) names.push_back(person.name);
        return names;
    }
};

TEST_F(People, ChangesAreMergedAndNeedNoBeat) {
    Guest& ann = join_as("Ann");
    Guest& bob = join_as("Bob");
    ann.read();
    ann.heard.clear();
    bob.session.leave(now);
    join_as("Passer-by").session.leave(now);
    Guest& cy = join_as("Cy");
    for (int i = 1; i <= 100; ++i) rename(cy, "Cy " + std::to_string(i));
    wait();

    ASSERT_EQ(ann.heard.size(), 1);
    const v1::PeopleChange& change = ann.heard[0].people_change();
    EXPECT_THAT(change.left(), ElementsAre(bob.welcome.person().id()));
    ASSERT_EQ(change.people_size(), 1);
    EXPECT_EQ(change.people(0).name(), "Cy 100");
    wait(1s);
    EXPECT_FALSE(has_news);
}

TEST_F(People, APersonJoinsAndDepartsOnceWhateverTheirTabs) {
    Guest& referee = join([](v1::Hello& hello) { hello.mutable_subscription()->set_presence(true); });
    Guest& older = join_as("Older");
    const auto open_tab = [this]() -> Guest& { return join([](v1::Hello& hello) { hello.set_key("Ann's"); }); };
    const auto news = [this](Guest& guest) {
        wait();
        Names events;
        for (const Message& message : std::exchange(guest.heard, {})) {
            for (const v1::Event& event : message.events().events())
                events.push_back(v1::Event::Kind_Name(event.kind()));
        }
        return events;
    };
    EXPECT_THAT(news(referee), ElementsAre("JOINED"));  // Not its own.

    Guest& first = open_tab();
    Guest& second = open_tab();
    first.session.leave(now);
    Guest& replacing = resume(second);
    EXPECT_THAT(news(referee), ElementsAre("JOINED"));

    replacing.session.leave(now);
    resume(replacing);
    EXPECT_THAT(news(referee), ElementsAre("DEPARTED", "JOINED"));

    referee.welcome.set_next_event(room().events().end());  // It has had all so far.
    referee.session.leave(now);
    join_as("Passer-by").session.leave(now);
    EXPECT_THAT(news(resume(referee)), ElementsAre("JOINED", "DEPARTED"));
    EXPECT_THAT(news(older), ElementsAre());
}

TEST_F(People, EveryoneEndsWithTheSameListWhateverHappensAndWheneverTheyRead) {
    std::mt19937 random(7);
    std::vector<std::pair<Guest*, std::string>> present;
    std::vector<std::pair<Guest*, std::string>> away;
    const auto take_from = [&](auto& list) {
        const auto place = list.begin() + static_cast<std::ptrdiff_t>(random() % list.size());
        auto taken = std::move(*place);
        list.erase(place);
        return taken;
    };
    for (int turn = 0; turn < 600; ++turn) {
        const std::string name = "Name " + std::to_string(turn);
        const auto choice = present.size() < 2 ? 0 : random() % 6;
        if (choice == 0) present.emplace_back(&join_as(name, random() % 2 == 0), name);
        if (choice == 1) away.emplace_back(take_from(present)).first->session.leave(now);
        if (choice == 2 && !away.empty()) {
            const auto [earlier, kept_name] = take_from(away);
            present.emplace_back(&resume(*earlier), kept_name);
        }
        auto& [someone, its_name] = present[random() % present.size()];
        if (choice == 3) rename(*someone, its_name = name);
        if (choice == 4) someone->read();
        if (choice == 5) wait();
    }
    wait(2s);
    Names expected;
    for (const auto& [guest, name] : present) expected.push_back(name);
    ASSERT_GT(expected.size(), 20);
    for (const auto& [guest, name] : present) EXPECT_EQ(known_to(*guest), expected) << name;
}

TEST_F(People, WholeListsKeepToTheirRateButComeBeforeAReply) {
    for (int i = 0; i < 200; ++i) join_as(std::string(100, 'x'), true, false);
    Guest& old = join_as("Old", false);
    Guest& restless = join_as("Restless", true, false);
    for (int i = 0; i < 200; ++i) {  // For 10 s.
        rename(restless, std::to_string(i));
        wait();
    }
    std::size_t bytes = 0;
    for (const Message& message : old.heard) bytes += message.has_people() ? message.ByteSizeLong() : 0;
    EXPECT_NEAR(static_cast<double>(bytes), 10 * net::people_list_rate, 25'000);  // Give or take a list.
    EXPECT_EQ(old.count(Message::kPeopleChange), 0);

    rename(old, "Renamed");
    EXPECT_EQ(known_to(old).at(200), "Renamed");
    rename(restless, "Last");
    wait(3s);
    EXPECT_EQ(known_to(old).back(), "Last");
}

TEST_F(People, OnePersonOnTwoConnectionsIsListedOnceUntilBothEnd) {
    Guest& ann = join_as("Ann");
    const auto as_bob = [](v1::Hello& hello) {
        hello.set_key("bob's");
        hello.mutable_profile()->set_name("Bob");
    };
    Guest& first = join(as_bob);
    Guest& second = join(as_bob);
    first.session.leave(now);
    wait();
    EXPECT_THAT(known_to(ann), ElementsAre("Ann", "Bob"));
    second.session.leave(now);
    wait();
    EXPECT_THAT(known_to(ann), ElementsAre("Ann"));
}

TEST(PeopleList, ListsThoseBeyondItsLimitAsPlacesFallFreeAndForgetsOldDepartures) {
    net::PeopleList list;
    v1::Person person;
    const auto add = [&](std::uint64_t id) {
        person.set_id(id);
        list.set(person);
    };
    for (std::uint64_t id = 1; id <= net::PeopleList::max_listed + 2; ++id) add(id);
    EXPECT_EQ(list.people().people_size(), net::PeopleList::max_listed);
    const std::uint64_t full = list.version();
    list.remove(net::PeopleList::max_listed + 1);
    list.remove(1);
    const v1::PeopleChange change = decoded(list.change_message(full)).people_change();
    EXPECT_THAT(change.left(), ElementsAre(1));
    ASSERT_EQ(change.people_size(), 1);
    EXPECT_EQ(change.people(0).id(), net::PeopleList::max_listed + 2);

    for (int i = 0; i < 5000; ++i) {
        list.remove(2);
        add(2);
    }
    EXPECT_FALSE(list.remembers(full));
}

TEST_F(People, PointersMessagesAndKicksNeedNoBeat) {
    Guest& ann = join_as("Ann");
    Guest& bob = join_as("Bob");
    Guest& host = join([](v1::Hello& hello) { hello.set_host_token("token"); });
    wait(1s);
    v1::ClientMessage point;
    point.mutable_point()->mutable_position()->set_x(3);
    send(bob, point);
    wait();
    EXPECT_EQ(ann.heard.back().pointers().pointers().at(0).position().x(), 3);

    command(bob, [](v1::Command& command) { command.mutable_say()->set_text("hello"); });
    wait();
    EXPECT_EQ(ann.heard.back().events().events().at(0).text(), "hello");

    command(host, [](v1::Command& command) { command.mutable_kick()->set_name("Bob"); });
    wait();
    EXPECT_EQ(bob.heard.back().close().reason(), v1::Close::KICKED);
    EXPECT_THAT(known_to(ann), ElementsAre("Ann", "Host"));
    EXPECT_EQ(ann.heard.back().pointers().pointers_size(), 0);
}

TEST_F(People, EventsLastTheirLifetimeWithoutBeats) {
    Guest& ann = join_as("Ann");
    Guest& bob = join_as("Bob");
    ann.session.leave(now);
    command(bob, [](v1::Command& command) { command.mutable_say()->set_text("hello"); });
    room().tend(now, 2s);
    const auto first_event_after = [&](Duration span) {
        room().tend(now += span, span);
        Guest& back = resume(ann);
        back.read();
        return std::ranges::find_if(back.heard, &Message::has_events)->events().events().at(0).kind();
    };
    EXPECT_EQ(first_event_after(net::EventLog::lifetime - 1s), v1::Event::MESSAGE);
    EXPECT_EQ(first_event_after(1s), v1::Event::GAP);
}

TEST_F(People, ASubscriptionThatIsRefusedChangesNothing) {
    Guest& ann = join_as("Ann");
    const auto subscribe = [&] {
        command(ann, [](v1::Command& command) { command.mutable_subscribe()->set_impacts(true); });
        ann.read();
    };
    ann.read();
    ann.heard.clear();
    room_has_room = false;
    subscribe();
    ASSERT_EQ(ann.heard.size(), 1);
    EXPECT_EQ(ann.heard[0].reply().refusal().reason(), v1::Refusal::BUSY);
    EXPECT_FALSE(attendance.interest.impacts());
    join_as("Bob", true, false);
    wait();
    EXPECT_EQ(ann.count(Message::kPeopleChange), 1);

    room().hooks.submit = [this](const room::Request&) { return attendance.interest.impacts(); };
    subscribe();
    EXPECT_EQ(ann.count(Message::kReply), 1);
    EXPECT_FALSE(attendance.interest.people());
}

TEST_F(People, TheRoomReportsForThoseWhoAreAwayUntilTheirPlaceIsGivenUp) {
    join([](v1::Hello& hello) { hello.mutable_subscription()->set_zones(true); }).session.leave(now);
    EXPECT_EQ(attendance.clients, 0);
    EXPECT_TRUE(attendance.interest.zones());
    lobby->roster.give_up_places(now + net::resume_limit);
    EXPECT_FALSE(attendance.interest.zones());
}

TEST_F(People, AGrabEndsWhenItsConnectionIsReplacedButAStepGoesOn) {
    Guest& ann = join();
    command(ann, [](v1::Command& command) { command.mutable_grab(); });
    command(ann, [](v1::Command& command) { command.mutable_step(); });
    Guest& back = resume(ann);
    ann.session.leave(now);
    ASSERT_EQ(submitted.size(), 3);
    EXPECT_TRUE(submitted[2].command.has_let_go());
    EXPECT_EQ(submitted[2].actor.person, submitted[0].actor.person);
    EXPECT_FALSE(submitted[2].is_departure());
    EXPECT_EQ(departures, 0);

    for (const room::Request& request : submitted) {
        room::Outcome outcome;
        outcome.reply.set_number(request.command.number());
        lobby->deliver(request.player, outcome);
    }
    back.read();
    EXPECT_EQ(back.count(Message::kReply), 2);
}

TEST_F(People, AClosedRoomKeepsNothingForThoseWhoMayResume) {
    std::shared_ptr<const Snapshot> world = still_snapshot(100, 2);
    const std::weak_ptr<const Structure> structure = world->structure;
    auto of_the_runner = std::make_shared<int>();
    const std::weak_ptr<int> runner = of_the_runner;
    room().hooks.expel = [held = std::move(of_the_runner)](PersonId) {};
    Guest& ann = join();
    beat(std::move(world));

    room().close();
    room().publish({.snapshot = still_snapshot(100, 3), .on_beat = true});  // One that was on its way.
    ann.read();
    ann.session.leave(now);
    EXPECT_TRUE(structure.expired());
    EXPECT_TRUE(runner.expired());
    EXPECT_TRUE(room().feed.latest().bodies.empty());
    EXPECT_EQ(resume(ann).heard.at(0).close().reason(), v1::Close::ROOM_CLOSED);
}

TEST_F(People, ANameMustShow) {
    for (const char* blank : {"\u200b", "\u00a0", "\u3164", " \u2003\u3000", "\u200d\ufe0f", "\ufeff", "\u2800",
                              "\u00ad", "\u115f\u1160", "\uffa0", "\U000e0041", "\u2060\u180e"}) {
        EXPECT_THAT(join_as(blank).heard.at(0).close().message(), HasSubstr("can be seen, unlike \"\\x"));
    }
    for (const char* name : {"👩\u200d👩\u200d👧", "❤\ufe0f", "علی\u200cرضا", "山田\u3000太郎", "Jean\u00a0Luc"}) {
        EXPECT_EQ(join_as(name).welcome.person().name(), name);
    }
}

TEST(QuotedName, CannotEndItsOwnQuotes) {
    EXPECT_EQ(room::quoted_name(R"(a" in main) left \)"), R"("a\" in main) left \\")");
    EXPECT_EQ(room::quoted_name("two\nlines"), R"("two\x0alines")");
}

}  // namespace
}  // namespace tautline::testing
