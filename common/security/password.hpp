#pragma once

#include <cstdlib>
#include <stdexcept>
#include <string>
#include <string_view>

#include "common/protocol/limits.hpp"

namespace tautline {

/// Empty if it is not set. Secrets are not flags, since any user of a machine can list those.
inline std::string secret_from_environment(const char* variable) {
    const char* secret = std::getenv(variable);
    return secret != nullptr ? secret : "";
}

inline std::string password_from_environment() { return secret_from_environment("TAUTLINE_PASSWORD"); }
inline std::string host_token_from_environment() { return secret_from_environment("TAUTLINE_HOST_TOKEN"); }

/// Throws std::invalid_argument if either is too long.
inline void validate_secrets(std::string_view password, std::string_view host_token) {
    const std::string limit = " is over the limit of " + std::to_string(limits::max_password_bytes) + " bytes; ";
    if (password.size() > limits::max_password_bytes) {
        throw std::invalid_argument("the password" + limit + "shorten TAUTLINE_PASSWORD");
    }
    if (host_token.size() > limits::max_password_bytes) {
        throw std::invalid_argument("the host token" + limit + "shorten TAUTLINE_HOST_TOKEN");
    }
}

}  // namespace tautline
