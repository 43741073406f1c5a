#include "server/group/rulings.hpp"

#include <utility>
#include <vector>

#include "server/store/postgres/rulings.hpp"

namespace tautline::group {

Rulings::Rulings(Context& context) : context_(context), reader_(context.loop, [this](const auto&) { return read(); }) {}

void Rulings::publish(v1::Ruling ruling) {
    if (unwritten_.size() == max_unwritten_rulings) return;
    unwritten_.push_back(std::move(ruling));
    if (unwritten_.size() == 1) context_.loop.spawn(write_published());
}

Task<> Rulings::write_published() {
    while (!unwritten_.empty()) {
        const auto write = [&first = unwritten_.front()](postgres::Connection& connection) {
            add_ruling(connection, first);
        };
        bool has_failed = false;
        try {
            co_await context_.query(write);
            unwritten_.pop_front();
        } catch (const std::exception&) {
            has_failed = true;
        }
        if (has_failed) co_await context_.loop.sleep(renewal_interval);
    }
}

Task<bool> Rulings::read() {
    const auto select = [after = last_](postgres::Connection& connection) { return read_rulings(connection, after); };
    const std::vector<postgres::StoredRuling> rulings = co_await context_.query(select);
    if (rulings.empty()) co_return true;
    const auto apply = [&rulings](net::Lobby& lobby, net::Stirred&) {
        for (const postgres::StoredRuling& stored : rulings) lobby.moderation.apply(stored.ruling, stored.made);
    };
    co_await context_.visit(apply);
    last_ = rulings.back().number;
    co_return true;
}

Task<bool> Rulings::catch_up(Time deadline) {
    const auto has_read = co_await reader_.ask({}, deadline);
    co_return has_read != nullptr;
}

}  // namespace tautline::group
