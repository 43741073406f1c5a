#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace spdlog {
class logger;  // NOLINT(readability-identifier-naming): the library's.
}

// How a server is set up. Most of these are also flags of `tautline-server serve`.
namespace tautline {

/// Who may join a server, and how much each may ask of it.
struct Admission {
    std::string password;    ///< Empty for none.
    std::string host_token;  ///< Whoever shows it is a host. Empty for no hosts.
    std::size_t max_clients = 4096;
    std::size_t max_handshakes = 2048;             ///< Connections that have not been welcomed yet.
    std::size_t max_handshakes_per_address = 128;  ///< Loopback is exempt.
    std::size_t max_message_bytes = 64 * 1024;     ///< From anyone but a host.
    double max_command_rate = 10'000;              ///< A second, for each player. Hosts are exempt, and so are steps.
};

struct WebFile {
    std::string content_type;
    std::string bytes;
};

/// HTTP and WebSocket.
struct WebOptions {
    std::uint16_t port = 8080;             ///< 0 picks a free one.
    bool any_port_will_do = false;         ///< If that one is taken.
    std::string prefix;                    ///< Such as "/tautline", if a proxy leaves it on the paths.
    std::vector<std::string> origins;      ///< Pages that may connect besides the server's own, as "https://host".
    std::map<std::string, WebFile> files;  ///< By name; "" is the page itself.

    /// The address that a container's port is published on. If that is loopback, pages are held to the same names as
    /// when the server itself listens there.
    std::string published_on;

    std::filesystem::path folder;  ///< A front end, served wherever `files` has no such name. Empty for none.
};

enum class ClockKind : std::uint8_t {
    realtime,
    manual,  ///< The world moves only when a client steps it.
};

struct ServerOptions {
    std::string host;           ///< An address or a name to listen on; empty for loopback.
    std::uint16_t port = 7777;  ///< For TCP and UDP; 0 picks one that is free for both.
    double snapshot_rate = 20;  ///< Hz; held to each room's tick rate.
    Admission admission;
    std::string tls_certificate;  ///< A PEM file. With it and its key, every client must use TLS.
    std::string tls_key;
    std::optional<WebOptions> web;

    /// Of the main room, and of new ones that do not say. Left out, a stored room keeps its own.
    std::optional<ClockKind> clock;
    bool keep_running = false;  ///< The main room steps even when nobody is there.
    int threads = 1;            ///< That each room's physics may use.
    std::size_t max_rooms = 1024;

    std::filesystem::path data;                  ///< Where rooms are stored; empty for nowhere.
    std::uint64_t retention = 32 * 1024 * 1024;  ///< Bytes of each room's past that are kept there.

    std::shared_ptr<spdlog::logger> log;  ///< Null for no log. The tick writes to it, so it should not block.

    std::size_t max_total_parts = 4'000'000;  ///< In all the rooms' worlds together.

    /// Whether a client that asks may get a snapshot of every tick. Left out, it may unless `snapshot_rate` is changed.
    std::optional<bool> every_tick;

    /// That clients are spread over. With 0 there is one for each 256 clients, up to one a core, and 8 at most.
    std::size_t network_threads = 0;

    /// A PostgreSQL database, in any of libpq's forms, in place of `data`. The server is then one of the group that has
    /// it, and without a host token of its own takes the group's.
    std::optional<std::string> database;
    std::string advertise;  ///< HOST[:PORT], where the group and its clients reach it. Empty for where it listens.
    double idle_time = 10;  ///< s for which a room of a group stays in memory with nobody in it.
};

}  // namespace tautline
