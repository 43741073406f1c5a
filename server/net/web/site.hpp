#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include <tautline/server_options.hpp>

#include "server/net/lobby/lobby.hpp"
#include "server/net/web/http.hpp"
#include "server/net/web/page_origins.hpp"
#include "server/net/web/served_file.hpp"
#include "server/net/web/web_folder.hpp"

namespace tautline::net {

/// What the web's port answers to each request. It has no socket.
class Site {
public:
    /// Throws std::invalid_argument for a bad prefix, origin or folder.
    Site(WebOptions options, bool loopback_only, Lobby& lobby);

    void add(const std::string& name, WebFile file) { files_.insert_or_assign(name, ServedFile(std::move(file))); }

    [[nodiscard]] bool exposes(const std::filesystem::path& path) const { return folder_ && folder_->exposes(path); }

    /// With `switching_protocols`, the connection goes on as a WebSocket. `lacks_tls` is for a plain request to a
    /// server that has TLS, which may only ask after its health and readiness.
    [[nodiscard]] HttpResponse answer(const HttpRequest& request, bool lacks_tls = false);

private:
    [[nodiscard]] HttpResponse upgrade(const HttpRequest& request) const;
    [[nodiscard]] HttpResponse health() const;
    [[nodiscard]] HttpResponse readiness() const;
    [[nodiscard]] RoomsByHealth rooms_by_health() const;
    [[nodiscard]] bool storage_fails() const { return !lobby_.storage_trouble.value_or("").empty(); }

    std::string prefix_;
    PageOrigins origins_;
    std::map<std::string, ServedFile> files_;
    std::optional<WebFolder> folder_;
    Lobby& lobby_;
};

}  // namespace tautline::net
