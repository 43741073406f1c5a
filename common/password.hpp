#pragma once

#include <cstdlib>
#include <stdexcept>
#include <string>
#include <string_view>

#include "common/limits.hpp"

namespace tautline {

/// Empty if there is none. It is not a flag, since any user of a machine can list those.
inline std::string password_from_environment() {
    const char* password = std::getenv("TAUTLINE_PASSWORD");
    return password != nullptr ? password : "";
}

/// Throws std::invalid_argument.
inline void validate_password(std::string_view password) {
    if (password.size() <= limits::max_password_bytes) return;
    throw std::invalid_argument("the password is over the limit of " + std::to_string(limits::max_password_bytes) +
                                " bytes; shorten TAUTLINE_PASSWORD");
}

}  // namespace tautline
