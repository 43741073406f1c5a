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
#include <vector>

#include <tautline/connection.hpp>
#include <tautline/error.hpp>
#include <tautline/snapshot.hpp>

namespace tautline {

/// A body, by id or by name.
using BodyRef = std::variant<BodyId, std::string>;

/// The server's word that a command applied.
struct Receipt {
    std::uint64_t epoch = 0;
    std::uint64_t tick = 0;  ///< It applied at this tick's instant; snapshots of later ticks show it.
};

/// The ids of what `Client::add` made, in the order of the piece. Beads and links come after bodies and strings.
struct Added : Receipt {
    std::vector<BodyId> bodies;
    std::vector<StringId> strings;
    std::vector<WallId> walls;
    std::vector<ZoneId> zones;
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

    /// How many snapshots have arrived whole. It copies none of them.
    [[nodiscard]] std::uint64_t snapshots_received() const;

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

    // Each edit waits for the answer, and throws Refused. `state` shows it at once, and `latest` a snapshot later.

    /// Adds all of a piece of a scene, such as `{"bodies": [...], "strings": [...]}`, or none of it. Its strings and
    /// ropes may be tied to bodies that are in the world.
    Added add(std::string_view piece);

    /// Removes a body with its strings. A name may also be that of a string, rope, wall or zone.
    Receipt remove(const BodyRef& part);

    /// Puts a body at `position` (m) with `velocity` (m/s). Viewers draw a jump.
    Receipt place(const BodyRef& body, Vec2 position, Vec2 velocity = {});

    /// Goes back to the scene as it was loaded, in a new epoch. Its parts have their old ids again.
    Receipt reset();

    /// Leaves, as the destructor does. Commands that have no answer yet may or may not apply.
    void close();

private:
    struct Inside;
    std::unique_ptr<Inside> inside_;
};

}  // namespace tautline
