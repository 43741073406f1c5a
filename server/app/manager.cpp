#include "server/app/manager.hpp"

#include <malloc.h>

#include <new>
#include <utility>

#include <fmt/format.h>
#include <spdlog/logger.h>
#include <tautline/printable.hpp>

#include "common/memory.hpp"
#include "common/protocol/limits.hpp"
#include "common/protocol/room_names.hpp"
#include "server/app/stored_rooms.hpp"
#include "server/room/journal/saved_world.hpp"

namespace tautline::app {
namespace {

using room::Refusal;

/// How long a copy waits for its original to end a tick or a recovery.
constexpr std::chrono::seconds copy_patience{5};

/// By then the network has let go of a closed room too, and its memory can go back to the system.
constexpr std::chrono::seconds trim_delay{1};

room::Answer done(const room::Request& request) {
    room::Answer answer{.player = request.player, .changed_room = true};
    answer.outcome.reply.set_number(request.command.number());
    return answer;
}

struct Likeness {
    v1::SavedWorld world;
    v1::RoomSettings settings;
    std::size_t parts = 0;
};

Likeness likeness_of(const room::Room& room) {
    return {room.sandbox().save(), room.rules().save(), room::count_parts(room.world())};
}

Refusal cannot_copy(const std::string& name) {
    return {v1::Refusal::BUSY, "room " + room::quoted_name(name) + " cannot be copied now; see its status"};
}

/// `then` is called once the future is ready, which is between two of the original's ticks. That may hold a Refusal.
template <class Then>
void ask_for_likeness(HostedRoom& original, const std::string& name, std::promise<Likeness> promise, const Then& then) {
    const auto task = [shared = std::make_shared<std::promise<Likeness>>(std::move(promise)), name,
                       then](const room::Room* room) {
        try {
            if (room == nullptr) throw cannot_copy(name);
            shared->set_value(likeness_of(*room));
        } catch (const std::exception&) {
            shared->set_exception(std::current_exception());
        }
        then();
    };
    if (!original.add_task(task)) task(nullptr);
}

// These throw Refusal.
Likeness likeness_of(HostedRoom& original, const std::string& name) {
    std::promise<Likeness> promise;
    std::future<Likeness> copied = promise.get_future();
    ask_for_likeness(original, name, std::move(promise), [] {});
    if (copied.wait_for(copy_patience) != std::future_status::ready) throw cannot_copy(name);
    return copied.get();
}

Likeness stored_likeness_of(const std::string& name, const Journal& journal) {
    std::vector<v1::Record> records;
    try {
        if (printable(name) == name) records = recent_records(journal, name);
        if (!records.empty()) return likeness_of(room::Room(records, {}));
    } catch (const std::runtime_error& error) {
        throw Refusal(v1::Refusal::BUSY,
                      "room " + room::quoted_name(name) + " cannot be copied: " + printable(error.what()));
    }
    throw room::unknown_room(name);
}

room::Room room_like(Likeness likeness, const v1::Rules& rules, const Services& services) {
    room::PartBudget::Share(services.budget).claim(likeness.parts);
    likeness.settings.mutable_rules()->MergeFrom(rules);
    return room::Room(room::restore_scene(likeness.world), likeness.settings, services.room_options());
}

}  // namespace

Manager::Manager(Wiring wiring) : wiring_(std::move(wiring)), thread_([this] { run(); }) {}

void Manager::stop() {
    if (!thread_.joinable()) return;
    inbox_.close({Clock::now()});
    stop_rooms();
    changed_.notify_all();
    thread_.join();
    stop_rooms();  // Any that was being created.
    wiring_.pool.finish();
    const std::scoped_lock lock(mutex_);
    rooms_.clear();
}

void Manager::stop_rooms() {
    const std::scoped_lock lock(mutex_);
    is_stopping_ = true;
    for (const auto& [name, room] : rooms_) {
        if (room) room->stop();
    }
}

std::shared_ptr<HostedRoom> Manager::open(Opening opening) {
    const std::scoped_lock lock(mutex_);
    return add(std::move(opening));
}

std::shared_ptr<HostedRoom> Manager::add(Opening opening) {
    const std::string name = opening.name;
    return rooms_[name] = HostedRoom::open(std::move(opening), wiring_);
}

void Manager::take(const std::string& family, std::int64_t term, std::vector<Opening> rooms) {
    const std::scoped_lock lock(mutex_);
    if (is_stopping_) return;
    terms_[family] = term;
    for (Opening& opening : rooms) {
        opening.term = term;
        add(std::move(opening));
    }
}

std::vector<std::shared_ptr<HostedRoom>> Manager::take_out(const std::string& family) {
    std::vector<std::shared_ptr<HostedRoom>> taken;
    for (const auto& entry : find_family(rooms_, family)) {
        if (entry->second) taken.push_back(entry->second);
        rooms_.erase(entry);
    }
    terms_.erase(family);
    trim_due_ = std::min(trim_due_, Clock::now() + trim_delay);
    changed_.notify_all();
    return taken;
}

void Manager::drop(const std::string& family) {
    const std::scoped_lock lock(mutex_);
    for (const std::shared_ptr<HostedRoom>& room : take_out(family)) room->abandon();
}

void Manager::hand_over(const std::string& family, const std::function<void(std::size_t)>& done) {
    const std::scoped_lock lock(mutex_);
    const std::vector<std::shared_ptr<HostedRoom>> rooms = take_out(family);
    if (rooms.empty()) return done(0);
    const auto left = std::make_shared<std::atomic<std::size_t>>(rooms.size());
    for (const std::shared_ptr<HostedRoom>& room : rooms) {
        room->hand_over([left, done, count = rooms.size()] {
            if (--*left == 0) done(count);
        });
    }
}

bool Manager::submit(room::Request request) {
    std::unique_lock lock(mutex_);
    if (is_stopping_) return false;
    const SessionId sender = request.player;
    if (request.command.has_close_room() && !waiting_senders_.contains(sender)) {
        lock.unlock();
        carry_out(request);
        return true;
    }
    if (!inbox_.add(std::move(request), Clock::now())) return false;
    waiting_senders_.insert(sender);
    changed_.notify_all();
    return true;
}

void Manager::run() {
    std::unique_lock lock(mutex_);
    while (!is_stopping_ || !waiting_senders_.empty()) {
        if (const std::optional<Inbox::Waiting> waiting = inbox_.take(Clock::now())) {
            lock.unlock();
            has_memory_for([&] { carry_out(waiting->request); });
            lock.lock();
            waiting_senders_.erase(waiting_senders_.find(waiting->request.player));
        } else if (Clock::now() >= trim_due_) {
            trim_due_ = Time::max();
            lock.unlock();
            malloc_trim(0);
            lock.lock();
        } else {
            changed_.wait_until(lock, trim_due_);
        }
    }
}

void Manager::carry_out(const room::Request& request) {
    const auto refuse = [&](const Refusal& refusal) {
        wiring_.listener.deliver({request.player, room::refuse(request.command, refusal)});
    };
    try {
        switch (static_cast<ManagerCommand>(request.command.action_case())) {
            case ManagerCommand::create_room:
                return create(request);
            case ManagerCommand::close_room:
                return close(request);
        }
    } catch (const Refusal& refusal) {
        refuse(refusal);
    } catch (const std::bad_alloc&) {
        refuse(out_of_memory());
    }
}

void Manager::create(const room::Request& request) {
    services().require_storage();
    const std::string& name = request.command.create_room().name();
    room::check_name("a room's name", name, limits::max_room_name_bytes);
    {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] {
            return std::ranges::all_of(rooms_, [](const auto& entry) { return entry.second != nullptr; });
        });
        require_place_for(name);
    }
    Runner::Opener opener = Runner::opener_of(make_room(request.command.create_room()));
    const std::scoped_lock lock(mutex_);
    const std::int64_t term = require_place_for(name);  // A match may have taken it meanwhile.
    add({.name = name, .opener = std::move(opener), .term = term, .first_answers = {done(request)}});
    services().log.info("room {} was created", room::quoted_name(name));
}

