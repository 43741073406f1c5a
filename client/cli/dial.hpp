#pragma once

#include <memory>
#include <string>

#include <tautline/client.hpp>

#include "common/program/usage.hpp"

namespace tautline::client_cli {

constexpr double max_seconds = 1e9;

/// How a verb reaches its server.
struct Dial {
    std::string server = "localhost:7777";
    ClientOptions options;

    std::string role;          ///< Empty for the highest that it can have.
    bool finds_token = false;  ///< Without a role, it looks for the token that a server on this machine has left.

    [[nodiscard]] Client join() const;
};

/// Adds the flags that every verb has.
std::shared_ptr<Dial> add_dial_options(CLI::App& verb, Transport transport);

/// Adds those of the verbs that follow the snapshots, which are then compact unless the user says otherwise.
void add_transport_option(CLI::App& verb, const std::shared_ptr<Dial>& dial);

}  // namespace tautline::client_cli
