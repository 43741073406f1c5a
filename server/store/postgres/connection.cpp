#include "server/store/postgres/connection.hpp"

#include <endian.h>
#include <poll.h>

#include <cstdlib>
#include <new>
#include <sstream>
#include <utility>

#include <libpq-fe.h>
#include <tautline/printable.hpp>

namespace tautline::store::postgres {
namespace {

constexpr std::chrono::milliseconds look_interval{50};  // At `is_closing`, while it waits.
constexpr double least_write_rate = 2e6;                // Bytes a second, for which a large statement gets more time.

constexpr const char* session_settings = R"(
    SELECT set_config('lock_timeout', '1s', false),
           -- A server that stops in the midst of a transaction must not keep its leases locked.
           set_config('idle_in_transaction_session_timeout', '2s', false),
           set_config('default_transaction_isolation', 'read committed', false),
           set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), false),
           set_config('client_min_messages', 'warning', false),
           -- Every statement has an index, and its plan must still be right when the tables have grown.
           set_config('plan_cache_mode', 'force_generic_plan', false),
           set_config('enable_seqscan', 'off', false),
           set_config('jit', 'off', false))";

// The database may not have noticed that an earlier one broke, and would keep its locks.
constexpr const char* end_earlier_sessions = R"(
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE application_name = current_setting('application_name') AND pid <> pg_backend_pid() AND usename = session_user)";

template <class Number>
void append_bytes(std::string& out, Number big_endian) {
    out.append(reinterpret_cast<const char*>(&big_endian), sizeof big_endian);
}

std::string in_one_line(const char* message) {
    std::istringstream words(message != nullptr ? message : "");
    std::string line;
    for (std::string word; words >> word;) line += (line.empty() ? "" : " ") + word;
    return printable(line);
}

std::string_view error_field(const PGresult* result, int field) {
    const char* text = PQresultErrorField(result, field);
    return text != nullptr ? text : "";
}

/// A password with a bare @ or / in it is misread as part of these, which libpq's messages then quote.
bool has_stray_password(const PQconninfoOption* options) {
    for (; options->keyword != nullptr; ++options) {
        const std::string_view key = options->keyword;
        const std::string_view value = options->val != nullptr ? options->val : "";
        if ((key == "host" || key == "dbname") && value.find('@', 1) != std::string_view::npos) return true;
        if (key == "port" && value.find_first_not_of("0123456789,") != std::string_view::npos) return true;
    }
    return false;
}

}  // namespace

Url::Url(std::string text) : text_(std::move(text)) {
    if (text_.find_first_of(":=@") == std::string::npos) return;  // A database's name, or all from the environment.
    const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(PQconninfoParse(text_.c_str(), nullptr),
                                                                               PQconninfoFree);
    if (options && !has_stray_password(options.get())) return;
    throw StoreError(
        "the database's URL cannot be read, and is not shown in case it has a password. Write "
        "postgresql://USER@HOST:PORT/NAME, and give a password in PGPASSWORD, or percent-encoded");
}

void Array::add(std::string_view item) {
    append_bytes(items_, htobe32(static_cast<std::uint32_t>(item.size())));
    items_ += item;
    ++size_;
}

void Array::add(std::int64_t item) {
    append_bytes(items_, htobe32(sizeof item));
    append_bytes(items_, htobe64(static_cast<std::uint64_t>(item)));
    ++size_;
}

std::string Array::encoded() const {
    std::string out;
    // One dimension, no nulls, the items' type, their number, and the first one's index.
    for (const std::uint32_t word : {1U, 0U, std::uint32_t{type_}, size_, 1U}) append_bytes(out, htobe32(word));
    return out + items_;
}

std::string Statement::encode(std::int64_t number) {
    std::string out;
    append_bytes(out, htobe64(static_cast<std::uint64_t>(number)));
    return out;
}

Rows::Rows(pg_result* result) : result_(result, PQclear) {}

int Rows::size() const { return PQntuples(result_.get()); }

std::string Rows::bytes(int row, int column) const {
    return {PQgetvalue(result_.get(), row, column), static_cast<std::size_t>(PQgetlength(result_.get(), row, column))};
}

std::int64_t Rows::number(int row, int column) const {
    std::uint64_t value = 0;
    for (const char byte : bytes(row, column)) value = value << 8U | static_cast<unsigned char>(byte);
    return static_cast<std::int64_t>(value);
}

Connection::Connection(const Url& url, std::string name, const std::atomic<bool>& is_closing)
    : url_(url), name_(std::move(name)), is_closing_(is_closing), session_(nullptr, PQfinish) {}

void Connection::close() {
    session_.reset();
    prepared_.clear();
    is_commit_unconfirmed_ = false;
}