std::int64_t Manager::require_place_for(const std::string& name) const {
    if (is_stopping_) throw Refusal(v1::Refusal::BUSY, "the server is stopping");
    if (rooms_.contains(name))
        throw Refusal(v1::Refusal::INVALID, "there is already a room " + room::quoted_name(name));
    if (rooms_.size() >= services().options.max_rooms) {
        throw Refusal(v1::Refusal::OVER_LIMIT,
                      fmt::format("the server has {} rooms; close one, or raise its --max-rooms", rooms_.size()));
    }
    if (!services().is_in_group()) return 0;
    const auto term = terms_.find(family_of(name));
    if (term == terms_.end()) throw Refusal(v1::Refusal::BUSY, "the room's server changed meanwhile; try again");
    return term->second;
}

std::shared_ptr<net::ServedRoom> Manager::open_match(const std::string& original, const std::string& name,
                                                     const v1::Rules& rules) {
    services().require_storage();
    const std::scoped_lock lock(mutex_);
    const std::int64_t term = require_place_for(name);
    const std::shared_ptr<HostedRoom> source = find(original);
    const v1::RoomStatus status = source->served()->hooks.status();
    if (status.health() == v1::RoomStatus::FAILED) throw cannot_copy(original);
    // The claim counts only in the match's first turn, but one that is sure to fail is better refused here.
    room::PartBudget::Share(services().budget).claim(status.parts());

    std::promise<Likeness> promise;
    const auto opener = [copied = promise.get_future().share(), rules, &services = services()] {
        return room_like(copied.get(), rules, services);
    };
    const std::shared_ptr<HostedRoom> match =
        HostedRoom::open_unstarted({.name = name, .opener = opener, .term = term}, wiring_, rules);
    rooms_[name] = match;
    ask_for_likeness(*source, original, std::move(promise), [match] { HostedRoom::start(match); });
    services().log.info("room {} was made for a match", room::quoted_name(name));
    return match->served();
}

