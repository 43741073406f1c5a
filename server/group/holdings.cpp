#include "server/group/holdings.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "common/protocol/room_names.hpp"

namespace tautline::group {
namespace {

using Family = std::vector<std::shared_ptr<net::ServedRoom>>;

Family rooms_of(const std::string& family, const net::ServedRooms& rooms) {
    Family found;
    for (const auto& entry : find_family(rooms, family)) found.push_back(entry->second);
    return found;
}

void evict_all(const Family& rooms, net::Lobby& lobby, net::Stirred& stirred) {
    const v1::Close why = net::closing(v1::Close::SERVER_STOPPING, "the room is moving to another server");
    for (const std::shared_ptr<net::ServedRoom>& room : rooms) evict(room, why, lobby, stirred);
}

postgres::Release release_of(const Family& rooms) {
    postgres::Release release;
    for (const std::shared_ptr<net::ServedRoom>& room : rooms) {
        v1::RoomStatus& summary = release.summaries.emplace_back(room->status());
        summary.clear_clients();
        summary.clear_seats_taken();
        summary.clear_running();
        summary.clear_traffic();
    }
    return release;
}

/// Empty unless they can all sleep.
std::optional<postgres::Release> put_to_sleep(const Family& rooms, const net::Lobby& lobby, Time idle_since) {
    std::optional<Duration> closes_in;
    for (const std::shared_ptr<net::ServedRoom>& room : rooms) {
        if (!room->sessions().empty() || room->last_wanted > idle_since || room->is_deserted) return std::nullopt;
        const v1::RoomStatus status = room->hooks.status();
        if (status.running() || status.health() == v1::RoomStatus::RECOVERING) return std::nullopt;
        if (!may_close(*room)) continue;
        // The database can close a whole family in its time, but cannot rule on those who were sent there.
        if (rooms.size() > 1 || lobby.moderation.mentions(room->name())) return std::nullopt;
        closes_in = room->last_wanted + from_seconds(room->rules().close_after()) - Clock::now();
    }
    postgres::Release release = release_of(rooms);
    release.closes_in = closes_in;
    return release;
}

}  // namespace

Holdings::Holding* Holdings::holding_of(const postgres::Lease& lease) {
    const auto found = holdings_.find(lease.family);
    return found != holdings_.end() && found->second.term == lease.term ? &found->second : nullptr;
}

std::int64_t Holdings::term_of(const std::string& family) const {
    const auto found = holdings_.find(family);
    return found != holdings_.end() ? found->second.term : 0;
}

void Holdings::take(const postgres::Lease& lease) {
    if (const auto earlier = holdings_.find(lease.family); earlier != holdings_.end()) {
        const postgres::Lease over{lease.family, earlier->second.term};
        earlier->second.stage == Stage::leaving ? forget(over, net::Metrics::LeaseEvent::released)
                                                : drop(over, "its lease had been taken away");
    }
    if (context_.is_draining) return;  // The lease goes when the server does.
    holdings_[lease.family] = {.term = lease.term, .last_wanted = Clock::now()};
    context_.committer.adopt(lease);
    context_.listener.metrics().count_lease(net::Metrics::LeaseEvent::taken);
    context_.loop.spawn(load(lease));
}

Task<> Holdings::load(postgres::Lease lease) {
    const auto read = [&] {
        const auto list = [&](postgres::Connection& connection) { return room_names(connection, lease.family); };
        return host_.load(lease, context_.database.use(list));
    };
    try {
        const std::function<void()> open = co_await loaders_.run(read);
        // The rooms of any earlier term must have left the lobby first.
        const auto nothing = [](net::Lobby&, net::Stirred&) {};
        co_await context_.visit(nothing);
        Holding* holding = holding_of(lease);
        if (holding == nullptr) co_return;
        open();
        holding->stage = Stage::open;
        context_.log.info("room {} is now here, in term {}", room::quoted_name(lease.family), lease.term);
    } catch (const std::exception& error) {
        drop(lease, std::string("it could not be loaded: ") + error.what());
    }
}

void Holdings::forget(const postgres::Lease& lease, net::Metrics::LeaseEvent event) {
    if (holding_of(lease) == nullptr) return;
    context_.committer.drop(lease.term);
    context_.listener.metrics().count_lease(event);
    context_.listener.visit([family = lease.family](net::Lobby& lobby, net::Stirred& stirred) {
        evict_all(rooms_of(family, lobby.rooms), lobby, stirred);
    });
    holdings_.erase(lease.family);
}

void Holdings::drop(const postgres::Lease& lease, const std::string& cause) {
    if (holding_of(lease) == nullptr) return;
    context_.log.warn("room {} is left to another server, since {}", room::quoted_name(lease.family), cause);
    context_.committer.drop(lease.term);
    host_.drop(lease.family);
    forget(lease, net::Metrics::LeaseEvent::lost);
}

void Holdings::drop_all(const std::string& cause) {
    while (!empty()) drop({holdings_.begin()->first, holdings_.begin()->second.term}, cause);
}

std::set<std::int64_t> Holdings::reconcile(std::set<std::int64_t> terms) {
    std::vector<postgres::Lease> lost;
    for (const auto& [family, holding] : holdings_) {
        if (terms.erase(holding.term) == 0 && holding.stage != Stage::leaving) lost.push_back({family, holding.term});
    }
    for (const postgres::Lease& lease : lost) drop(lease, "its lease has ended");
    return terms;
}

void Holdings::release(const postgres::Lease& lease, postgres::Release terms) {
    Holding* holding = holding_of(lease);
    if (holding == nullptr || std::exchange(holding->stage, Stage::leaving) == Stage::leaving) return;
    const auto released = [this, lease] {
        asio::post(context_.loop, [this, lease] { forget(lease, net::Metrics::LeaseEvent::released); });
    };
    if (!terms.summaries.empty())
        context_.log.info("room {} {}", room::quoted_name(lease.family),
                          terms.is_wanted ? "is handed over" : "goes to sleep");
    host_.hand_over(lease.family, [this, term = lease.term, terms = std::move(terms), released](std::size_t rooms) {
        postgres::Release last = terms;
        if (rooms != terms.summaries.size()) last = {terms.summaries, true};  // One was made meanwhile.
        context_.committer.release(term, std::move(last), released);
    });
}

Task<> Holdings::rest() {
    if (!context_.contact.is_in_touch() || !context_.trouble().empty()) co_return;
    const Time idle_since = Clock::now() - from_seconds(context_.options.idle_time);
    std::vector<postgres::Lease> candidates;
    for (const auto& [family, holding] : holdings_) {
        if (holding.stage == Stage::open && holding.last_wanted <= idle_since)
            candidates.push_back({family, holding.term});
    }
    if (candidates.empty()) co_return;

    const auto choose = [&](net::Lobby& lobby, net::Stirred& stirred) {
        std::vector<std::pair<postgres::Lease, postgres::Release>> chosen;
        for (const postgres::Lease& lease : candidates) {
            const Family rooms = rooms_of(lease.family, lobby.rooms);
            std::optional<postgres::Release> release = put_to_sleep(rooms, lobby, idle_since);
            if (!release) continue;
            evict_all(rooms, lobby, stirred);  // At once, so that nobody comes in now.
            chosen.emplace_back(lease, std::move(*release));
        }
        return chosen;
    };
    auto sleepers = co_await context_.visit(choose);
    for (auto& [lease, terms] : sleepers) release(lease, std::move(terms));
}

Task<> Holdings::hand_over_all() {
    std::vector<postgres::Lease> loading;
    std::vector<std::pair<postgres::Lease, postgres::Release>> open;
    for (const auto& [family, holding] : holdings_) {
        if (holding.stage == Stage::loading) loading.push_back({family, holding.term});
        if (holding.stage == Stage::open) open.emplace_back().first = {family, holding.term};
    }
    for (const postgres::Lease& lease : loading) forget(lease, net::Metrics::LeaseEvent::released);
    const auto sum_up = [&open](net::Lobby& lobby, net::Stirred&) {
        for (auto& [lease, terms] : open) terms = {release_of(rooms_of(lease.family, lobby.rooms)).summaries, true};
    };
    co_await context_.visit(sum_up);
    for (auto& [lease, terms] : open) release(lease, std::move(terms));
}

Task<v1::Whereabouts::Kind> Holdings::find(const v1::Knock& knock, Time deadline) {
    using namespace std::chrono_literals;
    const std::string family = family_of(knock.room());
    const auto look = [&](net::Lobby& lobby, net::Stirred&) {
        if (const auto found = lobby.rooms.find(knock.room()); found != lobby.rooms.end()) {
            found->second->last_wanted = Clock::now();
            return found->second->is_opening() ? v1::Whereabouts::UNKNOWN : v1::Whereabouts::HERE;
        }
        return knock.intent() == v1::Knock::CREATE ? v1::Whereabouts::HERE : v1::Whereabouts::NOWHERE;
    };
    const postgres::Lease lease{family, term_of(family)};
    const auto is_at = [&](Stage stage) { return holding_of(lease) != nullptr && holding_of(lease)->stage == stage; };
    for (Duration pause = 500us; (is_at(Stage::loading) || is_at(Stage::open)) && Clock::now() < deadline;) {
        holding_of(lease)->last_wanted = Clock::now();
        if (is_at(Stage::open)) {
            const v1::Whereabouts::Kind found = co_await context_.visit(look);
            if (found != v1::Whereabouts::UNKNOWN && is_at(Stage::open)) co_return found;
        }
        co_await context_.loop.sleep(pause);
        pause = std::min<Duration>(pause * 3 / 2, 50ms);
    }
    co_return v1::Whereabouts::UNKNOWN;
}

}  // namespace tautline::group
