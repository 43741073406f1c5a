#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <tautline/v1/journal.pb.h>

// How a data folder and a database alike file a room's records.
namespace tautline::store {

/// Those from `start` on make up the log. Of the others, only the latest of each name counts.
enum class Kind : std::uint8_t {
    origin = 1,
    settings = 2,
    state = 3,

    /// In a folder: the room's earlier rows wait to be deleted. It has the room's name, so no damaged row passes for
    /// one.
    erased = 4,
    player = 5,
    members = 6,
    start = 10,
    routine,
    rewind,
    edit,
    progress,
};

constexpr int code(Kind kind) { return static_cast<int>(kind); }
constexpr bool is_checkpoint(Kind kind) { return kind >= Kind::start && kind <= Kind::rewind; }

/// Whether a record of this kind says all that one of progress just before it does.
constexpr bool replaces_progress(Kind kind) { return kind != Kind::start && kind != Kind::rewind; }

/// Bytes that a record takes besides its own, its indexes included.
constexpr std::int64_t row_overhead = 64;

inline Kind kind_of(const v1::Record& record) {
    if (record.has_origin()) return Kind::origin;
    if (record.has_settings()) return Kind::settings;
    if (record.has_state()) return Kind::state;
    if (record.has_player()) return Kind::player;
    if (record.has_members()) return Kind::members;
    if (record.has_edit() || record.has_command()) return Kind::edit;
    if (!record.has_checkpoint()) return Kind::progress;
    if (record.checkpoint().cause() == v1::Checkpoint::START) return Kind::start;
    return record.checkpoint().cause() == v1::Checkpoint::REWIND ? Kind::rewind : Kind::routine;
}

inline std::string name_of(const v1::Record& record) {
    return record.has_player() ? std::to_string(record.player().id()) : record.state().name();
}

/// It only takes away the latest of its kind and name.
inline bool is_removal(const v1::Record& record) {
    return (record.has_player() && record.player().token_digest().empty()) ||
           (record.has_members() && record.members().people().empty());
}

/// What is to be stored of one room.
struct Change {
    std::string room;
    std::vector<v1::Record> records;
    bool erases = false;  ///< All that it had.

    [[nodiscard]] std::size_t bytes() const {
        std::size_t sum = 0;
        for (const v1::Record& record : records) sum += sizeof record + record.ByteSizeLong();
        return sum;
    }

    /// A later change of the room says all that this one does.
    [[nodiscard]] bool can_be_spared() const {
        return !erases && std::ranges::all_of(records, [](const v1::Record& record) {
            return kind_of(record) == Kind::progress || kind_of(record) == Kind::routine;
        });
    }
};

/// Gives them to `take` as a change. It must move from that only once it cannot fail; if it throws, they are put back.
void give_records(const std::string& room, std::vector<v1::Record>& records, const auto& take) {
    Change change{room};
    change.records.swap(records);
    try {
        take(std::move(change));
    } catch (...) {
        change.records.swap(records);  // NOLINT(bugprone-use-after-move)
        throw;
    }
}

/// Beyond this much that waits to be written, a store is in trouble.
constexpr std::size_t max_backlog_bytes = 256 * 1024 * 1024;

}  // namespace tautline::store
