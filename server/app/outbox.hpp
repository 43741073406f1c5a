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
    Outbox(const Services& services, std::shared_ptr<net::Venue> venue)
        : services_(services), venue_(std::move(venue)) {}

    void send(std::vector<v1::Record> records, std::vector<room::Answer> answers, net::Bulletin bulletin);

private:
    struct Parcel {
        std::vector<room::Answer> answers;
        net::Bulletin bulletin;
        bool awaits_disk = false;

        /// A state must reach its client before any snapshot with a newer structure, and bulletins keep their order.
        [[nodiscard]] bool holds_up_bulletins() const;
    };

    void hear_from_disk(const std::string& trouble);
    void release();

    Services services_;
    std::shared_ptr<net::Venue> venue_;
    std::mutex mutex_;
    std::deque<Parcel> held_;  ///< Each has answers, so the clients' command windows bound it.
};

}  // namespace tautline::app
