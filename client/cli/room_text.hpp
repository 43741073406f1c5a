#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <tautline/events.hpp>

// Rooms, people and events as they are printed.
namespace tautline::client_cli {

[[nodiscard]] std::string json_string(std::string_view text);

[[nodiscard]] std::string json_of(const Person& person);
[[nodiscard]] std::string json_of(const RoomInfo& info);
[[nodiscard]] std::string json_of(const RoomStatus& room);
[[nodiscard]] std::string json_of(const ServerStatus& status);
[[nodiscard]] std::string json_of(const Event& event);
[[nodiscard]] std::string json_of(const Readings& readings);
[[nodiscard]] std::string json_of(const Values& values);

[[nodiscard]] std::string table_of(const std::vector<RoomStatus>& rooms);
[[nodiscard]] std::string table_of(const ServerStatus& status);

}  // namespace tautline::client_cli
