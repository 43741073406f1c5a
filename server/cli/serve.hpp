#pragma once

#include <string>

#include "server/app/server.hpp"

namespace tautline::cli {

struct ServeOptions {
    std::string scene = "playground";  ///< A file or a built-in name.
    app::ServerOptions server;
    int threads = 1;
    bool json = false;
};

/// Hosts a scene until SIGINT or SIGTERM. Throws scene::SceneError or Failure.
void serve(const ServeOptions& options);

}  // namespace tautline::cli
