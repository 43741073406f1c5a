#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include <tautline/server_options.hpp>

#include "server/net/sockets/listen_error.hpp"
#include "server/scene/scene.hpp"
#include "server/store/store_error.hpp"

namespace tautline::app {

/// Hosts rooms, on threads of its own, for as long as it exists. It touches no signal and no global log.
class Server {
public:
    /// `scene` is for the main room, unless that is stored. Returns once clients can join, when stored rooms may still
    /// be recovering. Throws net::ListenError, store::StoreError, or std::invalid_argument for a bad option or file.
    Server(scene::Scene scene, const ServerOptions& options);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;

    /// Stops, and tells the clients so.
    ~Server();

    /// Answers the commands that it has taken, and stores what is due. In a group, it hands its rooms over.
    void stop();

    /// Whether the data folder has failed to take the latest changes. Any thread may ask.
    [[nodiscard]] bool has_unstored_changes() const;

    [[nodiscard]] std::uint16_t port() const;
    [[nodiscard]] std::optional<std::uint16_t> web_port() const;
    [[nodiscard]] bool loopback_only() const;
    [[nodiscard]] std::size_t client_count() const;

    /// The options' own, or else the group's.
    [[nodiscard]] const std::string& host_token() const;
    [[nodiscard]] std::string address_in_group() const;  ///< Empty for a lone server.

    /// Adds a file to the web's, for one that depends on the ports.
    void serve_file(const std::string& name, WebFile file);

    // As they were at the start.
    [[nodiscard]] double snapshot_rate() const;  ///< The main room's, as is the title.
    [[nodiscard]] const std::string& title() const;
    [[nodiscard]] std::size_t stored_rooms() const;

private:
    struct Inside;
    std::unique_ptr<Inside> inside_;
};

}  // namespace tautline::app
