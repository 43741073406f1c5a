#include "server/group/commands.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "server/net/lobby/room_list.hpp"
#include "server/store/postgres/rulings.hpp"

namespace tautline::group {
namespace {

using room::Refusal;

constexpr std::size_t rooms_at_once = 16;  // For a command for all rooms.

bool is_list(const v1::Command& command) { return command.has_list_rooms() || command.has_get_status(); }

/// Takes over a room's reply, under the command's own number.
void adopt(v1::Reply reply, room::Outcome& outcome) {
    reply.set_number(outcome.reply.number());
    outcome = {std::move(reply)};
}

/// Someone who is missing from a census may be on a server that is missing from it.
void require_answers(const std::set<std::string>& asked, const v1::Census& census) {
    for (const std::string& server : asked) {
        if (std::ranges::count(census.status().servers(), server) > 0) continue;
        throw Refusal(v1::Refusal::BUSY,
                      "not everyone can be found just now, since the server " + server + " does not answer; try again");
    }
}

}  // namespace

Commands::Commands(Context& context, Peers& peers, Finder& finder, Errands& errands, Rulings& rulings)
    : context_(context),
      peers_(peers),
      finder_(finder),
      errands_(errands),
      rulings_(rulings),
      censuses_(context.loop, [this](const std::set<bool>& asked) { return take_census(asked); }) {}

void Commands::submit(room::Request request, const std::shared_ptr<net::ServedRoom>& home, room::Outcome blank,
                      net::Lobby& lobby) {
    if (lobby.group->is_draining && request.is_resent) return;  // It is sent again, once its room has moved.
    Job job{std::move(request), home, std::move(blank)};
    if (job.request.command.all_rooms() && !job.request.command.has_kick()) {
        job.request.command.DiscardUnknownFields();  // They could be large, and each room would get them.
        // At once, so that it keeps its place among the sender's other commands.
        lobby.broadcasts.ask(job.request, home->hooks.submit, home.get(),
                             [later = job.home_reply.emplace(context_.loop)](const v1::Reply* reply) {
                                 later.set(reply != nullptr ? *reply : v1::Reply());
                             });
    }
    asio::post(context_.loop, [this, job = std::move(job)]() mutable {
        if (is_list(job.request.command)) return context_.loop.spawn(answer(std::move(job)));
        const auto [queue, is_new] = queues_.try_emplace(job.request.player);
        queue->second.push_back(std::move(job));
        if (is_new) context_.loop.spawn(work_through(queue->first));
    });
}

Task<> Commands::work_through(SessionId sender) {
    for (std::deque<Job>& queue = queues_.at(sender); !queue.empty(); queue.pop_front()) {
        Task<> next = answer(std::move(queue.front()));
        co_await std::move(next);
    }
    queues_.erase(sender);
}

Task<> Commands::answer(Job job) {
    const v1::Command& command = job.request.command;
    try {
        co_await carry_out(job);
    } catch (const Refusal& refusal) {
        job.outcome = room::refuse(command, refusal);
    } catch (const std::exception& error) {
        job.outcome =
            room::refuse(command, is_list(command) ? v1::Refusal::BUSY : v1::Refusal::CANNOT_STORE, error.what());
    }
    const auto deliver = [&job](net::Lobby& lobby, net::Stirred&) {
        // If the room has left and come back meanwhile, the player has sent the command again.
        const net::Player* player = lobby.roster.get(job.request.player);
        if (player != nullptr && player->room == job.home) lobby.deliver(player->id, std::move(job.outcome));
    };
    co_await context_.visit(deliver);
}

void Commands::require_storage() const {
    if (const std::string trouble = context_.trouble(); !trouble.empty()) throw room::cannot_store(trouble);
}

Task<> Commands::carry_out(Job& job) {
    const v1::Command& command = job.request.command;
    if (is_list(command)) co_return co_await list(job);
    if (command.has_kick() && !command.all_rooms()) co_return co_await await_rulings();
    if (job.home_reply) co_return co_await broadcast(job);
    require_storage();
    if (command.has_create_room()) co_return co_await create(job);
    if (!command.has_close_room()) co_return co_await rule(command);
    v1::Reply reply = co_await send_to(command.close_room().name(), v1::Knock::WAKE, job.request);
    adopt(std::move(reply), job.outcome);
}

Task<Commands::Count> Commands::take_census(const std::set<bool>& with_attendees) {
    v1::PeerRequest request;
    request.set_census(with_attendees.contains(true));
    Count whole;
    whole.asked = co_await peers_.others_now();
    std::vector<v1::PeerAnswer> answers = co_await peers_.ask_each(whole.asked, request);
    whole.census = co_await errands_.count(request.census());
    v1::ServerStatus& status = *whole.census.mutable_status();

    std::map<std::string, v1::RoomStatus> rooms;
    const auto add_rooms = [&rooms](auto& some) {
        for (v1::RoomStatus& room : some) rooms.try_emplace(std::string(room.name()), std::move(room));
    };
    add_rooms(*status.mutable_rooms());
    for (v1::PeerAnswer& answer : answers) {
        add_rooms(*answer.mutable_census()->mutable_status()->mutable_rooms());
        status.mutable_servers()->MergeFrom(answer.census().status().servers());
        whole.census.mutable_attendees()->MergeFrom(answer.census().attendees());
    }
    // While the database is away, the rooms that sleep are left out.
    const auto read = [](postgres::Connection& connection) { return read_summaries(connection); };
    if (context_.contact.is_in_touch()) {
        std::vector<v1::RoomStatus> stored = co_await context_.query(read);
        add_rooms(stored);
    }
    status.clear_rooms();
    for (auto& [name, room] : rooms) *status.add_rooms() = std::move(room);
    std::sort(status.mutable_servers()->begin(), status.mutable_servers()->end());
    co_return whole;
}

Task<std::shared_ptr<const Commands::Count>> Commands::census(bool with_attendees) {
    const auto taken = co_await censuses_.ask(with_attendees, Clock::now() + errand_patience);
    if (!taken) throw Refusal(v1::Refusal::BUSY, "the database's rooms cannot be read just now; try again");
    co_return taken;
}

Task<> Commands::list(Job& job) {
    const auto taken = co_await census(false);
    const bool is_whole = job.request.command.has_get_status();
    const v1::ServerStatus& status = taken->census.status();
    v1::ServerStatus listed;
    if (!is_whole) {
        for (const v1::RoomStatus& one : status.rooms())
            net::add_to_list(listed, one, job.request.actor.role == v1::ROLE_HOST);
    }
    job.outcome.attachment = std::make_shared<const std::string>((is_whole ? status : listed).SerializeAsString());
}

Task<> Commands::rule(const v1::Command& command) {
    const auto taken = co_await census(true);
    co_await rulings_.catch_up(Clock::now() + peer_patience);
    const auto decide = [&](net::Lobby& lobby, net::Stirred&) {
        try {
            return lobby.moderation.rule_on(command, taken->census, Clock::now());
        } catch (const Refusal& refusal) {
            if (refusal.reason() == v1::Refusal::UNKNOWN_PERSON && !command.has_readmit())
                require_answers(taken->asked, taken->census);
            throw;
        }
    };
    const v1::Ruling ruling = co_await context_.visit(decide);
    // Its server must know of the people before they come.
    Finder::Found target;
    if (command.has_send_to_room()) target = co_await finder_.search(ruling.room(), v1::Knock::WAKE);

    const auto write = [&ruling](postgres::Connection& connection) { add_ruling(connection, ruling); };
    co_await context_.query(write);
    v1::PeerRequest request;
    request.set_catch_up(true);
    try {
        if (target.link) co_await target.link->ask(request, Clock::now() + peer_patience);
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): it catches up as it renews its leases.
    }
    co_await rulings_.catch_up(Clock::now() + peer_patience);
    co_await peers_.ask_each(taken->asked, request);
}

