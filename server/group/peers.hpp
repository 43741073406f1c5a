#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "server/group/callee.hpp"
#include "server/group/context.hpp"
#include "server/group/peer_link.hpp"

namespace tautline::group {

/// The group's servers, as the database last told of them, and the links to them.
class Peers {
public:
    Peers(Context& context, const std::string& key) : context_(context), key_(TlsContext::for_peers(key)) {}

    /// Takes the list that the database was asked for at `asked`. It cuts the links to those that have gone, since a
    /// server that has hung would not.
    void update(std::vector<store::postgres::Member> members, Time asked);

    [[nodiscard]] const TlsContext& key() const { return key_; }
    [[nodiscard]] const std::vector<store::postgres::Member>& members() const { return members_; }
    [[nodiscard]] std::set<std::string> others() const { return others_among(members_); }

    /// Asks the database if it can, since one that has joined since `update` may run rooms already. Throws
    /// store::StoreError.
    [[nodiscard]] Task<std::set<std::string>> others_now();

    /// The address of the one with the most room, or else empty. This one knows better than the database whether it
    /// `has_room`, and with that goes first if it `is_offered`.
    [[nodiscard]] std::string choose(const std::set<std::string>& except, bool has_room, bool is_offered);

    /// Throws std::runtime_error.
    [[nodiscard]] Task<std::shared_ptr<PeerLink>> call(std::string address);

    /// The answers of those that give one in time.
    [[nodiscard]] Task<std::vector<v1::PeerAnswer>> ask_each(const std::set<std::string>& addresses,
                                                             const v1::PeerRequest& request);

private:
    struct Peer {
        std::int64_t id = 0;
        std::vector<asio::ip::tcp::endpoint> endpoints;  ///< Looked up once, since a name server can be slow.
    };

    struct Call {
        Callee callee;
        std::weak_ptr<Channel> channel;
    };

    [[nodiscard]] std::set<std::string> others_among(const std::vector<store::postgres::Member>& members) const;
    [[nodiscard]] Task<std::vector<asio::ip::tcp::endpoint>> resolve(const std::string& address, Time deadline);
    Task<> ask_one(std::string address, v1::PeerRequest request, Later<std::optional<v1::PeerAnswer>> answer);

    Context& context_;
    TlsContext key_;
    std::vector<store::postgres::Member> members_;
    std::map<std::string, Peer> peers_;  ///< By address.
    std::vector<Call> calls_;
};

}  // namespace tautline::group
