#pragma once

#include <functional>
#include <optional>
#include <string>

#include <tautline/client.hpp>

namespace tautline::client_cli {

struct ViewOptions {
    std::optional<double> seconds;
    std::optional<std::string> screenshot;  ///< Without `seconds`, it is of the first frame.
};

/// Opens the window on the server that `join` dials, once it is known that there is a display.
void view(const std::function<Client()>& join, const ViewOptions& options);

}  // namespace tautline::client_cli
