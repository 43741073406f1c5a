#pragma once

#include <string>

#include <tautline/server_options.hpp>

#include "server/net/lobby/lobby.hpp"
#include "server/net/web/http.hpp"

namespace tautline::net {

/// What the web's port answers to each request. It has no socket.
class Site {
public:
    /// Throws std::invalid_argument for a bad prefix or origin.
    Site(WebOptions options, bool loopback_only, Lobby& lobby);

    void add(const std::string& name, WebFile file) { options_.files[name] = std::move(file); }

    /// With `switching_protocols`, the connection goes on as a WebSocket. `lacks_tls` is for a plain request to a
    /// server that has TLS, which may only ask after its health.
    [[nodiscard]] HttpResponse answer(const HttpRequest& request, bool lacks_tls = false);

private:
    [[nodiscard]] HttpResponse upgrade(const HttpRequest& request) const;
    [[nodiscard]] bool may_connect(const HttpRequest& request) const;
    [[nodiscard]] bool storage_fails() const { return !lobby_.storage_trouble.value_or("").empty(); }

    WebOptions options_;
    bool loopback_only_;
    Lobby& lobby_;
};

}  // namespace tautline::net
