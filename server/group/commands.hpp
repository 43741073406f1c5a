#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "server/group/errands.hpp"

namespace tautline::group {

/// Carries out the commands that concern more than their sender's room, for the whole group.
class Commands {
public:
    Commands(Context& context, Peers& peers, Finder& finder, Errands& errands, Rulings& rulings);

    /// As `net::GroupHooks::submit`, on a thread of the network.
    void submit(room::Request request, const std::shared_ptr<net::ServedRoom>& home, room::Outcome blank,
                net::Lobby& lobby);

    /// Whether no change is under way.
    [[nodiscard]] bool are_done() const { return queues_.empty() && rulings_.are_written(); }

private:
    struct Job {
        room::Request request;
        std::shared_ptr<const net::ServedRoom> home;  ///< Only its name may be read off the network's threads.
        room::Outcome outcome;
        std::optional<Later<v1::Reply>> home_reply;  ///< To a command for all rooms.
    };

    struct Count {
        v1::Census census;
        std::set<std::string> asked;  ///< The other servers. The census lists those that answered.
    };

    Task<> work_through(SessionId sender);
    Task<> answer(Job job);

    // These throw room::Refusal or store::StoreError.
    Task<> carry_out(Job& job);
    Task<> list(Job& job);
    Task<> rule(const v1::Command& command);
    Task<> await_rulings();
    Task<> create(Job& job);
    Task<> broadcast(Job& job);
    Task<std::shared_ptr<const Count>> census(bool with_attendees);

    Task<Count> take_census(const std::set<bool>& with_attendees);
    Task<v1::Reply> send_to(std::string room, v1::Knock::Intent intent, const room::Request& request);
    Task<> send_to_each(std::vector<std::string>& rooms, const room::Request& request, net::Tally& tally,
                        Later<bool> done);
    void require_storage() const;

    Context& context_;
    Peers& peers_;
    Finder& finder_;
    Errands& errands_;
    Rulings& rulings_;
    Batcher<bool, Count> censuses_;
    std::map<SessionId, std::deque<Job>> queues_;  ///< Each host's keep their order. Its command window bounds them.
};

}  // namespace tautline::group
