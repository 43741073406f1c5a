#include "server/app/stored_rooms.hpp"

#include <algorithm>

#include <spdlog/logger.h>

#include "server/room/journal/saved_world.hpp"

namespace tautline::app {
namespace {

bool is_checkpoint(const v1::Record& record, v1::Checkpoint::Cause cause) {
    return record.has_checkpoint() && record.checkpoint().cause() == cause;
}

/// Whether the log begins early enough for the rewinds in it, and for any that may follow.
bool covers_rewind_span(const std::vector<v1::Record>& records) {
    const v1::Record& first = *std::ranges::find_if(records, &v1::Record::has_checkpoint);
    const v1::Record& last = *std::ranges::find_if(records.rbegin(), records.rend(), room::is_in_log);
    const auto goes_further_back = [&first](const v1::Record& record) {
        return is_checkpoint(record, v1::Checkpoint::REWIND) && record.tick() < first.tick();
    };
    const double span = room::rewind_span * first.checkpoint().world().settings().tick_rate();
    return static_cast<double>(first.tick()) + span <= static_cast<double>(last.tick()) &&
           std::ranges::none_of(records, goes_further_back);
}

}  // namespace

/// Restarts, floods of commands and futures that were given up all add checkpoints, so the usual number may be too few.
std::vector<v1::Record> recent_records(const Journal& journal, const std::string& name) {
    const auto is_routine = [](const v1::Record& record) { return is_checkpoint(record, v1::Checkpoint::ROUTINE); };
    for (int checkpoints = static_cast<int>(room::rewind_span / room::checkpoint_interval) + 2;; checkpoints *= 2) {
        std::vector<v1::Record> records = journal.load(name, checkpoints);
        if (std::ranges::count_if(records, is_routine) < checkpoints || covers_rewind_span(records)) return records;
    }
}

room::Room room_from(const std::string& name, std::span<const v1::Record> records, const Services& services,
                     net::StoredPlayers& players) {
    if (std::ranges::any_of(records, room::has_other_solver)) {
        services.log.warn("room {} was stored by another version of the solver, so a replay or a rewind may differ",
                          room::quoted_name(name));
    }
    room::Room room(records, services.room_options());
    players.restore(records);
    if (players.has_older_clients()) room.publisher().count_from(microseconds_since_1970());
    return room;
}

}  // namespace tautline::app
