#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include <tautline/error.hpp>
#include <tautline/network_thread.hpp>
#include <tautline/snapshot.hpp>

namespace tautline {

/// How snapshots travel. Everything else goes by TCP.
enum class Transport : std::uint8_t {
    automatic,  ///< UDP while that gets through, else TCP.
    tcp,
    udp,  ///< Joining fails if UDP does not get through.
};

struct ClientOptions {
    Transport transport = Transport::automatic;
    std::chrono::milliseconds timeout{10'000};  ///< For joining, and for each call that waits.
    std::optional<NetworkThread> thread;        ///< To share one among many clients. Without it a client has its own.
};

/// A body, by id or by name.
using BodyRef = std::variant<BodyId, std::string>;

/// The server's word that a command applied.
struct Receipt {
    std::uint64_t epoch = 0;
    std::uint64_t tick = 0;  ///< It applied at this tick's instant; snapshots of later ticks show it.
};

struct ConnectionStatus {
    Transport transport = Transport::tcp;        ///< In use now, so never `automatic`.
    std::chrono::duration<double> round_trip{};  ///< Smoothed.
    std::optional<ConnectionError> ended;        ///< Why the connection ended, once it has.
};

/// A connection to a server, and a replica of its world that is kept current in the background.
///
/// Any thread may call any method. Those that wait throw TimedOut after `ClientOptions::timeout`, and ConnectionError
/// once the connection has ended. Those that do not wait go on giving the last that was known.
class Client {
public:
    /// Joins the server at "HOST", "HOST:PORT" or "[IPV6]:PORT", and returns once the world is known.
    /// Throws ConnectionError, Refused, or std::invalid_argument if `address` has none of those forms.
    explicit Client(std::string_view address = "localhost:7777", const ClientOptions& options = {});
    Client(Client&&) noexcept;
    Client& operator=(Client&&) noexcept;
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    ~Client();

    /// The newest snapshot that arrived whole.
    [[nodiscard]] Snapshot latest() const;

    /// The world time (s) to draw now. It runs evenly, a few snapshots behind the server, and never goes back within
    /// an epoch.
    [[nodiscard]] double render_time() const;

    /// The world interpolated at `time`, which is held to the snapshots kept and a short extrapolation past them.
    [[nodiscard]] Snapshot sample(double time) const;
    [[nodiscard]] Snapshot sample() const { return sample(render_time()); }

    [[nodiscard]] ConnectionStatus status() const;

    /// Asks the server for its exact state, which shows every command that this client sent before.
    [[nodiscard]] Snapshot state();

    /// Waits up to `patience` for the oldest kept snapshot whose sequence is above `after_sequence`. Bodies whose
    /// datagram was lost are estimated, and the snapshot is then not `exact`.
    [[nodiscard]] std::optional<Snapshot> next_snapshot(std::uint64_t after_sequence,
                                                        std::chrono::milliseconds patience) const;

    /// Waits until `latest` meets the condition, and returns that snapshot.
    Snapshot wait_until(const std::function<bool(const Snapshot&)>& condition) const;
    Snapshot wait_for_tick(std::uint64_t tick) const;  ///< That tick or a later one.

    /// Applies an impulse in N s, and waits for the answer. Throws Refused.
    Receipt push(const BodyRef& body, Vec2 impulse);

    /// The same without waiting: the future holds the receipt or the error, and may be dropped.
    std::future<Receipt> push_async(const BodyRef& body, Vec2 impulse);

    /// Leaves, as the destructor does. Commands that have no answer yet may or may not apply.
    void close();

private:
    struct Inside;
    std::unique_ptr<Inside> inside_;
};

}  // namespace tautline
