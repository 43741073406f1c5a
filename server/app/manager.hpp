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

    std::shared_ptr<HostedRoom> open(Opening opening);

    // In a group, it has only the families that it has taken.
    void take(const std::string& family, std::int64_t term, std::vector<Opening> rooms);
    void drop(const std::string& family);

    /// `done` gets how many rooms it had, once they have given the journal their last records.
    void hand_over(const std::string& family, const std::function<void(std::size_t)>& done);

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
    /// Returns the room's term. Under the lock, as are `find`, `add` and `take_out`.
    std::int64_t require_place_for(const std::string& name) const;
    [[nodiscard]] room::Room make_room(const v1::CreateRoom& command);
    [[nodiscard]] std::shared_ptr<HostedRoom> find(const std::string& name) const;

    std::shared_ptr<HostedRoom> add(Opening opening);
    [[nodiscard]] std::vector<std::shared_ptr<HostedRoom>> take_out(const std::string& family);

    Wiring wiring_;
    Inbox inbox_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::map<std::string, std::shared_ptr<HostedRoom>> rooms_;  ///< Null for one that is being closed.
    std::multiset<SessionId> waiting_senders_;                  ///< Of the commands that are not yet carried out.
    std::map<std::string, std::int64_t> terms_;                 ///< By family.
    Time trim_due_ = Time::max();
    bool is_stopping_ = false;
    std::thread thread_;
};

}  // namespace tautline::app
