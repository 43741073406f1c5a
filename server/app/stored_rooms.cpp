#include "server/app/stored_rooms.hpp"

#include <algorithm>

#include <spdlog/logger.h>

#include "server/room/saved_world.hpp"

namespace tautline::app {

std::map<std::string, room::Room> load_rooms(const store::Folder& folder, const room::RoomOptions& options,
                                             spdlog::logger& log) {
    constexpr int checkpoints_to_rewind = static_cast<int>(room::rewind_span / room::checkpoint_interval) + 2;
    std::map<std::string, room::Room> rooms;
    for (const std::string& name : folder.rooms()) {
        const std::vector<v1::Record> records = folder.load(name, checkpoints_to_rewind);
        try {
            rooms.try_emplace(name, std::span(records), options);
        } catch (const room::BadRecord& error) {
            throw folder.damage("in room " + room::quoted_name(name) + ", " + error.what());
        }
        if (std::ranges::any_of(records, room::has_other_solver)) {
            log.warn("room {} was stored by another version of the solver, so a replay or a rewind may differ",
                     room::quoted_name(name));
        }
    }
    return rooms;
}

}  // namespace tautline::app
