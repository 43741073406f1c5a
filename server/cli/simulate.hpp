#pragma once

#include <cstdint>
#include <string>

#include "server/cli/report.hpp"

namespace tautline::cli {

struct SimulateOptions : PrintOptions {
    std::string scene;  ///< A file or a built-in name.
    std::uint64_t ticks = 0;
};

/// Steps a scene as fast as it can and prints it on standard output. Throws scene::SceneError or Failure.
void simulate(const SimulateOptions& options);

}  // namespace tautline::cli
