#include "server/net/rooms/room_output.hpp"
#include "server/room/events.hpp"
#include "tests/net/crowd_fixture.hpp"

// What hosts decide about people, and commands for all rooms, in the rooms "main" and "lab".
namespace tautline::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr auto admitted = v1::Close::REASON_UNSPECIFIED;
constexpr auto applied = v1::Refusal::REASON_UNSPECIFIED;

class TwoRooms : public CrowdTest {
protected:
    TwoRooms() {
        open("lab");
        set_lock("main", false);
        set_lock("lab", false);
        lobby->started = now;
    }

    void open(const std::string& name) {
        lobby->rooms[name] = std::make_shared<net::ServedRoom>(name, net::Feed(still_snapshot(), 20), room().hooks);
    }

    void set_lock(const std::string& name, bool locked) {
        v1::RoomInfo info;
        info.mutable_rules()->set_locked(locked);
        lobby->rooms.at(name)->publish({.info = info});
    }

    /// The name is also the key.
    Guest& enter(const std::string& name, const std::string& where = "main", bool claims_return = false) {
        return join([&](v1::Hello& hello) {
            hello.set_key(name);
            hello.mutable_profile()->set_name(name);
            hello.set_room(where);
            if (name == "Host") hello.set_host_token("token");
            if (claims_return) hello.mutable_resume()->set_token("from before");
        });
    }

    static v1::Close fate(Guest& guest) {
        guest.read();
        return guest.heard.empty() ? v1::Close() : guest.heard.back().close();
    }

    v1::Close::Reason knock(const std::string& name, const std::string& where = "main") {
        return fate(enter(name, where)).reason();
    }

    static std::vector<v1::Reply> replies(Guest& guest) {
        guest.heard.clear();
        guest.read();
        std::vector<v1::Reply> all;
        for (const Message& message : guest.heard) {
            if (message.has_reply()) all.push_back(message.reply());
        }
        return all;
    }

    v1::Refusal::Reason ask(Guest& guest, const std::function<void(v1::Command&)>& fill) {
        command(guest, fill);
        return replies(guest).at(0).refusal().reason();
    }

    v1::Refusal::Reason kick(const std::string& name, bool everywhere) {
        return ask(host, [&](v1::Command& command) {
            command.mutable_kick()->set_name(name);
            command.set_all_rooms(everywhere);
        });
    }

    v1::Refusal::Reason readmit(const std::string& name) {
        return ask(host, [&](v1::Command& command) { command.mutable_readmit()->set_name(name); });
    }

    v1::Refusal::Reason mute(const std::string& name, bool muted) {
        return ask(host, [&](v1::Command& command) {
            command.mutable_mute()->mutable_person()->set_name(name);
            command.mutable_mute()->set_muted(muted);
        });
    }

    v1::Refusal::Reason send_to(const std::string& where, const std::vector<std::uint64_t>& people) {
        return ask(host, [&](v1::Command& command) {
            command.mutable_send_to_room()->set_room(where);
            for (const std::uint64_t id : people) command.mutable_send_to_room()->add_people()->set_id(id);
        });
    }

    v1::Refusal::Reason talk(Guest& guest) {
        return ask(guest, [](v1::Command& command) { command.mutable_say()->set_text("hello"); });
    }

    static std::uint64_t id(const Guest& guest) { return guest.welcome.person().id(); }

    Guest& host = enter("Host");
};

using Removal = TwoRooms;

TEST_F(Removal, FromOneRoomIsOnlyFromThatAndPasses) {
    Guest& here = enter("Ada");
    Guest& there = enter("Ada", "lab");
    EXPECT_EQ(kick("Ada", false), applied);
    EXPECT_EQ(fate(here).reason(), v1::Close::KICKED);
    EXPECT_EQ(fate(there).reason(), admitted);
    EXPECT_EQ(knock("Ada"), v1::Close::KICKED);
    EXPECT_EQ(lobby->status(now).removed_size(), 1);
    now += net::kick_time;
    EXPECT_EQ(knock("Ada"), admitted);
    EXPECT_EQ(lobby->status(now).removed_size(), 0);
}

