#include <sched.h>
#include <sys/mount.h>

#include <array>
#include <climits>
#include <filesystem>
#include <fstream>
#include <future>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include <gmock/gmock.h>

#include "server/store/disk_space.hpp"
#include "server/store/writer.hpp"
#include "tests/store/in_folder.hpp"

// A folder and its writer by themselves, with records that no room made.
namespace tautline::store {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::SizeIs;
using ::testing::ThrowsMessage;

constexpr std::size_t kib = 1024;
constexpr std::size_t mib = 1024 * kib;
constexpr std::uint64_t keep_all = 1024 * mib;

class Records : public testing::InFolder {
protected:
    /// A checkpoint that cannot be compressed.
    Change noise(const std::string& room, std::size_t bytes) {
        v1::Record record;
        record.mutable_checkpoint()->set_cause(v1::Checkpoint::ROUTINE);
        std::string& block = *record.mutable_checkpoint()->mutable_world()->mutable_solver();
        while (block.size() < bytes) block += static_cast<char>(random_());
        return {room, {record}};
    }

    static Change erasure(const std::string& room) { return {.room = room, .erases = true}; }

    static void tidy(Folder& data) {
        Tidying state = Tidying::under_way;
        while (state == Tidying::under_way) state = data.tidy();
        EXPECT_EQ(state, Tidying::done);
    }

    /// Returns the trouble.
    static std::string store(Writer& writer, Change change) {
        const auto told = std::make_shared<std::promise<std::string>>();
        writer.submit(std::move(change), [told](const std::string& trouble) { told->set_value(trouble); });
        return told->get_future().get();
    }

    [[nodiscard]] std::size_t count(const std::string& room) const { return Folder(folder).load(room, INT_MAX).size(); }
    [[nodiscard]] std::uintmax_t size_of(const char* name) const { return std::filesystem::file_size(folder / name); }

private:
    std::mt19937 random_{1};
};

TEST_F(Records, AnErasedRoomStaysGoneThoughItsRowsOutlastTheServer) {
    Folder(folder, keep_all).write(std::array{noise("a", mib), noise("b", mib), noise("c", 10)});
    Folder(folder, keep_all).write(std::array{erasure("a"), erasure("b"), noise("b", 10)});
    const auto check = [this] {
        EXPECT_THAT(Folder(folder).rooms(), ElementsAre("b", "c"));
        EXPECT_EQ(count("a"), 0);
        EXPECT_EQ(count("b"), 1);
    };
    check();
    ASSERT_GT(size_of("rooms.db"), 2 * mib);

    Folder data(folder, keep_all);
    tidy(data);
    check();
    EXPECT_LT(size_of("rooms.db"), 64 * kib);
    EXPECT_LE(size_of("rooms.db-wal"), max_reserve_bytes);
}

TEST_F(Records, AReaderOfTheLogSeesOneMomentAndHoldsNothingUp) {
    Folder data(folder, keep_all);
    data.write(std::array{noise("a", kib), noise("a", kib), noise("a", kib)});
    int seen = 0;
    Folder(folder).read_log("a", [&](const v1::Record&) {
        data.write(std::array{erasure("a"), noise("b", mib)});
        tidy(data);
        EXPECT_LE(size_of("rooms.db-wal"), max_reserve_bytes);
        return ++seen > 0;
    });
    EXPECT_EQ(seen, 3);
}

TEST_F(Records, DamageToOneRoomShowsOnlyWhenItIsLoadedAndItCanBeErased) {
    std::vector changes{noise("sound", kib), noise("flipped", kib)};
    changes.resize(50, noise("torn", 2 * kib));
    Folder(folder, keep_all).write(changes);
    open("rooms.db")
        .exec("UPDATE records SET bytes = substr(bytes, 1, 99) || 'x' || substr(bytes, 101) WHERE room = 'flipped'");
    std::fstream(folder / "rooms.db").seekp(64 * kib)
        << std::string(4 * kib, '\xFF');  // A page of the last room's rows.

    Folder data(folder, keep_all);
    const Folder reader(folder);
    EXPECT_THAT(reader.rooms(), ElementsAre("flipped", "sound", "torn"));
    for (const char* room : {"flipped", "torn"}) {
        EXPECT_THAT([&] { std::ignore = reader.load(room, 1); }, ThrowsMessage<StoreError>(HasSubstr("is damaged")));
    }
    std::string warning;
    Writer writer(
        std::move(data), [](const std::string& trouble) { ADD_FAILURE() << trouble; },
        [&warning](const std::string& text) { warning = text; });
    for (const char* room : {"flipped", "torn"}) EXPECT_EQ(store(writer, erasure(room)), "");
    EXPECT_EQ(store(writer, noise("sound", kib)), "");
    EXPECT_THAT(reader.rooms(), ElementsAre("sound"));
    EXPECT_THAT(reader.load("sound", 2), SizeIs(2));
    writer.stop();
    EXPECT_THAT(warning, HasSubstr("is damaged"));
}

/// The folder is a file system of its own.
class SmallDisk : public Records {
protected:
    static constexpr std::size_t disk_bytes = 3 * mib;  // Less than SQLite lets its log grow to.

