#include "server/app/manager.hpp"

#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <spdlog/logger.h>

#include "common/protocol/limits.hpp"
#include "server/room/journal/saved_world.hpp"

namespace tautline::app {
namespace {

using room::Refusal;

room::Answer done(const room::Request& request) {
    room::Answer answer{.player = request.player, .changed_room = true};
    answer.outcome.reply.set_number(request.command.number());
    return answer;
}

}  // namespace

v1::RoomSettings default_settings(const ServerOptions& options) {
    v1::RoomSettings settings;
    if (options.clock) settings.mutable_clock()->set_manual(options.clock == ClockKind::manual);
    return settings;
}

room::RoomOptions room_options(const ServerOptions& options) {
    return {.threads = options.threads, .keeps_records = !options.data.empty()};
}

Manager::Manager(std::map<std::string, room::Room>&& first_rooms, const Services& services) : services_(services) {
    for (auto& [name, room] : first_rooms) runners_.try_emplace(name, name, std::move(room), services_);
    main_snapshot_rate_ = runners_.at(main_room).snapshot_rate();
    thread_ = std::thread([this] { run(); });
}

Manager::~Manager() {
    inbox_->close();
    thread_.join();
    for (auto& [name, runner] : runners_) runner.stop();
}

net::SubmitRequest Manager::hook() const {
    return [inbox = inbox_](room::Request request) { return inbox->add(std::move(request)); };
}

void Manager::run() {
    for (bool closed = false; !closed;) {
        const Inbox::Contents contents = inbox_->take(Time::max());
        for (const room::Request& request : contents.requests) {
            try {
                services_.require_storage();
                carry_out(request);
            } catch (const Refusal& refusal) {
                services_.listener.deliver(
                    {request.player, room::refuse(request.command, refusal.reason(), refusal.what())});
            }
        }
        closed = contents.closed;
    }
}

void Manager::carry_out(const room::Request& request) {
    switch (static_cast<ManagerCommand>(request.command.action_case())) {
        case ManagerCommand::create_room:
            return create(request);
        case ManagerCommand::close_room:
            return close(request);
    }
}

void Manager::create(const room::Request& request) {
    const std::string& name = request.command.create_room().name();
    room::check_name("a room's name", name, limits::max_room_name_bytes);
    if (runners_.contains(name))
        throw Refusal(v1::Refusal::INVALID, "there is already a room " + room::quoted_name(name));
    if (runners_.size() >= services_.options.max_rooms) {
        throw Refusal(v1::Refusal::OVER_LIMIT,
                      fmt::format("the server has {} rooms; close one, or raise its --max-rooms", runners_.size()));
    }
    try {
        runners_.try_emplace(name, name, make_room(request.command.create_room()), services_,
                             std::vector{done(request)});
    } catch (const std::system_error& error) {
        throw Refusal(v1::Refusal::BUSY, std::string("the system gives the server no thread for it: ") + error.what());
    }
    services_.log.info("room {} was created", room::quoted_name(name));
}

room::Room Manager::make_room(const v1::CreateRoom& command) {
    std::optional<Runner::Likeness> original;
    if (command.has_copy_of()) original = find(command.copy_of()).copy();
    v1::RoomSettings settings = original ? original->settings : default_settings(services_.options);
    settings.mutable_rules()->MergeFrom(command.rules());
    settings.mutable_clock()->MergeFrom(command.clock());
    return room::Room(original ? room::restore_scene(original->world) : room::load_scene(command.scene()), settings,
                      room_options(services_.options));
}

void Manager::close(const room::Request& request) {
    const std::string& name = request.command.close_room().name();
    if (name == main_room)
        throw Refusal(v1::Refusal::INVALID, "the main room cannot be closed; reset it, or load another scene");
    const std::shared_ptr<net::ServedRoom> served_room = find(name).served_room();
    runners_.erase(name);
    services_.log.info("room {} was closed", room::quoted_name(name));

    const auto tell = [&listener = services_.listener, served_room, reply = done(request)](const std::string& trouble) {
        room::Answer answer = reply;
        if (!trouble.empty()) warn_not_stored(answer.outcome, trouble);
        listener.close(served_room, std::move(answer));
    };
    services_.writer != nullptr ? services_.writer->submit({.room = name, .erases = true}, tell) : tell("");
}

Runner& Manager::find(const std::string& name) {
    const auto found = runners_.find(name);
    if (found == runners_.end())
        throw Refusal(v1::Refusal::UNKNOWN_ROOM, "no room is named " + room::quoted_name(name));
    return found->second;
}

}  // namespace tautline::app
