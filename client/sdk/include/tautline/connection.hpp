#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include <tautline/error.hpp>
#include <tautline/events.hpp>
#include <tautline/link_conditions.hpp>
#include <tautline/network_thread.hpp>

// How a Client connects, and how that is going.
namespace tautline {

/// How snapshots travel. Everything else goes by TCP.
enum class Transport : std::uint8_t {
    automatic,  ///< UDP while that gets through, else TCP.
    tcp,
    udp,  ///< Joining fails if UDP does not get through.
};

enum class SnapshotForm : std::uint8_t {
    exact,    ///< The server's own numbers, at about 37 bytes a body.
    compact,  ///< Rounded for drawing, at a tenth of that or less.
};

struct ClientOptions {
    Transport transport = Transport::automatic;
    std::chrono::milliseconds timeout{10'000};  ///< For joining, and for each call that waits.
    std::optional<NetworkThread> thread;        ///< To share one among many clients. Without it a client has its own.
    SnapshotForm snapshots = SnapshotForm::exact;

    /// The most memory for past snapshots, which `sample` and `next_snapshot` draw on. Six are kept in any case.
    std::size_t history_bytes = 64 * 1024 * 1024;

    /// How long to try to get a broken connection back, as the same player if the server still knows it. Commands
    /// wait meanwhile. Zero turns reconnecting off.
    std::chrono::milliseconds reconnect_limit{120'000};

    std::optional<LinkConditions> simulated_link;  ///< Spoils the connection on purpose.

    std::string password;
    bool tls = false;    ///< The server's certificate must be for the host dialled, from an authority of the system's.
    std::string tls_ca;  ///< A PEM file of certificates to trust in place of the system's. It implies `tls`.

    std::string room = "main";
    std::string host_token;  ///< With the server's, the client is a host, and with another it is refused.
    bool spectator = false;
    std::string name;  ///< Shown to the others. Without it, or a colour, the server chooses.
    std::optional<std::uint32_t> color;

    /// A secret by which the client is the same person each time, and so keeps the bodies that it was given.
    std::string key;
    Subscription subscription;

    /// The server sends nothing of a world that stands still and has not changed. With this, `latest`, `next_snapshot`,
    /// `wait_until` and `snapshots_received` ask for such repeats, so that a program that looks sees them come.
    bool asks_for_repeats = true;

    /// Without this, joining ends with the server's welcome, and the first call that needs the world waits for it.
    bool waits_for_world = true;

    std::string code{};  ///< If the room needs one.

    /// Once a program draws, by `sample()` or `render_time`, the client asks for a snapshot of every tick, and
    /// `sample()` shows this person's pushes and grabs at once. Without this it does neither.
    bool low_latency = true;
};

struct ConnectionStatus {
    Transport transport = Transport::tcp;         ///< In use now, so never `automatic`.
    std::chrono::duration<double> round_trip{};   ///< Smoothed.
    std::optional<ConnectionError> ended;         ///< Why the connection ended for good, once it has.
    std::optional<ConnectionError> reconnecting;  ///< Why it broke, until the world is current again.
    std::uint64_t player = 0;                     ///< Who the server takes this client for. It changes on a rejoin.
    std::string moved_to;                         ///< The room to join, once it has ended with ErrorCode::moved.
    std::string room{};                           ///< The one that it asked for, or the match that it was given.
};

}  // namespace tautline
