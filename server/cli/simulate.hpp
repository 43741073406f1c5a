#pragma once

#include <cstdint>
#include <string>

#include "server/cli/report.hpp"

namespace tautline::cli {

struct SimulateOptions {
    enum class Format : std::uint8_t { jsonl, csv };

    std::string scene;  ///< A file or a built-in name.
    std::uint64_t ticks = 0;
    std::uint64_t every = 1;
    int threads = 1;
    Format format = Format::jsonl;
    Extras extras;
};

/// Steps a scene as fast as it can and prints it on standard output. Throws scene::SceneError or Failure.
void simulate(const SimulateOptions& options);

}  // namespace tautline::cli
