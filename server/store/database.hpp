#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>

#include "common/time.hpp"
#include "server/store/store_error.hpp"

namespace tautline::store {

constexpr std::chrono::seconds max_lock_wait{2};

/// A connection to SQLite that keeps its statements, and words its failures for the user.
class Database {
public:
    explicit Database(std::filesystem::path path) : path_(std::move(path)) {}

    void open(int flags);

    [[nodiscard]] SQLite::Database& sqlite() { return sqlite_.value(); }
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// These are 0 for a file that is missing.
    [[nodiscard]] std::uintmax_t file_bytes() const;
    [[nodiscard]] std::uintmax_t wal_bytes() const;

    /// From then on, no lock is waited for. Any thread may call it.
    void set_deadline(Time deadline) { deadline_ = deadline; }
    [[nodiscard]] bool is_overdue() const { return Clock::now() >= deadline_.load(); }

    /// Runs `work`, and turns its failure into a StoreError that names the file.
    template <class Work>
    std::invoke_result_t<Work> guarded(const Work& work) {
        try {
            return work();
        } catch (...) {
            rethrow_for_user();
        }
    }

    [[nodiscard]] Damaged damage(const std::string& cause) const;

    /// The statement is prepared once, and is good until it is next asked for.
    template <class... Values>
    SQLite::Statement& query(const char* sql, const Values&... values) {
        SQLite::Statement& statement = statements_.try_emplace(sql, sqlite(), sql).first->second;
        statement.tryReset();
        SQLite::bind(statement, values...);
        return statement;
    }

    /// 0 if there is no such row.
    template <class... Values>
    std::int64_t number(const char* sql, const Values&... values) {
        SQLite::Statement& statement = query(sql, values...);
        const std::int64_t found = statement.executeStep() ? statement.getColumn(0).getInt64() : 0;
        statement.reset();
        return found;
    }

private:
    [[noreturn]] void rethrow_for_user();
    [[nodiscard]] std::string about_file(const std::string& text) const;
    [[nodiscard]] bool wait_for_lock(int tries) const;

    std::filesystem::path path_;
    std::atomic<Time> deadline_ = Time::max();
    std::optional<SQLite::Database> sqlite_;
    std::map<std::string_view, SQLite::Statement> statements_;
};

}  // namespace tautline::store
