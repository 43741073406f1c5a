#include "server/group/finder.hpp"

#include <utility>
#include <vector>

#include <tautline/printable.hpp>

#include "common/protocol/room_names.hpp"

namespace tautline::group {
namespace {

constexpr std::chrono::milliseconds search_retry{50};
constexpr int max_leads = 3;  // In a row. More would mean that the room is on the move, or that servers disagree.

v1::Whereabouts whereabouts(v1::Whereabouts::Kind kind, const std::string& server = "", bool is_free = false) {
    v1::Whereabouts where;
    where.set_kind(kind);
    where.set_server(server);
    where.set_is_free(is_free);
    return where;
}

}  // namespace

Finder::Finder(Context& context, Peers& peers, Holdings& holdings, Steward& steward)
    : context_(context),
      peers_(peers),
      holdings_(holdings),
      steward_(steward),
      lookups_(context.loop, [this](const std::set<std::string>& families) { return look_up(families); }) {}

Task<Finder::Servers> Finder::look_up(const std::set<std::string>& families) {
    const auto select = [&families](postgres::Connection& connection) { return find_servers(connection, families); };
    co_return co_await context_.query(select);
}

Task<v1::Whereabouts> Finder::locate(const v1::Knock& knock, const std::set<std::string>& except, Time deadline) {
    const std::string family = family_of(knock.room());
    // No room has such a name, and the database might refuse it.
    if (family.size() > limits::max_room_name_bytes || printable(family) != family)
        co_return whereabouts(v1::Whereabouts::NOWHERE);
    if (context_.contact.state() == Contact::State::in_doubt) co_return whereabouts(v1::Whereabouts::UNKNOWN);

    if (holdings_.term_of(family) == 0) {
        if (!context_.contact.is_in_touch()) co_return whereabouts(v1::Whereabouts::UNKNOWN);
        const auto servers = co_await lookups_.ask(family, std::min(deadline, Clock::now() + peer_patience));
        if (!servers) co_return whereabouts(v1::Whereabouts::UNKNOWN);
        const auto found = servers->find(family);
        const bool may_make = knock.intent() == v1::Knock::CREATE;
        if (found == servers->end() && !may_make) co_return whereabouts(v1::Whereabouts::NOWHERE);

        const bool is_free = found == servers->end() || found->second.empty();
        if (is_free && knock.intent() == v1::Knock::FIND) co_return whereabouts(v1::Whereabouts::NOWHERE);
        const std::string server =
            is_free ? peers_.choose(except, steward_.self().takes_rooms, knock.is_offer()) : found->second;
        if (server.empty()) co_return whereabouts(v1::Whereabouts::UNKNOWN);
        if (server != context_.address) co_return whereabouts(v1::Whereabouts::ELSEWHERE, server, is_free);
        if (is_free) co_await steward_.claim(family, may_make, deadline);
    }
    const v1::Whereabouts::Kind kind = co_await holdings_.find(knock, deadline);
    co_return whereabouts(kind);
}

Task<Finder::Found> Finder::follow(v1::Whereabouts lead, v1::Knock knock, std::set<std::string>& failed,
                                   Time deadline) {
    Found found;
    for (int leads = 0; leads < max_leads && lead.server() != context_.address; ++leads) {
        v1::PeerRequest request;
        *request.mutable_knock() = knock;
        request.mutable_knock()->set_is_offer(lead.is_free());
        const std::string server = lead.server();
        try {
            const auto link = co_await peers_.call(server);
            const v1::PeerAnswer answer = co_await link->ask(request, deadline);
            lead = answer.whereabouts();
            if (lead.kind() == v1::Whereabouts::HERE) found = {v1::Whereabouts::ELSEWHERE, server, link};
            if (lead.kind() == v1::Whereabouts::NOWHERE) found.kind = v1::Whereabouts::NOWHERE;
        } catch (const std::exception& error) {
            context_.log.debug("the server {} does not answer: {}", printable(server), error.what());
            lead.Clear();
        }
        if (lead.kind() == v1::Whereabouts::UNKNOWN) failed.insert(server);
        if (lead.kind() != v1::Whereabouts::ELSEWHERE) break;
    }
    co_return found;
}

Task<Finder::Found> Finder::search(std::string room, v1::Knock::Intent intent) {
    v1::Knock knock;
    knock.set_room(std::move(room));
    knock.set_intent(intent);
    const Time deadline = Clock::now() + search_patience;
    std::set<std::string> failed;
    Found found;
    while (Clock::now() < deadline) {
        const v1::Whereabouts where = co_await locate(knock, failed, deadline);
        std::vector<v1::Whereabouts> leads;
        if (where.kind() == v1::Whereabouts::ELSEWHERE) {
            leads.push_back(where);
        } else if (where.kind() != v1::Whereabouts::UNKNOWN) {
            found.kind = where.kind();
        } else if (context_.contact.steady_for() == Duration()) {  // The others may know.
            for (const std::string& other : peers_.others())
                leads.push_back(whereabouts(v1::Whereabouts::ELSEWHERE, other));
        }
        for (const v1::Whereabouts& lead : leads) {
            if (found.kind == v1::Whereabouts::UNKNOWN && Clock::now() < deadline)
                found = co_await follow(lead, knock, failed, deadline);
        }
        if (found.kind != v1::Whereabouts::UNKNOWN) break;
        if (failed.size() >= peers_.members().size() - (context_.is_draining ? 1 : 0)) failed.clear();
        co_await context_.loop.sleep(leads.size() > 1 ? renewal_interval : search_retry);
    }
    co_return found;
}

std::string Finder::explain_failure(const std::string& room) const {
    return "the room " + room::quoted_name(room) + " cannot be reached just now, since " +
           (context_.contact.is_in_touch() ? "its server does not answer" : "the database is away") + "; try again";
}

}  // namespace tautline::group
