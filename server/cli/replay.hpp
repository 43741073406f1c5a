#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "common/protocol/limits.hpp"
#include "server/cli/report.hpp"

namespace tautline::cli {

struct ReplayOptions : PrintOptions {
    std::string data;  ///< A folder, or a URL in place of `database`.
    std::optional<std::string> database;
    std::string room = main_room;
    std::uint64_t ticks = UINT64_MAX;
};

/// Runs a stored room again from its oldest checkpoint, and prints it. Throws store::StoreError or Failure.
void replay(const ReplayOptions& options);

}  // namespace tautline::cli
