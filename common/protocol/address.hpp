#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/protocol/limits.hpp"

namespace tautline {

struct Address {
    std::string host;
    std::uint16_t port = 0;

    [[nodiscard]] std::string text() const;  ///< Safe to print.
    bool operator==(const Address&) const = default;
};

/// Reads "HOST", "HOST:PORT", "IPV6" or "[IPV6]:PORT". Throws std::invalid_argument.
[[nodiscard]] Address parse_address(std::string_view text, std::uint16_t usual_port = default_port);

}  // namespace tautline
