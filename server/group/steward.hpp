#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "server/group/holdings.hpp"
#include "server/group/peers.hpp"
#include "server/group/rulings.hpp"

namespace tautline::group {

/// This server's dealings with the database's leases: it renews its own, removes servers that have not, and claims
/// more. One task does it all, so that what it reads of its leases is never older than a claim.
class Steward {
public:
    /// `secrets` is as for a Member.
    Steward(Context& context, Peers& peers, Holdings& holdings, Rulings& rulings, const RoomHost& host,
            std::int64_t secrets);

    /// Call before the loop runs. It waits out a server that had this address or other secrets and has just died.
    /// Throws store::StoreError if one lives.
    void check_members();

    /// Takes the first turn, and begins the rest. Throws store::StoreError.
    Task<> start();

    /// Ends once it has tried. With `may_make`, the family need not exist.
    Task<> claim(std::string family, bool may_make, Time deadline);

    [[nodiscard]] postgres::Member self() const;

    /// Takes this server out of the group, and so gives up any leases that it still has.
    Task<> resign(Time deadline);
    void stop() { desk_.stop(); }

private:
    Task<> take_turn();
    Task<> renew();
    Task<> claim_orphans(const postgres::Renewal& renewal);
    Task<> claim_wanted();

    /// Decides what becomes of the rooms while the database is out of reach, and reports on that.
    Task<> watch();
    void report();

    Context& context_;
    Peers& peers_;
    Holdings& holdings_;
    Rulings& rulings_;
    const RoomHost& host_;
    std::int64_t secrets_;
    std::unique_ptr<postgres::Connection> connection_ = context_.database.connect();  ///< No query can hold it up.
    Desk desk_{context_.loop, 1};

    std::optional<Time> first_look_;  ///< Until the first renewal.
    Time next_renewal_;
    Later<bool> bell_{context_.loop};
    std::set<std::string> wanted_;
    std::set<std::string> to_make_;
    std::vector<Later<bool>> claimants_;
    bool is_outdated_ = false;  ///< A newer server has migrated the database.
    bool has_resigned_ = false;
    std::string reported_;
};

}  // namespace tautline::group
