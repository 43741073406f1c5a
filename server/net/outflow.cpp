#include "server/net/outflow.hpp"

#include <cmath>
#include <numbers>
#include <utility>

namespace tautline::net {

std::string Outflow::Batch::take() {
    std::string message = (*messages)[(start + taken++) % messages->size()];
    if (taken == messages->size()) *this = {};
    return message;
}

void Outflow::queue_latest(bool by_udp) {
    const Snapshot& latest = feed_->latest();
    // The answer to a GetState can carry a newer structure than the feed has yet.
    if (latest.sequence <= sequence_ || latest.structure->version < structure_->version) return;
    sequence_ = latest.sequence;
    queue_structure(latest.structure);
    if (by_udp) {
        next_datagrams_ = feed_->latest_parts();
    } else {
        stream_.push_back({feed_->latest_parts()});
    }
}

void Outflow::queue_state(const Snapshot& state, std::string reply) {
    queue_structure(state.structure);
    Messages messages = encode_snapshot(state, SnapshotUse::state_reply);
    messages.push_back(std::move(reply));
    stream_.push_back({std::make_shared<Messages>(std::move(messages))});
}

void Outflow::queue_structure(const std::shared_ptr<const Structure>& structure) {
    if (structure->version == structure_->version) return;
    stream_.push_back({feed_->structure_change(*structure_, *structure)});
    structure_ = structure;
}

std::string Outflow::take_message() {
    std::string message = stream_.front().take();
    if (!stream_.front().messages) stream_.pop_front();
    return message;
}

std::string Outflow::take_datagram() {
    if (!datagrams_.messages) {
        // A full buffer drops the end of a burst. Steps of the golden ratio spread that loss evenly over the bodies.
        burst_start_ = std::fmod(burst_start_ + std::numbers::phi, 1.0);
        datagrams_.start = static_cast<std::size_t>(burst_start_ * static_cast<double>(next_datagrams_->size()));
        datagrams_.messages = std::exchange(next_datagrams_, nullptr);
    }
    return datagrams_.take();
}

void Outflow::drop_datagrams() {
    datagrams_ = {};
    next_datagrams_.reset();
}

}  // namespace tautline::net
