// Resuming with another run of a server, which has only what the first one stored.
#include "tests/net/crowd_fixture.hpp"

namespace tautline::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

class StoredPlayer : public CrowdTest {
protected:
    StoredPlayer() { reopen(); }

    void reopen() {
        lobby = std::make_shared<net::Lobby>(Admission{.host_token = "token"});
        open_main_room(*lobby, still_snapshot(), [](const room::Request&) { return true; });
        room().stored_players = std::make_shared<net::StoredPlayers>();
        room().stored_players->restore(records);
        room().publish({.is_first = true});
    }

    Guest& join_and_push(int pushes, bool tells_last_reply) {
        Guest& guest = join([=](v1::Hello& hello) { hello.set_tells_last_reply(tells_last_reply); });
        for (int number = 1; number <= pushes; ++number) {
            v1::ClientMessage message;
            message.mutable_command()->set_number(number);
            message.mutable_command()->mutable_push();
            send(guest, message);
        }
        return guest;
    }

    /// Returns whether that must be stored before it leaves.
    bool answer(const Guest& guest, std::uint64_t number, bool changed_room) {
        room::Answer given{.player = SessionId{guest.welcome.player_id()}, .changed_room = changed_room};
        given.outcome.reply.set_number(number);
        given.outcome.reply.set_tick(100 + number);
        return room().stored_players->enter(given);
    }

    void crash() {
        room().stored_players->write(records);
        reopen();
    }

    Guest& come_back(const Guest& earlier, std::uint64_t last_reply, const std::string& token = "") {
        return join([&](v1::Hello& hello) {
            hello.mutable_resume()->set_player_id(earlier.welcome.player_id());
            hello.mutable_resume()->set_token(token.empty() ? earlier.welcome.resume_token() : token);
            hello.mutable_resume()->set_last_reply(last_reply);
        });
    }

    /// Each one's tick, or 0 for a refusal as busy.
    static std::vector<std::uint64_t> replies_to(Guest& guest) {
        guest.read();
        std::vector<std::uint64_t> ticks;
        for (const Message& message : guest.heard) {
            if (!message.has_reply()) continue;
            EXPECT_EQ(message.reply().refusal().reason() == v1::Refusal::BUSY, message.reply().tick() == 0);
            ticks.push_back(message.reply().tick());
        }
        return ticks;
    }

    std::vector<v1::Record> records;
};

TEST_F(StoredPlayer, GetsItsRepliesAgainAndSendsOnlyWhatWasNotStored) {
    const Guest& before = join_and_push(3, true);
    EXPECT_TRUE(answer(before, 1, true));
    EXPECT_TRUE(answer(before, 2, true));
    crash();
    Guest& after = come_back(before, 0);
    EXPECT_EQ(after.welcome.player_id(), before.welcome.player_id());
    EXPECT_EQ(after.welcome.person().id(), before.welcome.person().id());
    EXPECT_EQ(after.welcome.last_command(), 2);
    EXPECT_THAT(replies_to(after), ElementsAre(101, 102));
}

TEST_F(StoredPlayer, IsToldOfACommandThatALaterReplyHadPassed) {
    const Guest& before = join_and_push(3, true);
    answer(before, 1, true);
    crash();
    Guest& after = come_back(before, 3);
    EXPECT_EQ(after.welcome.last_command(), 3);
    EXPECT_THAT(replies_to(after), ElementsAre(101, 0, 0));
}

TEST_F(StoredPlayer, WaitsForTheStoreAfterALookOnlyIfItWillNotTellItsLastReply) {
    EXPECT_FALSE(answer(join_and_push(1, true), 1, false));
    EXPECT_TRUE(answer(join_and_push(1, false), 1, false));
}

TEST_F(StoredPlayer, IsANewPlayerWithAWrongTokenOrAnImpossibleCount) {
    const Guest& before = join_and_push(1, true);
    crash();
    EXPECT_EQ(records.at(0).SerializeAsString().find(before.welcome.resume_token()), std::string::npos);
    EXPECT_NE(come_back(before, 0, "a guess").welcome.player_id(), before.welcome.player_id());
    EXPECT_NE(come_back(before, limits::command_window + 1).welcome.player_id(), before.welcome.player_id());
    EXPECT_NE(come_back(before, UINT64_MAX).welcome.player_id(), before.welcome.player_id());
    EXPECT_THAT(replies_to(come_back(before, 0)), IsEmpty());
    EXPECT_EQ(guests.back().welcome.player_id(), before.welcome.player_id());
}

TEST_F(StoredPlayer, IsForgottenOnceItHasBeenAwayTooLong) {
    const Guest& before = join_and_push(0, true);
    room().stored_players->write(records);
    const auto long_ago = std::chrono::system_clock::now().time_since_epoch() - 2 * net::resume_limit;
    records.at(0).mutable_player()->set_left_at(std::chrono::floor<std::chrono::seconds>(long_ago).count());
    reopen();
    room().stored_players->write(records);
    EXPECT_EQ(records.back().player().id(), before.welcome.player_id());
    EXPECT_THAT(records.back().player().token_digest(), IsEmpty());
    EXPECT_NE(come_back(before, 0).welcome.player_id(), before.welcome.player_id());
}

TEST_F(StoredPlayer, WhoWasRemovedDoesNotResume) {
    const Guest& before = join_and_push(0, true);
    v1::PersonRef named;
    named.set_id(before.welcome.person().id());
    lobby->moderation.kick(named, room(), now);
    crash();
    EXPECT_NE(come_back(before, 0).welcome.player_id(), before.welcome.player_id());
}

}  // namespace
}  // namespace tautline::testing
