#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/protocol/address.hpp"

namespace tautline {

/// Which server of a group a client dials next. Its home is the address that it was given.
class Itinerary {
public:
    explicit Itinerary(std::string home) : home_(std::move(home)) {}

    /// Empty for home.
    [[nodiscard]] const std::optional<Address>& detour() const { return detour_; }

    /// It is being tried because a server sent the client there, and there is a way back that works.
    [[nodiscard]] bool is_redirected() const { return is_redirected_; }

    /// Whether the next hello may ask to be redirected.
    [[nodiscard]] bool may_redirect() const { return !is_redirected_ && !must_be_passed_on_; }

    /// Throws std::invalid_argument for a bad address.
    void redirect(const std::string& server);

    /// `servers` are those of the welcome. It passes over bad addresses.
    void arrive(const std::vector<std::string>& servers);

    /// The latest connection has failed or ended.
    void move_on();

private:
    std::string home_;
    std::optional<Address> detour_;
    std::optional<Address> before_redirect_;
    bool is_redirected_ = false;
    bool must_be_passed_on_ = false;
    std::vector<Address> servers_;
    std::size_t next_server_ = 0;
    bool home_is_next_ = false;  ///< Every other try is there, since it may be a balancer and the only way in.
};

}  // namespace tautline
