#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <type_traits>
#include <vector>

#include "server/store/postgres/connection.hpp"

namespace tautline::store::postgres {

/// A group's database as one program uses it. Any thread may call any method.
class Database {
public:
    /// It connects only when it is used. Throws StoreError for a bad URL.
    explicit Database(std::string url);

    /// Names this program to the database, in its sessions and its leases.
    [[nodiscard]] std::int64_t id() const { return id_; }

    /// One for the caller alone. It must not outlast this.
    [[nodiscard]] std::unique_ptr<Connection> connect();

    /// Lends `work` a connection that nobody else is using.
    template <class Work>
    std::invoke_result_t<Work, Connection&> use(const Work& work) {
        const std::shared_ptr<Connection> connection = borrow();
        return work(*connection);
    }

    /// From then on, nothing waits for the database.
    void give_up() { is_closing_ = true; }

private:
    [[nodiscard]] std::shared_ptr<Connection> borrow();

    Url url_;
    std::int64_t id_;
    std::atomic<bool> is_closing_ = false;
    std::atomic<int> connections_ = 0;
    std::mutex mutex_;
    std::vector<std::unique_ptr<Connection>> idle_;
};

}  // namespace tautline::store::postgres
