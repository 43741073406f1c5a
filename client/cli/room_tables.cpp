#include <algorithm>

#include <fmt/format.h>
#include <tautline/printable.hpp>

#include "client/cli/room_text.hpp"

namespace tautline::client_cli {
namespace {

using Row = std::vector<std::string>;

constexpr std::size_t max_named_people = 12;

std::size_t width_of(const std::string& text) {
    const auto starts_character = [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; };
    return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

std::string lay_out(const std::vector<Row>& rows) {
    std::vector<std::size_t> widths(rows.front().size());
    for (const Row& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
    }
    std::string text;
    for (const Row& row : rows) {
        for (std::size_t i = 0; i + 1 < row.size(); ++i)
            text += row[i] + std::string(widths[i] - width_of(row[i]) + 2, ' ');
        text += row.back() + '\n';
    }
    return text;
}

std::string clock_of(const RoomStatus& room) {
    if (room.clock.manual) return "manual";
    if (room.clock.paused) return "paused";
    if (!room.running && room.clients == 0) return "idle";
    return room.clock.speed == 1 ? "running" : fmt::format("running x{:g}", room.clock.speed);
}

Row row_of(const RoomStatus& room) {
    return {printable(room.name), clock_of(room), std::to_string(room.tick), std::to_string(room.bodies),
            std::to_string(room.clients)};
}

std::string names_of(const std::vector<Person>& people) {
    std::string names;
    for (std::size_t i = 0; i < std::min(people.size(), max_named_people); ++i) {
        names += (i == 0 ? "" : ", ") + printable(people[i].name);
    }
    return people.size() > max_named_people ? fmt::format("{} and {} more", names, people.size() - max_named_people)
                                            : names;
}

}  // namespace

std::string table_of(const std::vector<RoomStatus>& rooms) {
    std::vector<Row> rows{{"ROOM", "CLOCK", "TICK", "BODIES", "CLIENTS", "SCENE"}};
    for (const RoomStatus& room : rooms) rows.emplace_back(row_of(room)).push_back(printable(room.title));
    return lay_out(rows);
}

std::string table_of(const ServerStatus& status) {
    std::vector<Row> rows{{"ROOM", "CLOCK", "TICK", "BODIES", "CLIENTS", "MEAN MS", "MAX MS", "DROPPED S", "OUT KB/S",
                           "IN KB/S", "PEOPLE"}};
    for (const RoomStatus& room : status.rooms) {
        Row& row = rows.emplace_back(row_of(room));
        row.insert(row.end(), {fmt::format("{:.2f}", room.mean_tick_cost.count() * 1000),
                               fmt::format("{:.2f}", room.max_tick_cost.count() * 1000),
                               fmt::format("{:.1f}", room.dropped_time.count()),
                               fmt::format("{:.1f}", room.traffic.send_rate / 1000),
                               fmt::format("{:.1f}", room.traffic.receive_rate / 1000), names_of(room.people)});
    }
    const std::string storage = !status.storage_trouble.empty()
                                    ? "Rooms CANNOT be stored: " + printable(status.storage_trouble)
                                : status.stored ? "Rooms are stored."
                                                : "Rooms are not stored.";
    return fmt::format("Up for {:.0f} s. {}\n\n{}", status.uptime.count(), storage, lay_out(rows));
}

}  // namespace tautline::client_cli
