#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "server/app/runner.hpp"
#include "server/net/sockets/listener.hpp"

namespace tautline::app {

/// Takes what a room produces to the disk and the network. Answers leave in order, each once its records are stored,
/// and the room waits for neither.
class Outbox : public std::enable_shared_from_this<Outbox> {
public:
    /// `term` is as for the Journal.
    Outbox(const Services& services, std::int64_t term, net::Listener& listener,
           std::shared_ptr<net::ServedRoom> served_room);

    /// If it throws, `output` keeps any records that were not taken, and their answers.
    void send(Output& output);

    /// As `net::RoomHooks::keep`, for an answer that the room did not give.
    bool keep(room::Answer* answer);

    /// Erases what is stored of the room, and then dismisses its clients. Nothing more is sent or stored.
    void close(room::Answer last_answer);

    /// Nothing more is stored, and only the answers to what has been are sent.
    void shut();

private:
    struct Parcel {
        std::vector<room::Answer> answers;
        net::RoomUpdate update;
        bool awaits_disk = false;

        /// A state must reach its client before any snapshot with a newer structure, and updates keep their order.
        [[nodiscard]] bool holds_up_updates() const;
    };

    /// Adds the players' records to the output's, and returns whether its answers must wait for those.
    [[nodiscard]] bool add_players(Output& output, bool is_well);
    void store(Output& output, bool awaits_disk);
    void clear_the_way(std::vector<room::Answer>& answers);
    void hear_from_disk(const std::string& trouble);
    void release();

    Journal* journal_;  ///< May be null.
    bool is_in_group_;
    std::int64_t term_;
    net::Listener& listener_;
    std::shared_ptr<net::ServedRoom> served_room_;
    std::shared_ptr<net::StoredPlayers> players_;

    std::mutex mutex_;
    std::deque<Parcel> held_;  ///< Each has answers, so the clients' command windows bound it.
    bool is_stored_ = false;   ///< The room's own records are, and are sound. Its players' never come before those.
    bool has_unsent_ = false;  ///< The players have replies whose changes the journal has yet to take.
    bool is_closed_ = false;
};

}  // namespace tautline::app
