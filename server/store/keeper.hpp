#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "server/store/database.hpp"
#include "server/store/folder.hpp"

namespace tautline::store {

/// Changes a database as `Folder::write` and `Folder::tidy` describe.
class Keeper {
public:
    /// Call within `Database::guarded`. It finds what an earlier server left to delete.
    Keeper(Database& database, std::int64_t retention);

    void write(std::span<const Change> changes);
    Tidying tidy();

private:
    static constexpr int max_step_size = 256;

    struct Log {
        std::optional<std::int64_t> bytes;  ///< Counted when it is first pruned.
        std::int64_t progress = 0;          ///< The position of its last record if that only tells of progress, else 0.
        std::int64_t progress_bytes = 0;
        bool has_new_checkpoint = false;  ///< In the write that is under way.
    };

    void add(const std::string& room, const v1::Record& record, Log& log);

    /// A step of each returns whether that job is done.
    bool delete_erased(const std::string& room);
    bool prune(const std::string& room);
    bool drop_free_pages();

    Database& database_;
    std::int64_t retention_;
    std::map<std::string, Log> logs_;
    std::set<std::string> erased_;    ///< Rooms that still have erased rows.
    std::set<std::string> overlong_;  ///< Rooms that may be over the retention.
    bool has_free_pages_ = true;
    bool must_fold_ = false;         ///< The file shrinks only then.
    int step_size_ = max_step_size;  ///< Rows or pages. It falls to what the disk has room for.
};

}  // namespace tautline::store
