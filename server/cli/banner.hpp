#pragma once

#include <string>

#include "server/app/server.hpp"

namespace tautline::cli {

/// Where people on other machines open the page. Empty if they cannot.
[[nodiscard]] std::string address_for_others(const ServerOptions& options, const app::Server& server);

/// What a host reads when the server has started. The token is shown only if the server `made_token`.
[[nodiscard]] std::string banner(const ServerOptions& options, const app::Server& server, const std::string& scene,
                                 bool made_token);

}  // namespace tautline::cli