TEST_F(Removal, FromAllRoomsHoldsForEverySessionUntilItIsTakenBack) {
    Guest& there = enter("Ada", "lab");
    Guest& away = enter("Ada");
    away.session.leave(now);
    EXPECT_EQ(kick("Ada", true), applied);
    EXPECT_EQ(fate(there).reason(), v1::Close::KICKED);
    EXPECT_EQ(fate(resume(away)).reason(), v1::Close::KICKED);
    now += 2h;
    EXPECT_EQ(knock("Ada"), v1::Close::KICKED);
    EXPECT_EQ(knock("Ada", "lab"), v1::Close::KICKED);
    EXPECT_EQ(lobby->status(now).removed(0).name(), "Ada");
    EXPECT_EQ(lobby->list(false).removed_size(), 0);

    set_lock("lab", true);
    EXPECT_EQ(readmit("Bo"), v1::Refusal::UNKNOWN_PERSON);
    EXPECT_EQ(readmit("Ada"), applied);
    EXPECT_EQ(knock("Ada", "lab"), admitted);
    EXPECT_EQ(knock("Ada"), admitted);
    EXPECT_EQ(kick("Host", true), v1::Refusal::FORBIDDEN);
}

using Muting = TwoRooms;

TEST_F(Muting, HoldsInOtherTabsAndRoomsAndCanEndWhileTheyAreGone) {
    Guest& there = enter("Ada", "lab");
    EXPECT_EQ(mute("Ada", true), applied);
    Guest& later = enter("Ada");
    EXPECT_TRUE(later.welcome.person().muted());
    EXPECT_TRUE(lobby->rooms.at("lab")->people().people().people(0).muted());
    EXPECT_EQ(talk(there), v1::Refusal::FORBIDDEN);
    EXPECT_EQ(talk(later), v1::Refusal::FORBIDDEN);
    EXPECT_EQ(talk(enter("Bo")), applied);

    there.session.leave(now);
    later.session.leave(now);
    EXPECT_EQ(mute("Ada", false), applied);
    EXPECT_EQ(talk(resume(there)), applied);
    EXPECT_EQ(talk(enter("Ada")), applied);
    EXPECT_EQ(mute("Host", true), v1::Refusal::FORBIDDEN);
}

using Lock = TwoRooms;

TEST_F(Lock, AdmitsHostsAndThoseWhoWereInside) {
    enter("Ada", "lab").session.leave(now);  // She is reloading just then.
    Guest& bo = enter("Bo", "lab");
    set_lock("lab", true);
    bo.session.leave(now);
    now += 2 * net::resume_limit;
    EXPECT_EQ(knock("Ada", "lab"), admitted);
    EXPECT_EQ(knock("Bo", "lab"), admitted);
    EXPECT_EQ(knock("Host", "lab"), admitted);
    EXPECT_EQ(knock("Cy", "lab"), v1::Close::LOCKED);
    EXPECT_EQ(fate(enter("Cy", "lab", true)).reason(), v1::Close::LOCKED);
    EXPECT_TRUE(lobby->list(false).rooms(0).rules().locked());
    set_lock("lab", false);
    EXPECT_EQ(knock("Cy", "lab"), admitted);
}

TEST_F(Lock, KeepsOutSomeoneWhoWasSentThereAndHasLeft) {
    EXPECT_EQ(send_to("lab", {id(enter("Ada"))}), applied);
    enter("Ada", "lab").session.leave(now);
    now += 2 * net::resume_limit;
    enter("Ada");
    set_lock("lab", true);
    EXPECT_EQ(knock("Ada", "lab"), v1::Close::LOCKED);
}