Task<> Commands::await_rulings() {
    while (!rulings_.are_written()) {
        if (const std::string trouble = context_.trouble(); !trouble.empty()) throw room::not_stored(trouble);
        co_await context_.loop.sleep(std::chrono::milliseconds(2));
    }
}

Task<> Commands::create(Job& job) {
    const std::string& name = job.request.command.create_room().name();
    room::check_name("a room's name", name, limits::max_room_name_bytes);
    const auto count = [](postgres::Connection& connection) { return count_families(connection); };
    const std::int64_t families = co_await context_.query(count);
    if (families >= max_families)
        throw Refusal(v1::Refusal::OVER_LIMIT, fmt::format("a group has at most {} rooms; close one", max_families));
    v1::Reply reply = co_await send_to(name, v1::Knock::CREATE, job.request);
    adopt(std::move(reply), job.outcome);
}

Task<v1::Reply> Commands::send_to(std::string room, v1::Knock::Intent intent, const room::Request& request) {
    const Finder::Found found = co_await finder_.search(room, intent);
    if (found.kind == v1::Whereabouts::NOWHERE) co_return room::refuse(request.command, room::unknown_room(room)).reply;
    if (found.kind == v1::Whereabouts::UNKNOWN)
        co_return room::refuse(request.command, v1::Refusal::BUSY, finder_.explain_failure(room)).reply;

    v1::PeerRequest asked;
    v1::Errand& errand = *asked.mutable_errand();
    errand.set_room(room);
    errand.set_player(number(request.player));
    errand.mutable_sender()->set_id(number(request.actor.person));
    errand.mutable_sender()->set_role(request.actor.role);
    errand.mutable_sender()->set_name(request.actor.name);
    *errand.mutable_command() = request.command;
    std::optional<v1::Reply> reply;
    try {
        if (found.link) {
            const v1::PeerAnswer answer = co_await found.link->ask(asked, Clock::now() + errand_patience);
            if (answer.has_reply()) reply = answer.reply();
        } else {
            reply = co_await errands_.run(errand);
        }
    } catch (const std::runtime_error& error) {
        context_.log.debug("an errand for room {} failed: {}", room::quoted_name(room), error.what());
    }
    if (reply) co_return *reply;
    co_return room::refuse(request.command, v1::Refusal::BUSY,
                           "the room's server failed before it answered, so that may or may not have applied")
        .reply;
}

