#pragma once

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
    /// `journal` may be null.
    Outbox(Journal* journal, net::Listener& listener, std::shared_ptr<net::ServedRoom> served_room)
        : journal_(journal), listener_(listener), served_room_(std::move(served_room)) {}

    /// If it throws, `output` keeps any records that were not taken, and their answers.
    void send(Output& output);

    /// Erases what is stored of the room, and then dismisses its clients. Nothing more is sent or stored.
    void close(room::Answer last_answer);

private:
    struct Parcel {
        std::vector<room::Answer> answers;
        net::RoomUpdate update;
        bool awaits_disk = false;

        /// A state must reach its client before any snapshot with a newer structure, and updates keep their order.
        [[nodiscard]] bool holds_up_updates() const;
    };

    void store(Output& output, bool awaits_disk);
    void hear_from_disk(const std::string& trouble);
    void release();

    Journal* journal_;
    net::Listener& listener_;
    std::mutex mutex_;
    std::shared_ptr<net::ServedRoom> served_room_;
    std::deque<Parcel> held_;  ///< Each has answers, so the clients' command windows bound it.
    bool is_closed_ = false;
};

}  // namespace tautline::app