TEST_F(Lock, FromBeforeARestartAdmitsThoseWhoComeBackEvenWhileTheRoomRecovers) {
    open("stored");
    Guest& stranger = enter("Cy", "stored");
    Guest& early = enter("Ada", "stored", true);
    set_lock("stored", true);
    EXPECT_EQ(fate(stranger).reason(), v1::Close::LOCKED);
    EXPECT_EQ(fate(early).reason(), admitted);
    EXPECT_EQ(fate(enter("Bo", "stored", true)).reason(), admitted);
    EXPECT_EQ(knock("Cy", "stored"), v1::Close::LOCKED);
    now += net::return_time;
    EXPECT_EQ(fate(enter("Di", "stored", true)).reason(), v1::Close::LOCKED);
    EXPECT_EQ(knock("Ada", "stored"), admitted);
    EXPECT_EQ(knock("Bo", "stored"), admitted);
}

using Sending = TwoRooms;

TEST_F(Sending, PassesALockAndLeadsBackFromOne) {
    Guest& ada = enter("Ada");
    Guest& bo = enter("Bo");
    bo.session.leave(now);
    set_lock("main", true);
    EXPECT_EQ(send_to("lab", {id(ada), id(bo)}), applied);
    set_lock("lab", true);
    EXPECT_EQ(fate(ada).reason(), v1::Close::MOVED);
    EXPECT_EQ(fate(ada).room(), "lab");
    EXPECT_EQ(fate(resume(bo)).room(), "lab");
    EXPECT_EQ(knock("Ada", "lab"), admitted);
    EXPECT_EQ(fate(enter("Ada")).room(), "lab");

    std::ignore = net::RoomOutput{.closed = {lobby->rooms.at("lab")}}.deliver(*lobby);
    EXPECT_EQ(knock("Ada"), admitted);
}

TEST_F(Sending, TwiceInARowEndsInTheSecondRoom) {
    Guest& ada = enter("Ada", "lab");
    open("other");
    EXPECT_EQ(send_to("other", {id(ada)}), applied);
    EXPECT_EQ(fate(ada).room(), "other");
    ada.session.leave(now);
    EXPECT_EQ(send_to("main", {id(ada)}), applied);
    EXPECT_EQ(fate(enter("Ada", "other")).room(), "main");
    EXPECT_EQ(knock("Ada"), admitted);
    EXPECT_EQ(knock("Ada", "lab"), admitted);  // She has arrived, and is free to wander.
}

TEST_F(Sending, IsAllOrNone) {
    Guest& ada = enter("Ada");
    EXPECT_EQ(send_to("nowhere", {id(ada)}), v1::Refusal::UNKNOWN_ROOM);
    EXPECT_EQ(send_to("lab", {id(ada), 7}), v1::Refusal::UNKNOWN_PERSON);
    EXPECT_EQ(send_to("lab", {id(ada), id(host)}), v1::Refusal::FORBIDDEN);
    EXPECT_EQ(send_to("lab", std::vector(net::max_people_sent + 1, id(ada))), v1::Refusal::OVER_LIMIT);
    EXPECT_EQ(send_to("main", {id(ada)}), applied);
    EXPECT_EQ(fate(ada).reason(), admitted);
}

TEST(PersonTable, ForgetsWhatWasSetLongestAgo) {
    net::PersonTable<int> table;
    for (std::uint64_t id = 1; id <= net::max_remembered_people; ++id) table.set(id, 0);
    table.set(1, 5);
    table.set(0, 0);
    EXPECT_EQ(table.entries().size(), net::max_remembered_people);
    EXPECT_EQ(*table.find(1), 5);
    EXPECT_EQ(table.find(2), nullptr);
}

class AllRooms : public TwoRooms {
protected:
    static constexpr std::size_t in_lab = 0, in_main = 1;  // In `submitted`, since rooms go by name.

    static void pause_all(v1::Command& command) {
        command.mutable_set_clock()->set_paused(true);
        command.set_all_rooms(true);
    }

    void answer(std::size_t which, v1::Refusal::Reason reason = applied) {
        const room::Request& request = submitted.at(which);
        room::Outcome outcome = room::refuse(request.command, reason, "no");
        if (reason == applied) outcome.reply.clear_refusal();
        outcome.reply.set_tick(100 + which);
        lobby->deliver(request.player, outcome);
    }

