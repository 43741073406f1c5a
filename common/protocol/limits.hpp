#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace tautline {

/// Changes only if old and new programs could no longer understand each other.
constexpr std::uint32_t protocol_version = 1;

constexpr std::uint16_t default_port = 7777;

/// The room that a server always has.
constexpr const char* main_room = "main";

/// The bounds that both ends of a connection rely on.
namespace limits {

constexpr std::size_t max_datagram_bytes = 1200;  ///< Fits the smallest IPv6 path, so nothing is fragmented.
constexpr std::size_t max_host_message_bytes = 64 * 1024 * 1024;  ///< A host may send whole scene files.
constexpr std::size_t max_attachment_bytes = 1024 * 1024 * 1024;
constexpr std::size_t max_password_bytes = 256;  ///< Also of a host token, and of a person's key.
constexpr std::size_t max_person_name_bytes = 100;
constexpr std::size_t max_room_name_bytes = 64;
constexpr std::size_t max_said_bytes = 1024;
constexpr std::size_t max_server_message_bytes = 1024 * 1024;
constexpr std::size_t max_structure_entries = 8'000'000;  ///< Parts of a world, or additions and removals in a change.
constexpr std::size_t max_route_rows = 8'000'000;         ///< Wraps and reels in one snapshot.
constexpr std::uint32_t command_window = 256;             ///< One client's commands that await their replies.
constexpr std::chrono::seconds silence{10};               ///< Without a word by TCP, after which either end hangs up.
constexpr double min_snapshot_rate = 0.1;                 ///< Hz
constexpr double max_snapshot_rate = 1000;

}  // namespace limits
}  // namespace tautline