void Connection::connect() {
    if (is_closing_) throw StoreError("the server is stopping");
    std::vector<const char*> keys;
    std::vector<const char*> values;
    const auto set = [&](const char* key, const char* value, const char* unless_variable = "") {
        if (std::getenv(unless_variable) != nullptr) return;
        keys.push_back(key);
        values.push_back(value);
    };
    // The URL overrides what comes before it.
    set("connect_timeout", "2", "PGCONNECT_TIMEOUT");
    set("target_session_attrs", "read-write", "PGTARGETSESSIONATTRS");  // Of several hosts, the one that is primary.
    set("dbname", url_.text_.c_str());
    set("application_name", name_.c_str());
    set("client_encoding", "UTF8");
    set(nullptr, nullptr);
    session_.reset(PQconnectdbParams(keys.data(), values.data(), 1));
    if (!session_) throw std::bad_alloc();
    PGconn* session = session_.get();
    if (PQstatus(session) != CONNECTION_OK || PQsetnonblocking(session, 1) != 0 || PQenterPipelineMode(session) != 1)
        fail();

    // A commit whose wait for a standby is cancelled still succeeds, with a warning.
    const auto hear = [](void* self, const PGresult* notice) {
        if (error_field(notice, PG_DIAG_SOURCE_FILE) == "syncrep.c")
            static_cast<Connection*>(self)->is_commit_unconfirmed_ = true;
    };
    PQsetNoticeReceiver(session, hear, this);
    exchange({Statement(session_settings), Statement(end_earlier_sessions)}, std::chrono::seconds(2));
}

/// Between statements, the database says nothing but its farewell.
bool Connection::has_been_hung_up_on() const {
    pollfd socket{PQsocket(session_.get()), POLLIN, 0};
    return PQtransactionStatus(session_.get()) == PQTRANS_IDLE && poll(&socket, 1, 0) != 0;
}

Rows Connection::run(Statement statement, Duration patience) {
    std::vector<Statement> one;
    one.push_back(std::move(statement));
    return run(one, patience).front();
}

std::vector<Rows> Connection::run(const std::vector<Statement>& statements, Duration patience) try {
    if (session_ && has_been_hung_up_on()) close();
    if (!session_) connect();
    return exchange(statements, patience);
} catch (...) {
    close();
    throw;
}

void Connection::send(const Statement& statement, std::vector<bool>& has_rows) {
    const auto [entry, is_new] = prepared_.try_emplace(statement.sql, "s" + std::to_string(prepared_.size()));
    const char* name = entry->second.c_str();
    if (is_new && PQsendPrepare(session_.get(), name, statement.sql.c_str(), 0, nullptr) != 1) fail();
    if (is_new) has_rows.push_back(false);

    std::vector<const char*> values;
    std::vector<int> lengths;
    for (const std::string& value : statement.values) {
        values.push_back(value.data());
        lengths.push_back(static_cast<int>(value.size()));
    }
    constexpr int binary = 1;
    const std::vector<int> formats(values.size(), binary);
    const int count = static_cast<int>(values.size());
    if (PQsendQueryPrepared(session_.get(), name, count, values.data(), lengths.data(), formats.data(), binary) != 1)
        fail();
    has_rows.push_back(true);
}

std::vector<Rows> Connection::exchange(const std::vector<Statement>& statements, Duration patience) {
    std::vector<bool> has_rows;  // For each result that is to come.
    for (const Statement& statement : statements) {
        send(statement, has_rows);
        for (const std::string& value : statement.values)
            patience += from_seconds(static_cast<double>(value.size()) / least_write_rate);
    }
    if (PQpipelineSync(session_.get()) != 1) fail();

    std::vector<Rows> results;
    for (std::size_t i = 0; i <= has_rows.size(); ++i) {  // The last is the end's, where a commit may yet fail.
        PGresult* result = next_result(patience);
        Rows rows(result);
        if (PQresultStatus(result) == PGRES_FATAL_ERROR) {
            const char* cause = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
            throw StoreError("the database: " + in_one_line(cause != nullptr ? cause : PQresultErrorMessage(result)));
        }
        if (i < has_rows.size() && has_rows[i]) results.push_back(std::move(rows));
    }
    if (is_commit_unconfirmed_) throw StoreError("the database's standby did not confirm a commit");
    return results;
}

pg_result* Connection::next_result(Duration patience) {
    PGconn* session = session_.get();
    for (Time heard = Clock::now();;) {
        const int has_unsent = PQflush(session);
        if (has_unsent < 0 || PQstatus(session) != CONNECTION_OK) fail();
        if (PQisBusy(session) == 0) {
            if (PGresult* result = PQgetResult(session)) return result;
            continue;  // That marked the end of a statement.
        }
        pollfd socket{PQsocket(session), static_cast<short>(POLLIN | (has_unsent != 0 ? POLLOUT : 0)), 0};
        if (poll(&socket, 1, static_cast<int>(look_interval.count())) > 0) {
            if (PQconsumeInput(session) != 1) fail();
            heard = Clock::now();
        } else if (is_closing_ || Clock::now() - heard > patience) {
            throw StoreError("the database does not answer");
        }
    }
}

void Connection::fail() const { throw StoreError("the database: " + in_one_line(PQerrorMessage(session_.get()))); }

}  // namespace tautline::store::postgres
