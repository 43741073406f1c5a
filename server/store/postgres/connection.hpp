#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/time.hpp"
#include "server/store/store_error.hpp"

struct pg_conn;    // NOLINT(readability-identifier-naming): the library's.
struct pg_result;  // NOLINT(readability-identifier-naming)

namespace tautline::store::postgres {

/// How long the database may be silent after a statement, before the connection counts as broken.
constexpr std::chrono::seconds usual_patience{10};

/// In libpq's forms. It may hold a password, so it has no way to be printed.
class Url {
public:
    explicit Url(std::string text);  ///< Throws StoreError.

    [[nodiscard]] static bool looks_like_one(std::string_view text) {
        return text.starts_with("postgresql://") || text.starts_with("postgres://");
    }

private:
    friend class Connection;
    std::string text_;
};

/// A parameter that is an array, in PostgreSQL's binary form.
class Array {
public:
    enum Type : std::uint32_t { bytes = 17, numbers = 20, texts = 25 };  ///< The ids of bytea, bigint and text.

    explicit Array(Type type) : type_(type) {}
    Array(Type type, const auto& items) : type_(type) {
        for (const auto& item : items) add(item);
    }

    void add(std::string_view item);
    void add(std::int64_t item);

    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] std::string encoded() const;

private:
    Type type_;
    std::uint32_t size_ = 0;
    std::string items_;
};

/// SQL and its parameters, which it must cast: numbers to bigint.
struct Statement {
    template <class... Values>
    explicit Statement(std::string text, const Values&... given) : sql(std::move(text)), values{encode(given)...} {}

    std::string sql;
    std::vector<std::string> values;

private:
    static std::string encode(std::string_view bytes) { return std::string(bytes); }
    static std::string encode(const Array& array) { return array.encoded(); }
    static std::string encode(std::int64_t number);
};

class Rows {
public:
    explicit Rows(pg_result* result);

    [[nodiscard]] int size() const;
    [[nodiscard]] std::string bytes(int row, int column) const;    ///< Or text.
    [[nodiscard]] std::int64_t number(int row, int column) const;  ///< Of a bigint or a boolean; 0 for null.

private:
    std::shared_ptr<pg_result> result_;
};

/// One session with the database, for one thread at a time. It connects when it is used, and again after a failure.
class Connection {
public:
    /// `name` is its application_name, which no other connection has. Once `is_closing`, it waits for nothing more.
    Connection(const Url& url, std::string name, const std::atomic<bool>& is_closing);

    /// Sends them in one round trip and, unless they say otherwise, one transaction. Throws StoreError, and has then
    /// ended any transaction; whether one that was sent whole was committed is unknown.
    std::vector<Rows> run(const std::vector<Statement>& statements, Duration patience = usual_patience);
    Rows run(Statement statement, Duration patience = usual_patience);

    /// Ends the session, and with it any transaction.
    void close();

private:
    void connect();
    [[nodiscard]] bool has_been_hung_up_on() const;
    std::vector<Rows> exchange(const std::vector<Statement>& statements, Duration patience);
    void send(const Statement& statement, std::vector<bool>& has_rows);
    [[nodiscard]] pg_result* next_result(Duration patience);
    [[noreturn]] void fail() const;

    const Url& url_;
    std::string name_;
    const std::atomic<bool>& is_closing_;
    std::unique_ptr<pg_conn, void (*)(pg_conn*)> session_;
    std::map<std::string, std::string> prepared_;  ///< The names, by the SQL.
    bool is_commit_unconfirmed_ = false;
};

}  // namespace tautline::store::postgres
