#pragma once

#include <memory>
#include <string>

#include <spdlog/fwd.h>

namespace tautline::cli {

struct LogOptions {
    std::string level = "info";  ///< As spdlog names them.
    bool json = false;
};

/// A log on standard error that never blocks its callers.
[[nodiscard]] std::shared_ptr<spdlog::logger> make_log(const LogOptions& options);

/// Writes out the log. If the process has not ended soon after, as when standard error is a pipe that nobody empties,
/// it exits with `exit_status`.
void finish_log(int exit_status = 0);

}  // namespace tautline::cli
