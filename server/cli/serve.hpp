#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <tautline/server_options.hpp>

#include "server/cli/log.hpp"

namespace tautline::cli {

struct ServeOptions {
    std::string scene = "playground";  ///< A file or a built-in name.
    ServerOptions server;
    WebOptions web;
    std::optional<std::uint16_t> web_port;
    bool no_web = false;
    LogOptions log;
    bool json = false;
    bool stops_with_input = false;
};

/// Hosts a scene until SIGINT or SIGTERM. Throws scene::SceneError, store::StoreError or Failure.
void serve(const ServeOptions& options);

}  // namespace tautline::cli
