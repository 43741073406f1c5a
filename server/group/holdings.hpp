#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include <tautline/v1/group.pb.h>

#include "server/group/context.hpp"

namespace tautline::group {

/// The leases that this server holds, and their rooms: from being loaded, to sleeping or being handed over.
class Holdings {
public:
    Holdings(Context& context, RoomHost& host) : context_(context), host_(host) {}

    void take(const postgres::Lease& lease);

    /// For a lease that another server may have. Nothing more of it is stored or answered, and its clients are sent on.
    void drop(const postgres::Lease& lease, const std::string& cause);
    void drop_all(const std::string& cause);

    /// Given the terms that the database has for this server, drops the others. Returns those that it does not hold.
    [[nodiscard]] std::set<std::int64_t> reconcile(std::set<std::int64_t> terms);

    /// Puts the families to sleep that nobody has wanted for the idle time.
    Task<> rest();

    /// Begins to hand every room over. That is done once it is `empty`.
    Task<> hand_over_all();

    /// Waits until the room can take clients, and keeps it awake for them. UNKNOWN if its family is not here.
    [[nodiscard]] Task<v1::Whereabouts::Kind> find(const v1::Knock& knock, Time deadline);

    [[nodiscard]] std::int64_t term_of(const std::string& family) const;  ///< 0 if it is not here.
    [[nodiscard]] std::size_t size() const { return holdings_.size(); }
    [[nodiscard]] bool empty() const { return holdings_.empty(); }

    void stop() { loaders_.stop(); }

private:
    enum class Stage : std::uint8_t { loading, open, leaving };

    struct Holding {
        std::int64_t term = 0;
        Stage stage = Stage::loading;
        Time last_wanted;
    };

    [[nodiscard]] Holding* holding_of(const postgres::Lease& lease);
    Task<> load(postgres::Lease lease);
    void release(const postgres::Lease& lease, postgres::Release terms);
    void forget(const postgres::Lease& lease, net::Metrics::LeaseEvent event);

    Context& context_;
    RoomHost& host_;
    Desk loaders_{context_.loop, 2};
    std::map<std::string, Holding> holdings_;  ///< By family.
};

}  // namespace tautline::group
