#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

#include "server/group/steward.hpp"

namespace tautline::group {

/// Finds the server that runs a room, and has one open it if none does.
class Finder {
public:
    Finder(Context& context, Peers& peers, Holdings& holdings, Steward& steward);

    /// What this server knows or can bring about, without asking another. It chooses none of `except`.
    [[nodiscard]] Task<v1::Whereabouts> locate(const v1::Knock& knock, const std::set<std::string>& except,
                                               Time deadline);

    struct Found {
        v1::Whereabouts::Kind kind = v1::Whereabouts::UNKNOWN;  ///< HERE is this server.
        std::string server;                                     ///< With ELSEWHERE, as is the next.
        std::shared_ptr<PeerLink> link;
    };

    /// Tries until a server says that it has the room, or that there is none, or `search_patience` is over.
    [[nodiscard]] Task<Found> search(std::string room, v1::Knock::Intent intent);

    /// For the user, after a search that found UNKNOWN.
    [[nodiscard]] std::string explain_failure(const std::string& room) const;

private:
    using Servers = std::map<std::string, std::string>;

    Task<Servers> look_up(const std::set<std::string>& families);

    /// Asks that server, and those that it names. Adds those that fail to `failed`.
    Task<Found> follow(v1::Whereabouts lead, v1::Knock knock, std::set<std::string>& failed, Time deadline);

    Context& context_;
    Peers& peers_;
    Holdings& holdings_;
    Steward& steward_;
    Batcher<std::string, Servers> lookups_;
};

}  // namespace tautline::group