room::Room Manager::make_room(const v1::CreateRoom& command) {
    v1::RoomSettings settings = services().default_settings();
    const auto make_scene = [&] {
        room::PartBudget::Share share(services().budget);
        if (!command.has_copy_of()) return room::load_scene(command.scene(), share);
        std::unique_lock lock(mutex_);
        const bool is_elsewhere = services().is_in_group() && !terms_.contains(family_of(command.copy_of()));
        const std::shared_ptr<HostedRoom> original = is_elsewhere ? nullptr : find(command.copy_of());
        lock.unlock();
        Likeness likeness = is_elsewhere ? stored_likeness_of(command.copy_of(), *services().journal)
                                         : likeness_of(*original, command.copy_of());
        share.claim(likeness.parts);
        settings = std::move(likeness.settings);
        settings.mutable_rules()->set_close_after(0);  // A copy is made to be kept.
        return room::restore_scene(likeness.world);
    };
    scene::Scene scene = make_scene();
    settings.mutable_rules()->MergeFrom(command.rules());
    settings.mutable_clock()->MergeFrom(command.clock());
    return room::Room(std::move(scene), settings, services().room_options());
}

void Manager::close(const room::Request& request) {
    const std::string& name = request.command.close_room().name();
    if (name == main_room) {
        throw Refusal(v1::Refusal::INVALID, "the main room cannot be closed; reset it, or load another scene");
    }
    std::unique_lock lock(mutex_);
    if (is_stopping_) throw Refusal(v1::Refusal::BUSY, "the server is stopping");
    const std::shared_ptr<HostedRoom> room = find(name);
    rooms_[name] = nullptr;
    // Under the lock, so that the room cannot have stopped for the server's end instead.
    room->close(done(request), [this, name] {
        services().log.info("room {} was closed", room::quoted_name(name));
        const std::scoped_lock again(mutex_);
        if (const auto closed = rooms_.find(name); closed != rooms_.end() && !closed->second) rooms_.erase(closed);
        trim_due_ = std::min(trim_due_, Clock::now() + trim_delay);
        changed_.notify_all();
    });
}

std::shared_ptr<HostedRoom> Manager::find(const std::string& name) const {
    const auto found = rooms_.find(name);
    if (found != rooms_.end() && found->second) return found->second;
    throw room::unknown_room(name);
}

}  // namespace tautline::app
