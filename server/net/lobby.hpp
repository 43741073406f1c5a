#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "server/net/admission.hpp"
#include "server/net/allowance.hpp"
#include "server/net/roster.hpp"

namespace tautline::net {

/// One address gets 30 wrong passwords at once, so that a class may all mistype, and then one every 5 s.
constexpr Allowance::Rate password_guesses{.interval = std::chrono::seconds(5), .credit = 30 * std::chrono::seconds(5)};

/// A player may send this long's worth of commands at once.
constexpr std::chrono::seconds command_credit{5};

/// Where a connection comes from, as the limits count it.
struct Origin {
    std::string network;  ///< An IPv4 address, or the first half of an IPv6 one, since a host picks the second freely.
    bool is_loopback = false;
};

/// What all the sessions of one server share: the players, and who may become one. It has no socket and no clock.
/// Each check returns the reason to turn the client away, if there is one.
class Lobby {
public:
    /// Throws std::invalid_argument if a setting is out of range.
    explicit Lobby(Admission admission = {});

    /// Unless it is refused, the handshake counts until `end_handshake`.
    [[nodiscard]] std::optional<v1::Close> begin_handshake(const Origin& origin);
    void end_handshake(const Origin& origin);

    [[nodiscard]] std::optional<v1::Close> check_password(const std::string& guess, const Origin& origin, Time now);
    [[nodiscard]] std::optional<v1::Close> check_vacancy() const;

    [[nodiscard]] std::size_t admitted() const { return handshakes_ + roster.present(); }
    [[nodiscard]] const Admission& admission() const { return admission_; }
    [[nodiscard]] const Allowance::Rate& command_rate() const { return command_rate_; }

    Roster roster;

private:
    /// Addresses share these by a salted hash, so that any number of them takes no more memory.
    static constexpr std::size_t guess_allowances = 16'384;

    Admission admission_;
    Allowance::Rate command_rate_;
    std::size_t handshakes_ = 0;
    std::unordered_map<std::string, std::size_t> handshakes_by_network_;
    std::string salt_;
    std::vector<Allowance> guesses_;
};

}  // namespace tautline::net