    v1::Reply outcome_of(v1::Refusal::Reason lab, v1::Refusal::Reason main) {
        submitted.clear();
        command(host, pause_all);
        answer(in_main, main);
        EXPECT_THAT(replies(host), IsEmpty());
        answer(in_lab, lab);
        const std::vector<v1::Reply> all = replies(host);
        EXPECT_EQ(all.size(), 1);
        return all.at(0);
    }
};

TEST_F(AllRooms, AnswersOnceWithTheWorstThatAnyRoomSaid) {
    const v1::Reply fine = outcome_of(applied, applied);
    EXPECT_FALSE(fine.has_refusal());
    EXPECT_EQ(fine.number(), 1);
    EXPECT_EQ(fine.tick(), 100 + in_main);
    EXPECT_EQ(outcome_of(v1::Refusal::NOT_STORED, applied).refusal().reason(), v1::Refusal::NOT_STORED);
    const v1::Refusal mixed = outcome_of(v1::Refusal::INVALID, v1::Refusal::NOT_STORED).refusal();
    EXPECT_EQ(mixed.reason(), v1::Refusal::INVALID);
    EXPECT_EQ(mixed.message(), R"(that applied in 1 of 2 rooms, but is not stored; "lab" refused: no)");
    room_has_room = false;
    EXPECT_EQ(ask(host, pause_all), v1::Refusal::BUSY);
}

TEST_F(AllRooms, DoesNotWaitForARoomThatCloses) {
    command(host, pause_all);
    answer(in_main);
    std::ignore = net::RoomOutput{.closed = {lobby->rooms.at("lab")}}.deliver(*lobby);
    EXPECT_FALSE(replies(host).at(0).has_refusal());
    answer(in_lab);
    EXPECT_THAT(replies(host), IsEmpty());
}

TEST_F(AllRooms, IsOnlyForHostsAndSomeCommands) {
    EXPECT_EQ(ask(enter("Ada"), pause_all), v1::Refusal::FORBIDDEN);
    const auto reset_all = [](v1::Command& command) {
        command.mutable_reset();
        command.set_all_rooms(true);
    };
    EXPECT_EQ(ask(host, reset_all), v1::Refusal::INVALID);
    EXPECT_EQ(ask(host, [](v1::Command& command) { pause_all(*command.mutable_batch()->add_edits()); }),
              v1::Refusal::INVALID);
    EXPECT_THAT(submitted, IsEmpty());
}

using ReadBodies = CrowdTest;

TEST_F(ReadBodies, AreCutToTheLimitBeforeAnythingKeepsThem) {
    constexpr int most = room::max_read_bodies_per_subscription;
    const auto want_many = [](v1::Subscription& wanted, std::uint64_t first) {
        for (std::uint64_t id = first; id < first + 10'000; ++id) wanted.add_bodies(id);
    };
    Guest& greedy = join([&](v1::Hello& hello) { want_many(*hello.mutable_subscription(), 1); });
    EXPECT_EQ(attendance.interest.bodies_size(), most);
    EXPECT_LT(greedy.session.player()->subscription.SpaceUsedLong(), 1000);
    command(greedy, [&](v1::Command& command) { want_many(*command.mutable_subscribe(), 100); });
    EXPECT_EQ(attendance.interest.bodies(0), 100);
    EXPECT_LT(greedy.session.player()->subscription.SpaceUsedLong(), 1000);
    EXPECT_LT(submitted.at(0).command.SpaceUsedLong(), 1000);

    join([](v1::Hello& hello) { hello.mutable_subscription()->add_bodies(100); });
    greedy.session.leave(now);
    EXPECT_THAT(attendance.interest.bodies(), ElementsAre(100));
    for (std::uint64_t i = 0; i < room::max_read_bodies / most + 2; ++i) {
        join([&](v1::Hello& hello) { want_many(*hello.mutable_subscription(), i * most); });
    }
    EXPECT_EQ(attendance.interest.bodies_size(), room::max_read_bodies);
}

}  // namespace
}  // namespace tautline::testing
