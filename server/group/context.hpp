#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <type_traits>

#include <spdlog/logger.h>

#include "server/group/contact.hpp"
#include "server/group/group.hpp"
#include "server/group/limits.hpp"
#include "server/group/loop.hpp"

namespace tautline::group {

namespace postgres = store::postgres;

/// Threads that wait for the database, so that the loop does not.
class Desk {
public:
    Desk(Loop& loop, std::size_t threads) : loop_(loop), threads_(threads) {}

    void post(auto work) { asio::post(threads_, std::move(work)); }

    /// Throws what `work` does.
    template <class Work>
    Task<std::invoke_result_t<Work>> run(const Work& work) {
        const auto start = [this](auto job) { post(std::move(job)); };
        co_return co_await on_other_thread<std::invoke_result_t<Work>>(loop_, start, work);
    }

    void stop() {
        threads_.stop();
        threads_.join();
    }

private:
    Loop& loop_;
    asio::thread_pool threads_;
};

/// What all parts of a server's group use. Each outlives their tasks.
struct Context {
    const ServerOptions& options;
    spdlog::logger& log;
    Loop& loop;
    net::Listener& listener;
    postgres::Database& database;
    postgres::Committer& committer;
    Contact& contact;
    std::string address;  ///< This server's.
    Desk queries{loop, 2};
    bool is_draining = false;

    /// Lends `work` a connection. Throws what it does.
    template <class Work>
    Task<std::invoke_result_t<Work, postgres::Connection&>> query(const Work& work) {
        const auto with_connection = [&] { return database.use(work); };
        co_return co_await queries.run(with_connection);
    }

    /// As `net::Listener::visit`.
    template <class Work>
    Task<std::invoke_result_t<Work, net::Lobby&, net::Stirred&>> visit(const Work& work) {
        const auto post = [this](auto job) { listener.visit(std::move(job)); };
        co_return co_await on_other_thread<std::invoke_result_t<Work, net::Lobby&, net::Stirred&>>(loop, post, work);
    }

    /// Empty unless changes cannot be stored, and so should not be made. Any thread may ask.
    [[nodiscard]] std::string trouble() const {
        return contact.state() == Contact::State::away ? contact.cause() : committer.trouble();
    }
};

}  // namespace tautline::group