Task<> Commands::send_to_each(std::vector<std::string>& rooms, const room::Request& request, net::Tally& tally,
                              Later<bool> done) {
    try {
        while (!rooms.empty()) {
            const std::string room = std::move(rooms.back());
            rooms.pop_back();
            const v1::Reply reply = co_await send_to(room, v1::Knock::WAKE, request);
            if (reply.refusal().reason() != v1::Refusal::UNKNOWN_ROOM) tally.count(room, reply);
        }
    } catch (const std::bad_alloc&) {
        tally.count("", room::refuse(request.command, v1::Refusal::OVER_LIMIT, "the server ran out of memory").reply);
    }
    done.set(true);
}

Task<> Commands::broadcast(Job& job) {
    require_storage();
    const auto read = [](postgres::Connection& connection) { return room_names(connection); };
    std::vector<std::string> rooms = co_await context_.query(read);
    std::erase(rooms, job.home->name());
    // Each is woken for it.
    if (const std::size_t most = peers_.members().size() * context_.options.max_rooms; rooms.size() >= most) {
        throw Refusal(v1::Refusal::OVER_LIMIT,
                      fmt::format("that went to this room alone, since the group has {} and its servers can open {}; "
                                  "raise their --max-rooms",
                                  rooms.size() + 1, most));
    }
    std::ranges::reverse(rooms);
    net::Tally tally(job.request.command.number(), job.home->name());
    std::vector<Later<bool>> senders;
    while (senders.size() < rooms_at_once)
        context_.loop.spawn(send_to_each(rooms, job.request, tally, senders.emplace_back(context_.loop)));
    for (const Later<bool>& sender : senders) co_await sender.wait();
    const std::optional<v1::Reply> own = co_await job.home_reply->wait();
    tally.count(job.home->name(), *own);
    job.outcome = tally.outcome();
}

}  // namespace tautline::group
