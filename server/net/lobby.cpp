#include "server/net/lobby.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <spdlog/fmt/fmt.h>

#include "common/password.hpp"
#include "common/secrets.hpp"

namespace tautline::net {
namespace {

constexpr std::size_t salt_bytes = 16;

v1::Close refusal(v1::Close::Reason reason, const std::string& message) {
    v1::Close close;
    close.set_reason(reason);
    close.set_message(message);
    return close;
}

template <class Number>
void require_between(const char* what, Number value, Number least, Number most) {
    if (value >= least && value <= most) return;
    throw std::invalid_argument(fmt::format("the limit on {} must be from {} to {}, not {}", what, least, most, value));
}

void validate(const Admission& admission) {
    namespace range = admission_range;
    constexpr std::size_t one = 1;
    validate_password(admission.password);
    require_between("clients", admission.max_clients, one, range::most_connections);
    require_between("handshakes", admission.max_handshakes, one, range::most_connections);
    require_between("handshakes per address", admission.max_handshakes_per_address, one, range::most_connections);
    require_between("message size", admission.max_message_bytes, range::least_message_bytes, range::most_message_bytes);
    require_between("command rate", admission.max_command_rate, range::least_command_rate, range::most_command_rate);
}

}  // namespace

Lobby::Lobby(Admission admission) : admission_(std::move(admission)) {
    validate(admission_);
    command_rate_.interval = from_seconds(1 / admission_.max_command_rate);
    command_rate_.credit = std::max<Duration>(command_credit, command_rate_.interval);
    if (admission_.password.empty()) return;
    salt_ = unguessable_bytes(salt_bytes);
    guesses_.resize(guess_allowances);
}

std::optional<v1::Close> Lobby::begin_handshake(const Origin& origin) {
    if (handshakes_ >= admission_.max_handshakes) {
        return refusal(v1::Close::SERVER_FULL,
                       fmt::format("too many clients are joining at once; try again, or raise the server's "
                                   "--max-handshakes from {}",
                                   admission_.max_handshakes));
    }
    std::size_t& from_there = handshakes_by_network_[origin.network];
    if (!origin.is_loopback && from_there >= admission_.max_handshakes_per_address) {
        return refusal(v1::Close::SERVER_FULL,
                       fmt::format("too many clients are joining from this address at once; try again, or raise the "
                                   "server's --max-handshakes-per-address from {}",
                                   admission_.max_handshakes_per_address));
    }
    ++from_there;
    ++handshakes_;
    return std::nullopt;
}

void Lobby::end_handshake(const Origin& origin) {
    --handshakes_;
    if (--handshakes_by_network_.at(origin.network) == 0) handshakes_by_network_.erase(origin.network);
}

std::optional<v1::Close> Lobby::check_password(const std::string& guess, const Origin& origin, Time now) {
    if (admission_.password.empty()) return std::nullopt;
    if (guess.empty()) return refusal(v1::Close::WRONG_PASSWORD, "the server needs a password; set TAUTLINE_PASSWORD");

    // The right password must wait too, or the refusals would still tell a guesser which is which.
    Allowance& guesses = guesses_[std::hash<std::string>{}(salt_ + origin.network) % guesses_.size()];
    if (const Duration wait = guesses.wait(password_guesses, now); wait > Duration{}) {
        return refusal(v1::Close::TOO_MANY_ATTEMPTS,
                       fmt::format("too many wrong passwords came from this address; try again in {} s",
                                   std::chrono::ceil<std::chrono::seconds>(wait).count()));
    }
    if (same_secret(guess, admission_.password)) return std::nullopt;
    guesses.spend(password_guesses, now);
    return refusal(v1::Close::WRONG_PASSWORD, "the password is wrong; check TAUTLINE_PASSWORD");
}

std::optional<v1::Close> Lobby::check_vacancy() const {
    if (roster.present() < admission_.max_clients) return std::nullopt;
    return refusal(
        v1::Close::SERVER_FULL,
        fmt::format("the server is full; try again later, or raise its --max-clients from {}", admission_.max_clients));
}

}  // namespace tautline::net
