#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "server/app/services.hpp"

namespace tautline::app {

/// Takes what a room produces to the disk and the network. Answers leave in order, each once its records are stored,
/// and the room waits for neither.
class Outbox : public std::enable_shared_from_this<Outbox> {
public:
    Outbox(const Services& services, std::shared_ptr<net::ServedRoom> served_room)
        : services_(services), served_room_(std::move(served_room)) {}

    void send(std::vector<v1::Record> records, std::vector<room::Answer> answers, net::RoomUpdate update);

private:
    struct Parcel {
        std::vector<room::Answer> answers;
        net::RoomUpdate update;
        bool awaits_disk = false;

        /// A state must reach its client before any snapshot with a newer structure, and updates keep their order.
        [[nodiscard]] bool holds_up_updates() const;
    };

    void hear_from_disk(const std::string& trouble);
    void release();

    Services services_;
    std::shared_ptr<net::ServedRoom> served_room_;
    std::mutex mutex_;
    std::deque<Parcel> held_;  ///< Each has answers, so the clients' command windows bound it.
};

}  // namespace tautline::app
