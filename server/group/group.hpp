#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <tautline/server_options.hpp>

#include "server/group/limits.hpp"
#include "server/net/sockets/listener.hpp"
#include "server/store/postgres/committer.hpp"

namespace tautline::group {

/// What runs the rooms whose leases a server holds.
class RoomHost {
public:
    RoomHost() = default;
    RoomHost(const RoomHost&) = delete;
    RoomHost& operator=(const RoomHost&) = delete;
    virtual ~RoomHost() = default;

    /// Reads the family's rooms, on a thread that may wait, and returns what opens them. Throws store::StoreError.
    [[nodiscard]] virtual std::function<void()> load(const store::postgres::Lease& lease,
                                                     const std::vector<std::string>& rooms) = 0;

    /// Its rooms stop at once, and store nothing more.
    virtual void drop(const std::string& family) = 0;

    /// Its rooms stop. `done` gets their number, on any thread, once they have given the committer their last records.
    virtual void hand_over(const std::string& family, const std::function<void(std::size_t)>& done) = 0;

    [[nodiscard]] virtual double share_of_parts() const = 0;  ///< Of the server's limit.
};

/// A server's part in a group. It must outlast the listener that it joins with.
class Group {
public:
    /// Sets the database up. `options` must outlast it, and gets the group's host token unless it has one. Throws
    /// store::StoreError or std::invalid_argument.
    explicit Group(ServerOptions& options);
    Group(const Group&) = delete;
    Group& operator=(const Group&) = delete;
    ~Group();

    /// `listen` starts the listener. Once it returns, the others know of this server. Throws as above.
    void join(net::Listener& listener, RoomHost& host, const std::function<void()>& listen);

    /// Hands the rooms over, and stops using the listener and the host. Call it even if joining failed.
    void leave();

    // Any thread may call these, from when `listen` is called.
    [[nodiscard]] const std::string& address() const;
    [[nodiscard]] store::postgres::Database& database();
    [[nodiscard]] store::postgres::Committer& committer();
    [[nodiscard]] bool is_in_doubt(std::int64_t term) const;
    [[nodiscard]] std::string trouble() const;

private:
    struct Inside;
    struct Parts;
    std::unique_ptr<Inside> inside_;
};

}  // namespace tautline::group
