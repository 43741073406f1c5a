#include "server/app/server.hpp"

#include <stdexcept>
#include <utility>

#include <fmt/format.h>
#include <spdlog/logger.h>

#include "common/protocol/limits.hpp"
#include "server/app/manager.hpp"
#include "server/app/stored_rooms.hpp"

namespace tautline::app {
namespace {

ServerOptions checked(ServerOptions options) {
    if (!(options.snapshot_rate >= limits::min_snapshot_rate && options.snapshot_rate <= limits::max_snapshot_rate)) {
        throw std::invalid_argument(fmt::format("the snapshot rate must be from {} to {} Hz, not {}",
                                                limits::min_snapshot_rate, limits::max_snapshot_rate,
                                                options.snapshot_rate));
    }
    if (!options.log) options.log = std::make_shared<spdlog::logger>("silent");
    return options;
}

/// The flags hold for the main room even if it was stored with other settings.
void apply_flags(const ServerOptions& options, room::Room& room) {
    v1::Command command;
    *command.mutable_set_clock() = default_settings(options).clock();
    if (options.clock) std::ignore = room.apply(command);
    command.mutable_set_rules()->set_keep_running(true);
    if (options.keep_running) std::ignore = room.apply(command);
}

}  // namespace

struct Server::Inside {
    Inside(scene::Scene scene, const ServerOptions& given) : options(checked(given)), listener(options) {
        std::map<std::string, room::Room> rooms;
        if (!options.data.empty()) {
            store::Folder folder(options.data, options.retention);
            rooms = load_rooms(folder, room_options(options), *options.log);
            writer.emplace(std::move(folder), [this](const std::string& trouble) { hear_from_disk(trouble); });
        }
        stored_rooms = rooms.size();
        room::Room& main =
            rooms.try_emplace(main_room, std::move(scene), default_settings(options), room_options(options))
                .first->second;
        apply_flags(options, main);
        title = main.sandbox().live().scene().title;
        manager.emplace(std::move(rooms),
                        Services{options, *options.log, listener, tick_limiter, writer ? &*writer : nullptr});
        listener.start(manager->hook());
    }

    Inside(const Inside&) = delete;
    Inside& operator=(const Inside&) = delete;

    ~Inside() {
        manager.reset();
        if (!writer) return;
        writer->stop();
        if (const std::string trouble = writer->trouble(); !trouble.empty()) {
            options.log->error("{}. The latest changes could not be stored, and are lost", trouble);
        }
    }

    void hear_from_disk(const std::string& trouble) {
        listener.report_storage(trouble);
        if (trouble.empty()) return options.log->info("the data folder can be written again");
        options.log->error("{}. The rooms run on, but take no changes until it can be written", trouble);
    }

    // Each is used by those after it, and so ends after them.
    ServerOptions options;
    net::Listener listener;
    TickLimiter tick_limiter{2 *
                             std::size_t{std::max(std::thread::hardware_concurrency(), 1U)}};  // So that no core idles.
    std::optional<store::Writer> writer;
    std::optional<Manager> manager;

    std::string title;
    std::size_t stored_rooms = 0;
};

Server::Server(scene::Scene scene, const ServerOptions& options)
    : inside_(std::make_unique<Inside>(std::move(scene), options)) {}

Server::~Server() = default;

std::uint16_t Server::port() const { return inside_->listener.port(); }
std::optional<std::uint16_t> Server::web_port() const { return inside_->listener.web_port(); }
bool Server::loopback_only() const { return inside_->listener.loopback_only(); }
std::size_t Server::client_count() const { return inside_->listener.client_count(); }
void Server::serve_file(const std::string& name, WebFile file) { inside_->listener.serve_file(name, std::move(file)); }
double Server::snapshot_rate() const { return inside_->manager->main_snapshot_rate(); }
const std::string& Server::title() const { return inside_->title; }
std::size_t Server::stored_rooms() const { return inside_->stored_rooms; }

}  // namespace tautline::app
