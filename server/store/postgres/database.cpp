#include "server/store/postgres/database.hpp"

#include <utility>

#include <fmt/format.h>

#include "common/memory.hpp"
#include "common/security/secrets.hpp"

namespace tautline::store::postgres {

Database::Database(std::string url)
    : url_(std::move(url)), id_(static_cast<std::int64_t>(unguessable_number() >> 1U | 1U)) {}

std::unique_ptr<Connection> Database::connect() {
    return std::make_unique<Connection>(url_, fmt::format("tautline {} {}", id_, ++connections_), is_closing_);
}

std::shared_ptr<Connection> Database::borrow() {
    std::unique_lock lock(mutex_);
    if (idle_.empty()) idle_.push_back(connect());
    Connection* lent = idle_.back().release();
    idle_.pop_back();
    lock.unlock();
    const auto give_back = [this](Connection* returned) {
        std::unique_ptr<Connection> connection(returned);
        const std::scoped_lock again(mutex_);
        has_memory_for([&] { idle_.push_back(std::move(connection)); });
    };
    return {lent, give_back};
}

}  // namespace tautline::store::postgres
