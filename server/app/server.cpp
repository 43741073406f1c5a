#include "server/app/server.hpp"

#include <functional>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>
#include <spdlog/logger.h>

#include "common/protocol/limits.hpp"
#include "server/app/folder_journal.hpp"
#include "server/app/group_rooms.hpp"
#include "server/app/manager.hpp"
#include "server/app/stored_rooms.hpp"
#include "server/physics/ranges.hpp"
#include "server/room/journal/saved_world.hpp"

namespace tautline::app {
namespace {

ServerOptions checked(ServerOptions options) {
    if (!(options.snapshot_rate >= limits::min_snapshot_rate && options.snapshot_rate <= limits::max_snapshot_rate)) {
        throw std::invalid_argument(fmt::format("the snapshot rate must be from {} to {} Hz, not {}",
                                                limits::min_snapshot_rate, limits::max_snapshot_rate,
                                                options.snapshot_rate));
    }
    if (options.database && !options.data.empty())
        throw std::invalid_argument("rooms are kept in a data folder or in a database, not in both");
    if (!(options.idle_time >= group::min_idle_time && options.idle_time <= group::max_idle_time)) {
        throw std::invalid_argument(fmt::format("a room's idle time must be from {} to {} s, not {}",
                                                group::min_idle_time, group::max_idle_time, options.idle_time));
    }
    if (!options.log) options.log = std::make_shared<spdlog::logger>("silent");
    return options;
}

/// How long the server keeps clients out, so that rooms that recover quickly have done so when the first comes.
constexpr std::chrono::milliseconds recovery_patience{300};

/// The flags hold for the main room even if it was stored with other settings.
room::Room with_flags(room::Room room, const Services& services) {
    v1::Command command;
    *command.mutable_set_clock() = services.default_settings().clock();
    if (services.options.clock) std::ignore = room.apply(command);
    command.mutable_set_rules()->set_keep_running(true);
    if (services.options.keep_running) std::ignore = room.apply(command);
    return room;
}

std::size_t count_cores() { return std::max(std::thread::hardware_concurrency(), 1U); }

}  // namespace

struct Server::Inside {
    explicit Inside(const ServerOptions& given) : options(checked(given)) {}
    Inside(const Inside&) = delete;
    Inside& operator=(const Inside&) = delete;
    ~Inside() { stop(); }

    void start_manager(Journal* kept_in) {
        manager.emplace(
            Wiring{{options, *options.log, listener.metrics(), kept_in, Clock::now}, listener, pool, crews});
    }

    void listen() {
        listener.start([this](room::Request request) { return manager->submit(std::move(request)); },
                       std::bind_front(&Manager::open_match, &*manager));
    }

    [[nodiscard]] room::Room new_main_room(scene::Scene scene) const {
        const Services& services = manager->services();
        return with_flags(room::Room(std::move(scene), services.default_settings(), services.room_options()), services);
    }

    [[nodiscard]] Opening opening_of_stored(const std::string& name) const {
        Opening opening{name};
        opening.opener = [name, &services = manager->services(), players = opening.players] {
            room::Room room = room_from(name, recent_records(*services.journal, name), services, *players);
            return name == main_room ? with_flags(std::move(room), services) : std::move(room);
        };
        return opening;
    }

    void start_alone(scene::Scene scene) {
        std::vector<std::string> stored;
        if (!options.data.empty()) {
            store::Folder folder(options.data, options.retention);
            stored = folder.rooms();
            journal.emplace(
                options.data, std::move(folder), [this](const auto& trouble) { hear_from_disk(trouble); },
                [this](const auto& damage) { options.log->warn("{}", damage); });
        }
        stored_rooms = stored.size();
        start_manager(journal ? &*journal : nullptr);
        const Time deadline = Clock::now() + recovery_patience;

        const bool main_is_stored = std::erase(stored, main_room) > 0;
        Opening opening = opening_of_stored(main_room);
        if (!main_is_stored) opening.opener = Runner::opener_of(new_main_room(std::move(scene)));
        std::future<HostedRoom::FirstLook> main_look = manager->open(std::move(opening))->first_look();
        std::vector<std::future<HostedRoom::FirstLook>> others;
        others.reserve(stored.size());
        for (const std::string& name : stored) others.push_back(manager->open(opening_of_stored(name))->first_look());
        for (const auto& look : others) look.wait_until(deadline);
        const bool is_ready = !main_is_stored || main_look.wait_until(deadline) == std::future_status::ready;
        main = is_ready ? main_look.get() : HostedRoom::FirstLook{main_room, options.snapshot_rate};
        listen();
    }

    void start_in_group(const scene::Scene& scene) {
        start_manager(&group_journal.emplace(*group));
        group_rooms.emplace(
            *manager, [this, saved = room::save_scene(scene)] { return new_main_room(room::restore_scene(saved)); });
        main.snapshot_rate = options.snapshot_rate;
        group->join(listener, *group_rooms, [this] { listen(); });
    }

    void stop() {
        if (!manager || std::exchange(is_stopped, true)) return;
        if (group) group->leave();
        manager->stop();
        if (!journal) return;
        journal->stop();
        if (const std::string trouble = journal->trouble(); !trouble.empty()) {
            options.log->error("{}. The latest changes could not be stored, and are lost", trouble);
        }
    }

    void hear_from_disk(const std::string& trouble) {
        listener.report_storage(trouble);
        if (trouble.empty()) return options.log->info("the data folder can be written again");
        options.log->error("{}. The rooms run on, but take no changes until it can be written", trouble);
    }

    // The network's threads call the others until they end, so they end first. They have stopped using it by then.
    ServerOptions options;
    std::unique_ptr<group::Group> group = options.database ? std::make_unique<group::Group>(options) : nullptr;
    Pool pool{count_cores()};
    Crews crews{pool.cores() < count_cores()
                    ? 1
                    : static_cast<std::size_t>(std::clamp(options.threads, 1, physics::ranges::max_threads)),
                pool.cores()};
    std::optional<FolderJournal> journal;
    std::optional<GroupJournal> group_journal;
    std::optional<Manager> manager;
    std::optional<GroupRooms> group_rooms;
    net::Listener listener{options};

    HostedRoom::FirstLook main;
    std::size_t stored_rooms = 0;
    bool is_stopped = false;
};

Server::Server(scene::Scene scene, const ServerOptions& options) : inside_(std::make_unique<Inside>(options)) {
    inside_->group ? inside_->start_in_group(scene) : inside_->start_alone(std::move(scene));
}

Server::~Server() = default;

void Server::stop() { inside_->stop(); }
bool Server::has_unstored_changes() const { return inside_->journal && !inside_->journal->trouble().empty(); }

std::uint16_t Server::port() const { return inside_->listener.port(); }
std::optional<std::uint16_t> Server::web_port() const { return inside_->listener.web_port(); }
bool Server::loopback_only() const { return inside_->listener.loopback_only(); }
std::size_t Server::client_count() const { return inside_->listener.client_count(); }
const std::string& Server::host_token() const { return inside_->options.admission.host_token; }
std::string Server::address_in_group() const { return inside_->group ? inside_->group->address() : ""; }
void Server::serve_file(const std::string& name, WebFile file) { inside_->listener.serve_file(name, std::move(file)); }
double Server::snapshot_rate() const { return inside_->main.snapshot_rate; }
const std::string& Server::title() const { return inside_->main.title; }
std::size_t Server::stored_rooms() const { return inside_->stored_rooms; }

}  // namespace tautline::app
