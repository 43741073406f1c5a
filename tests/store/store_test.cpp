#include <array>
#include <filesystem>
#include <functional>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include <SQLiteCpp/SQLiteCpp.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/ostream_sink.h>

#include <tautline/testing.hpp>
#include "server/cli/replay.hpp"
#include "server/store/folder.hpp"
#include "server/store/schema.hpp"
#include "tests/store/in_folder.hpp"

// Migrations, altered records and the retention, in one process. programs_test.py has the rest.
namespace tautline::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

using Store = InFolder;

constexpr const char* first_step = "CREATE TABLE t (a); INSERT INTO t VALUES (7)";
constexpr const char* second_step = "ALTER TABLE t ADD COLUMN b DEFAULT 8";

TEST_F(Store, MigratesFromItsVersionAndKeepsACopy) {
    SQLite::Database database = open("x.db");
    store::migrate(database, std::array{first_step});
    EXPECT_FALSE(fs::exists(folder / "x.db.v0"));
    for (int again = 0; again < 2; ++again)
        store::migrate(database, std::array{first_step, second_step, "UPDATE t SET a = a + b"});
    EXPECT_EQ(store::version_of(database, 3), 3);
    EXPECT_EQ(database.execAndGet("SELECT a FROM t").getInt(), 15);

    SQLite::Database copy = open("x.db.v1");
    EXPECT_EQ(store::version_of(copy, 1), 1);
    EXPECT_EQ(copy.execAndGet("SELECT a FROM t").getInt(), 7);
    EXPECT_THROW(store::migrate(database, std::array{first_step}), store::StoreError);
}

TEST_F(Store, AMigrationThatFailsChangesNothingAndCanBeTriedAgain) {
    SQLite::Database database = open("x.db");
    store::migrate(database, std::array{first_step});
    EXPECT_THROW(store::migrate(database, std::array{first_step, "DELETE FROM t", "nonsense"}), SQLite::Exception);
    EXPECT_EQ(store::version_of(database, 3), 1);
    store::migrate(database, std::array{first_step, second_step});
    EXPECT_EQ(database.execAndGet("SELECT a + b FROM t").getInt(), 15);
}

TEST_F(Store, OpensCheckpointsOfAnotherSolverWithAWarning) {
    const fs::path ours = folder / "ours";
    const fs::path theirs = folder / "theirs";
    const Stepped stopped = TestServer("playground", {.clock = ClockKind::manual, .data = ours}).join().step(700);

    std::vector<v1::Record> records = store::Folder(ours).load("main", 100);
    for (v1::Record& record : records) {
        // A block begins with its version.
        if (record.has_checkpoint()) record.mutable_checkpoint()->mutable_world()->mutable_solver()->at(0) ^= 0x40;
    }
    store::Folder(theirs, ServerOptions().retention).write(std::array{store::Change{"main", records}});

    for (const fs::path& data : {ours, theirs}) {
        std::ostringstream lines;
        const auto log =
            std::make_shared<spdlog::logger>("test", std::make_shared<spdlog::sinks::ostream_sink_mt>(lines));
        TestServer server("pendulum", {.data = data, .log = log});
        Client host = server.join();
        EXPECT_EQ(host.state().bodies, stopped.bodies);
        EXPECT_EQ(host.step(10).tick, 710);
        EXPECT_EQ(host.rewind(650).tick, 650);
        server.stop();
        EXPECT_EQ(lines.str().find("a replay or a rewind may differ") != std::string::npos, data == theirs);

        ::testing::internal::CaptureStderr();
        cli::replay({.data = data.string(), .ticks = 0});
        EXPECT_EQ(::testing::internal::GetCapturedStderr().find("may differ") != std::string::npos, data == theirs);
    }
}

TEST_F(Store, WarnsOfAStoredChangeThatNoLongerApplies) {
    const fs::path ours = folder / "ours";
    const fs::path theirs = folder / "theirs";
    {
        const TestServer server(Scene().body("ball"), {.clock = ClockKind::manual, .data = ours});
        server.join().push("ball", {1, 0});
    }
    std::vector<v1::Record> records = store::Folder(ours).load("main", 100);
    std::erase_if(records, std::mem_fn(&v1::Record::has_player));
    ASSERT_TRUE(records.back().has_checkpoint());
    records.pop_back();  // As after a kill, so that the push must be made again.
    records.back().mutable_edit()->mutable_changes(0)->mutable_push()->mutable_body()->set_id(7);
    store::Folder(theirs, ServerOptions().retention).write(std::array{store::Change{"main", records}});

    constexpr const char* warning = "a stored change no longer applies at tick 0 (no body has the id 7)";
    ::testing::internal::CaptureStderr();
    cli::replay({.data = theirs.string()});
    EXPECT_THAT(::testing::internal::GetCapturedStderr(), HasSubstr(warning));

    std::ostringstream lines;
    const auto log = std::make_shared<spdlog::logger>("test", std::make_shared<spdlog::sinks::ostream_sink_mt>(lines));
    TestServer("pendulum", {.data = theirs, .log = log}).stop();
    EXPECT_THAT(lines.str(), HasSubstr(std::string(R"(room "main": )") + warning));
}

TEST_F(Store, KeepsARoomsPastWithinTheRetentionAndFreesAClosedRooms) {
    constexpr std::uint64_t retention = 256 * 1024;
    constexpr std::uint64_t ticks = 2000;  // 200 checkpoints, of over 3 kB each.
    Scene scene;
    scene.gravity({0, 0}).tick_rate(1);
    for (int i = 1; i <= 200; ++i) scene.body("", {.position = {0, 10.0 * i}, .velocity = {1 / (i + 0.1), 0}});
    TestServer server("pendulum", {.clock = ClockKind::manual, .data = folder, .retention = retention});
    server.join().create_room("lab", {.scene = {.text = scene.text()}});
    const Stepped last = server.join(Role::host, {.room = "lab"}).step(ticks);
    server.stop();
    const std::uintmax_t size = fs::file_size(folder / "rooms.db");
    EXPECT_GT(size, retention / 2);
    EXPECT_LT(size, retention * 3 / 2);

    server.restart("pendulum");
    Client host = server.join(Role::host, {.room = "lab"});
    EXPECT_EQ(host.state().bodies, last.bodies);
    host.reset();
    EXPECT_THAT(host.state().bodies.front(), IsNear({0, 10}));
    host.close_room("lab");
    server.stop();
    EXPECT_LT(fs::file_size(folder / "rooms.db"), retention / 4);
    EXPECT_THAT(store::Folder(folder).rooms(), ::testing::ElementsAre("main"));
}

TEST_F(Store, ReportsARoomWhoseRecordsAreWholeButMakeNoSense) {
    v1::Record stray;
    stray.mutable_progress();
    store::Folder(folder, ServerOptions().retention).write(std::array{store::Change{"main", {stray}}});
    const TestServer server("pendulum", {.data = folder});
    Client host = server.join(Role::host);
    EXPECT_THAT([&] { host.reset(); }, ::testing::ThrowsMessage<Refused>(HasSubstr("cannot be recovered")));
}

}  // namespace
}  // namespace tautline::testing
