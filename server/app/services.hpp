#pragma once

#include <string>

#include <spdlog/fwd.h>
#include <tautline/server_options.hpp>

#include "server/app/tick_limiter.hpp"
#include "server/net/sockets/listener.hpp"
#include "server/store/writer.hpp"

namespace tautline::app {

/// What all of a server's rooms use. Each outlives them.
struct Services {
    const ServerOptions& options;
    spdlog::logger& log;
    net::Listener& listener;
    TickLimiter& tick_limiter;
    store::Writer* writer;  ///< Null if rooms are not stored.

    /// Throws room::Refusal unless a change could be stored now.
    void require_storage() const {
        const std::string trouble = writer != nullptr ? writer->trouble() : "";
        if (trouble.empty()) return;
        throw room::Refusal(v1::Refusal::CANNOT_STORE,
                            "the server takes no changes while it cannot store them: " + trouble);
    }
};

/// Turns the answer to a command that applied into the warning that it is not stored.
inline void warn_not_stored(room::Outcome& outcome, const std::string& trouble) {
    outcome.drop_bulk();
    outcome.reply.mutable_refusal()->set_reason(v1::Refusal::NOT_STORED);
    outcome.reply.mutable_refusal()->set_message(
        "the command applied, but is lost if the server stops before it can be stored: " + trouble);
}

}  // namespace tautline::app
