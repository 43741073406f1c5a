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

/// Writes out the log, but exits without it if standard error is a pipe that nobody empties.
void finish_log();

}  // namespace tautline::cli
