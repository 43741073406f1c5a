#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <thread>

#include "server/app/hosted_room.hpp"

namespace tautline::app {

/// Owns a server's rooms. It creates them on a thread of its own, since loading a scene can take a while, and closes
/// them without waiting for that.
class Manager {
public:
    explicit Manager(Wiring wiring);
    Manager(const Manager&) = delete;
    Manager& operator=(const Manager&) = delete;
    ~Manager() { stop(); }

    [[nodiscard]] const Services& services() const { return wiring_.services; }

    std::shared_ptr<HostedRoom> open(const std::string& name, Runner::Opener opener);

    /// Takes CreateRoom and CloseRoom. False if it cannot now.
    bool submit(room::Request request);

    /// As net::OpenMatch says. It waits for nothing.
    [[nodiscard]] std::shared_ptr<net::ServedRoom> open_match(const std::string& original, const std::string& name,
                                                              const v1::Rules& rules);

    /// Stops every room, and waits for them.
    void stop();

private:
    void run();
    void carry_out(const room::Request& request);
    void stop_rooms();

    // These throw room::Refusal.
    void create(const room::Request& request);
    void close(const room::Request& request);
    void require_place_for(const std::string& name) const;  ///< Under the lock, as is `find`.
    [[nodiscard]] room::Room make_room(const v1::CreateRoom& command);
    [[nodiscard]] std::shared_ptr<HostedRoom> find(const std::string& name) const;

    Wiring wiring_;
    Inbox inbox_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::map<std::string, std::shared_ptr<HostedRoom>> rooms_;  ///< Null for one that is being closed.
    std::multiset<SessionId> waiting_senders_;                  ///< Of the commands that are not yet carried out.
    Time trim_due_ = Time::max();
    bool is_stopping_ = false;
    std::thread thread_;
};

}  // namespace tautline::app
