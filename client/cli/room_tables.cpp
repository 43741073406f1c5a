#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <fmt/ranges.h>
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

/// In capitals, to stand out.
std::string health_of(const RoomStatus& room) {
    std::string word = name_of(room.health);
    for (char& letter : word) letter = static_cast<char>(std::toupper(letter));
    return word;
}

std::string clock_of(const RoomStatus& room) {
    if (room.health != Health::well) return health_of(room);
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

/// A line on who may join the room, unless anyone may.
std::string entry_to(const RoomStatus& room) {
    const Rules& rules = room.rules;
    std::vector<std::string> terms;
    if (rules.unlisted) terms.emplace_back("is unlisted");
    if (room.needs_code) terms.emplace_back("needs a code");
    if (rules.matches > 0) terms.push_back(fmt::format("seats its players in matches, at most {}", rules.matches));
    if (rules.matches == 0 && rules.seats > 0)
        terms.push_back(fmt::format("has {} of {} seats taken", room.seats_taken, rules.seats));
    return terms.empty() ? ""
                         : fmt::format("Room {} {}.\n", printable(json_string(room.name)), fmt::join(terms, ", and "));
}

/// A line on what is wrong with the room, if anything is.
std::string remark_on(const RoomStatus& room) {
    std::string remark;
    if (room.health != Health::well) remark = " is " + health_of(room) + (room.trouble.empty() ? "." : "");
    if (!room.trouble.empty()) remark += ": " + printable(room.trouble) + '.';
    if (room.inexact_ticks > 0) {
        remark += fmt::format("{} had {} inexact {}, whose work a budget cut short.", remark.empty() ? "" : " It",
                              room.inexact_ticks, room.inexact_ticks == 1 ? "tick" : "ticks");
    }
    if (remark.empty()) return "";
    if (const std::optional<LatestEdit>& edit = room.latest_edit) {
        remark += fmt::format(" Latest edit: {} by {}, at tick {}.", printable(edit->verb),
                              printable(json_string(edit->author)), edit->tick);
    }
    return fmt::format("Room {} ({} parts){}\n", printable(json_string(room.name)), room.parts, remark);
}

}  // namespace

std::string table_of(const std::vector<RoomStatus>& rooms) {
    std::vector<Row> rows{{"ROOM", "CLOCK", "TICK", "BODIES", "CLIENTS", "SCENE"}};
    std::string remarks;
    for (const RoomStatus& room : rooms) {
        rows.emplace_back(row_of(room)).push_back(printable(room.title));
        remarks += entry_to(room);
    }
    return lay_out(rows) + remarks;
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
        if (!status.servers.empty()) row.insert(row.begin() + 1, room.server.empty() ? "-" : printable(room.server));
    }
    if (!status.servers.empty()) rows.front().insert(rows.front().begin() + 1, "SERVER");
    const std::string storage = !status.storage_trouble.empty()
                                    ? "Rooms CANNOT be stored: " + printable(status.storage_trouble)
                                : status.stored ? "Rooms are stored."
                                                : "Rooms are not stored.";
    std::string remarks = status.removed.empty() ? "" : "Removed: " + names_of(status.removed) + ".\n";
    if (!status.servers.empty())
        remarks += printable(fmt::format("Servers: {}.", fmt::join(status.servers, ", "))) + '\n';
    for (const RoomStatus& room : status.rooms) {
        if (room.rules.locked) remarks += "Room " + printable(json_string(room.name)) + " is locked.\n";
        remarks += entry_to(room) + remark_on(room);
    }
    return fmt::format("Up for {:.0f} s. {}\n{}\n{}", status.uptime.count(), storage, remarks, lay_out(rows));
}

}  // namespace tautline::client_cli
