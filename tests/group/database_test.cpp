#include "server/store/postgres/database.hpp"

#include <future>
#include <vector>

#include <gmock/gmock.h>

#include "server/store/postgres/committer.hpp"
#include "server/store/postgres/schema.hpp"
#include "tests/group/postgres.hpp"

namespace tautline::store::postgres {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class InDatabase : public ::testing::Test {
protected:
    [[nodiscard]] std::int64_t number(const char* sql) const { return connection->run(Statement(sql)).number(0, 0); }

    tautline::testing::Postgres server;
    Database database{server.url};
    std::unique_ptr<Connection> connection = database.connect();
    Secrets secrets = set_up(*connection);
};

TEST_F(InDatabase, AMigrationIsWholeOrNothingAndKeepsTheSecrets) {
    std::vector steps(migrations().begin(), migrations().end());
    steps.push_back("ALTER TABLE tautline.rooms ADD colour text;");
    steps.push_back("ALTER TABLE tautline.nothing ADD colour text;");
    EXPECT_THROW(set_up(*connection, steps), StoreError);
    EXPECT_EQ(number("SELECT version FROM tautline.setup"), std::ssize(migrations()));

    steps.pop_back();  // The step that is left would fail if it had been made.
    EXPECT_EQ(set_up(*connection, steps).peer_key, secrets.peer_key);
    EXPECT_EQ(number("SELECT count(colour) FROM tautline.rooms"), 0);
    EXPECT_THAT([this] { set_up(*connection); }, ThrowsMessage<StoreError>(HasSubstr("update the server")));
}

TEST_F(InDatabase, OnlyTheLatestTermWrites) {
    const auto change = [](std::uint64_t tick) {
        Change made{"main", std::vector<v1::Record>(2)};
        made.records[0].mutable_origin();
        made.records[1].set_tick(tick);
        made.records[1].mutable_edit();
        return made;
    };
    const auto claim_main = [this] {
        std::ignore = renew(*connection, {.id = database.id()});
        return claim(*connection, database.id(), {"main"}, {}).at(0);
    };
    std::promise<std::int64_t> lost;
    Committer committer(database, 1024 * 1024,
                        {[&lost](const Lease& lease) { lost.set_value(lease.term); }, [](Duration, bool) {}});
    const auto commit = [&](const Lease& lease, std::uint64_t tick) {
        std::promise<void> done;
        committer.adopt(lease);
        committer.submit(lease.term, change(tick), [&done] { done.set_value(); });
        done.get_future().wait();
    };
    const Lease first = claim_main();
    commit(first, 1);
    EXPECT_TRUE(claim(*connection, database.id(), {"main"}, {}).empty());

    remove_member(*connection, database.id());
    const Lease second = claim_main();
    committer.submit(first.term, change(2), [] { ADD_FAILURE() << "an old term was acknowledged"; });
    EXPECT_EQ(lost.get_future().get(), first.term);
    commit(second, 3);

    const Rows rows = read_room(*connection, "main", 0);
    std::vector<std::uint64_t> ticks;
    for (int row = 0; row < rows.size(); ++row) {
        if (const v1::Record record = record_at(rows, row); record.has_edit()) ticks.push_back(record.tick());
    }
    EXPECT_THAT(ticks, ElementsAre(1, 3));
}

}  // namespace
}  // namespace tautline::store::postgres
