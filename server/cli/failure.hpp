#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace tautline::cli {

enum class ExitStatus : std::uint8_t {
    failed = 1,  ///< For a cause that has no status of its own, such as running out of memory.
    bad_usage_or_file = 2,
    cannot_listen = 3,
};

/// Thrown by a verb to end the program: `main` prints the message once and exits with the status.
class Failure : public std::runtime_error {
public:
    Failure(ExitStatus status, const std::string& message) : std::runtime_error(message), status_(status) {}

    [[nodiscard]] ExitStatus status() const { return status_; }

private:
    ExitStatus status_;
};

}  // namespace tautline::cli
