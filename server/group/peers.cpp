#include "server/group/peers.hpp"

#include <algorithm>
#include <stdexcept>
#include <tuple>
#include <utility>

#include <tautline/printable.hpp>

#include "common/protocol/address.hpp"

namespace tautline::group {

void Peers::update(std::vector<postgres::Member> members, Time asked) {
    for (Call& call : calls_) {
        const std::shared_ptr<Channel> channel = call.channel.lock();
        if (channel && call.callee.has_left(members, asked)) channel->close();
    }
    bool has_changed = std::erase_if(peers_, [&](const auto& entry) {
                           const auto& [address, peer] = entry;
                           if (std::ranges::count(members, peer.id, &postgres::Member::id) > 0) return false;
                           if (address != context_.address)
                               context_.log.info("the server {} has left the group", printable(address));
                           return true;
                       }) > 0;
    std::vector<std::string> addresses;
    for (const postgres::Member& member : members) {
        addresses.push_back(member.address);
        if (!peers_.try_emplace(member.address, Peer{member.id}).second) continue;
        if (member.address != context_.address)
            context_.log.info("the server {} is in the group", printable(member.address));
        has_changed = true;
    }
    members_ = std::move(members);
    if (!has_changed) return;
    // As a welcome lists them.
    std::ranges::stable_partition(addresses, [this](const std::string& one) { return one != context_.address; });
    context_.listener.metrics().set_servers(addresses.size());
    context_.listener.visit([addresses](net::Lobby& lobby, net::Stirred&) { lobby.group->servers = addresses; });
}

std::set<std::string> Peers::others_among(const std::vector<postgres::Member>& members) const {
    std::set<std::string> addresses;
    for (const postgres::Member& member : members) addresses.insert(member.address);
    addresses.erase(context_.address);
    return addresses;
}

Task<std::set<std::string>> Peers::others_now() {
    if (!context_.contact.is_in_touch()) co_return others();
    const auto read = [](postgres::Connection& connection) { return read_members(connection); };
    const std::vector<postgres::Member> members = co_await context_.query(read);
    co_return others_among(members);
}

std::string Peers::choose(const std::set<std::string>& except, bool has_room, bool is_offered) {
    static constexpr Duration least_time_left =
        postgres::lease_time - 4 * renewal_interval;  // With less, it may have died.
    const auto rank = [&](const postgres::Member& member) {
        const bool is_self = member.address == context_.address;
        return std::tuple(is_self ? !has_room : !member.takes_rooms, !(is_self && is_offered),
                          member.time_left < least_time_left, member.load);
    };
    postgres::Member* best = nullptr;
    for (postgres::Member& member : members_) {
        const bool is_leaving = member.address == context_.address && context_.is_draining;
        if (!is_leaving && !except.contains(member.address) && (best == nullptr || rank(member) < rank(*best)))
            best = &member;
    }
    if (best == nullptr) return "";
    // Until it next tells of its load, so that a burst of rooms is spread too.
    best->load += 1 + whole_load / static_cast<std::int64_t>(context_.options.max_rooms);
    return best->address;
}

Task<std::vector<asio::ip::tcp::endpoint>> Peers::resolve(const std::string& address, Time deadline) {
    using asio::ip::tcp;
    if (const auto peer = peers_.find(address); peer != peers_.end() && !peer->second.endpoints.empty())
        co_return peer->second.endpoints;
    const Address parsed = parse_address(address);
    const Later<std::vector<tcp::endpoint>> found(context_.loop);
    tcp::resolver resolver(context_.loop);
    resolver.async_resolve(parsed.host, std::to_string(parsed.port), tcp::resolver::numeric_service,
                           [found](std::error_code, const tcp::resolver::results_type& results) {
                               found.set({results.begin(), results.end()});
                           });
    const auto endpoints = co_await found.wait(deadline);
    if (!endpoints || endpoints->empty()) throw std::runtime_error("its name was not found");
    if (const auto peer = peers_.find(address); peer != peers_.end()) peer->second.endpoints = *endpoints;
    co_return *endpoints;
}

Task<std::shared_ptr<PeerLink>> Peers::call(std::string address) {
    const Time deadline = Clock::now() + peer_patience;
    const auto endpoints = co_await resolve(address, deadline);
    const auto link = co_await PeerLink::dial(context_.loop, key_, endpoints, deadline);
    if (calls_.size() == calls_.capacity())
        std::erase_if(calls_, [](const Call& one) { return one.channel.expired(); });
    calls_.push_back({Callee(address, Clock::now()), link->channel()});
    co_return link;
}

Task<> Peers::ask_one(std::string address, v1::PeerRequest request, Later<std::optional<v1::PeerAnswer>> answer) {
    try {
        const auto link = co_await call(address);
        v1::PeerAnswer given = co_await link->ask(request, Clock::now() + peer_patience);
        answer.set(std::move(given));
    } catch (const std::exception& error) {
        context_.log.debug("the server {} does not answer: {}", printable(address), error.what());
        answer.set(std::nullopt);
    }
}

Task<std::vector<v1::PeerAnswer>> Peers::ask_each(const std::set<std::string>& addresses,
                                                  const v1::PeerRequest& request) {
    std::vector<Later<std::optional<v1::PeerAnswer>>> awaited;
    for (const std::string& address : addresses)
        context_.loop.spawn(ask_one(address, request, awaited.emplace_back(context_.loop)));
    const Time deadline = Clock::now() + 2 * peer_patience;
    std::vector<v1::PeerAnswer> answers;
    for (const auto& later : awaited) {
        auto answer = co_await later.wait(deadline);
        if (answer && *answer) answers.push_back(std::move(**answer));
    }
    co_return answers;
}

}  // namespace tautline::group
