#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <ostream>

#include <tautline/client.hpp>

#include "client/viewer/view_error.hpp"

namespace tautline::viewer {

struct ShowOptions {
    std::optional<std::chrono::duration<double>> duration;  ///< Without it, until the user closes the window.
    std::optional<std::filesystem::path> screenshot;        ///< Where to save the last frame, as a PNG.
};

/// Throws ViewError if no window could be opened, so that this can be said before any server is dialled.
void require_display();

/// Shows the client's world in a window. A lost connection is shown there, and thrown once the window has closed.
/// Throws ViewError too.
void show(Client& client, const ShowOptions& options, std::ostream& warnings);

}  // namespace tautline::viewer