    void SetUp() override {
        const std::string size = "size=" + std::to_string(disk_bytes);
        if (unshare(CLONE_NEWNS) != 0 || mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) != 0 ||
            mount("tmpfs", folder.c_str(), "tmpfs", 0, size.c_str()) != 0) {
            GTEST_SKIP() << "this user may not mount a file system";
        }
    }

    void TearDown() override {
        umount2(folder.c_str(), MNT_DETACH);
        Records::TearDown();
    }

    /// As another program might.
    void take_the_rest() const {
        std::ofstream(folder / "other", std::ios::app) << std::string(disk_bytes, 'x');
        ASSERT_EQ(std::filesystem::space(folder).available, 0);
    }
};

TEST_F(SmallDisk, TakesAnyAmountOfWritingThatLeavesLittle) {
    Writer writer(Folder(folder, 256 * kib), [](const std::string& trouble) { ADD_FAILURE() << trouble; });
    for (std::size_t written = 0; written < 3 * disk_bytes; written += 32 * kib) {
        ASSERT_EQ(store(writer, noise("a", 32 * kib)), "");
    }
}

TEST_F(SmallDisk, AnErasureMakesRoomForWhatWaits) {
    // Small records share their pages with the other room's, and large ones must be moved for the file to shrink.
    for (const std::size_t bytes : {kib / 2, 40 * kib, 400 * kib}) {
        SCOPED_TRACE(bytes);
        std::size_t kept = 0;
        {
            Folder data(folder, keep_all);
            data.write(std::array{noise("closed", 900 * kib)});
            Writer writer(std::move(data), [](const std::string&) {});
            std::string trouble;
            for (; trouble.empty(); ++kept) {
                std::ignore = store(writer, noise("closed", bytes));
                trouble = store(writer, noise("kept", bytes));
            }
            EXPECT_THAT(trouble, HasSubstr("full"));
            take_the_rest();
            const std::uintmax_t full_size = size_of("rooms.db");

            EXPECT_EQ(store(writer, erasure("closed")), "");
            while (!writer.trouble().empty() || size_of("rooms.db") > full_size - 400 * kib) std::this_thread::yield();
        }
        EXPECT_THAT(Folder(folder).rooms(), ElementsAre("kept"));
        EXPECT_EQ(count("kept"), kept);
        EXPECT_EQ(open("rooms.db").execAndGet("PRAGMA integrity_check").getString(), "ok");
        for (const auto& file : std::filesystem::directory_iterator(folder)) std::filesystem::remove(file);
    }
}

TEST_F(SmallDisk, ErasesAnyNumberOfRoomsThatFreeNoPage) {
    Folder data(folder, keep_all);
    std::vector<Change> rooms(400);
    for (std::size_t room = 0; room < rooms.size(); ++room) rooms[room] = noise("room " + std::to_string(room), 10);
    data.write(rooms);
    take_the_rest();
    for (const Change& change : rooms) data.write(std::array{erasure(change.room)});
    tidy(data);
    EXPECT_THAT(data.rooms(), ElementsAre());
}

TEST_F(SmallDisk, AnErasureSucceedsAndIsToldSoWhileAnotherRoomsChangeCannotFit) {
    Writer writer(Folder(folder, keep_all), [](const std::string&) {});
    EXPECT_EQ(store(writer, noise("small", kib)), "");
    EXPECT_THAT(store(writer, noise("huge", 2 * disk_bytes)), HasSubstr("full"));
    take_the_rest();
    EXPECT_EQ(store(writer, erasure("small")), "");
    EXPECT_THAT(writer.trouble(), HasSubstr("full"));
    EXPECT_EQ(store(writer, erasure("huge")), "");
    EXPECT_EQ(writer.trouble(), "");
    EXPECT_THAT(Folder(folder).rooms(), ElementsAre());
}

}  // namespace
}  // namespace tautline::store
