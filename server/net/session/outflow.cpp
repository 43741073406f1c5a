#include "server/net/session/outflow.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <iterator>
#include <numbers>
#include <utility>

#include "common/codec/compact_codec.hpp"
#include "server/net/rooms/every_tick.hpp"

namespace tautline::net {

std::shared_ptr<const std::string> Outflow::MessageQueue::take() {
    std::shared_ptr<const std::string> message(messages, &(*messages)[(start + taken++) % messages->size()]);
    if (taken == messages->size()) *this = {};
    return message;
}

v1::SnapshotFormat Outflow::choose_format(v1::SnapshotFormat wanted) {
    compact_ = wanted == v1::SNAPSHOT_FORMAT_COMPACT;
    return compact_ ? v1::SNAPSHOT_FORMAT_COMPACT : v1::SNAPSHOT_FORMAT_EXACT;
}

void Outflow::acknowledge(const v1::SnapshotAck& ack) {
    if (ack.heard() == 0 && ack.parts() == 0) {
        repeat_asked_ = true;
        return;
    }
    throttle_.acknowledge(ack, beat());
    loses_parts_ = ack.whole() < ack.heard();
    if ((acknowledged_ && ack.whole() <= acknowledged_->sequence) || !std::ranges::binary_search(recent_, ack.whole()))
        return;
    if (std::shared_ptr<const RoundedSnapshot> whole = feed_->rounded(ack.whole())) acknowledged_ = std::move(whole);
}

void Outflow::follow_pace() {
    const double pulse_rate = wants_every_tick_ ? feed_->pulse_rate() : 0;
    const bool is_on_pulse =
        pulse_rate > 0 && every_tick::is_affordable(feed_->latest().bodies.size(), pulse_rate, compact_);
    const double rate = is_on_pulse ? pulse_rate : feed_->snapshot_rate();
    if (std::exchange(is_on_pulse_, is_on_pulse) != is_on_pulse || rate != throttle_.rate()) throttle_.set_rate(rate);
}

void Outflow::queue_latest(bool by_udp) {
    const Snapshot& latest = feed_->latest();
    // The answer to a GetState can carry a newer structure than the feed has yet.
    if (latest.sequence <= sequence_ || latest.structure->version < structure_->version) return;
    const double pulse_before = is_on_pulse_ ? throttle_.rate() : 0;
    follow_pace();
    // Whoever gets every tick draws so close behind that a pause, or slow motion, cannot wait for the next beat.
    const bool has_slowed = throttle_.rate() < pulse_before;
    // One between the beats is for those who lack its structure, or a bot in lock-step would get each state twice.
    const bool has_this_beat = beat_ == feed_->beat() && (!is_on_pulse_ || pulse_ == feed_->pulse());
    if (has_this_beat && !has_slowed && latest.structure->version == structure_->version) return;
    if (!wants_repeat() && beat_ && sequence_ >= feed_->changed_at()) return;

    // With no repeats, nothing would make up for the loss of a snapshot that says that the world stops, or starts.
    const bool stands_still = latest.clock_speed == 0;
    const bool must_arrive = no_repeats_ && (stands_still || stood_still_);
    if (must_arrive) {
        by_udp = false;
        drop_datagrams();
    }
    if (std::exchange(by_udp_, by_udp) != by_udp) throttle_.forget_link();
    if (!must_arrive && !throttle_.allows(beat())) return;
    stood_still_ = stands_still;
    repeat_asked_ = false;
    sequence_ = latest.sequence;
    beat_ = feed_->beat();
    pulse_ = feed_->pulse();
    queue_structure(latest.structure);
    std::shared_ptr<const Messages> parts = compact_ ? compact_parts(by_udp) : exact_parts(by_udp);
    throttle_.note_sent(sequence_, beat(), parts->size());
    if (by_udp) {
        next_datagrams_ = std::move(parts);
    } else {
        stream_.push_back({std::move(parts)});
    }
}

std::shared_ptr<const Messages> Outflow::exact_parts(bool by_udp) {
    const std::optional<std::uint64_t> streamed =
        std::exchange(streamed_exactly_, by_udp ? std::nullopt : std::optional(sequence_));
    const bool has_its_bodies = no_repeats_ && !by_udp && streamed >= feed_->moved_at();
    return has_its_bodies ? std::make_shared<Messages>(encode_unmoved(feed_->latest())) : feed_->exact_parts();
}

/// TCP loses nothing, so there the last snapshot needs no acknowledgement. The first after a datagram has no baseline,
/// since a part that the client could not decode would leave it with none for good.
std::shared_ptr<const Messages> Outflow::compact_parts(bool by_udp) {
    if (acknowledged_ && acknowledged_->sequence < recent_.front()) acknowledged_.reset();
    const bool is_chained = may_chain_ && feed_->is_crowded && throttle_.is_clear(beat()) && !has_datagram();
    const bool was_streamed = std::exchange(was_streamed_, !by_udp);
    const RoundedSnapshot* by_tcp = was_streamed ? previous_.get() : nullptr;
    std::shared_ptr<const Messages> parts =
        feed_->compact_parts(by_udp ? (is_chained ? previous_ : acknowledged_).get() : by_tcp);
    previous_ = feed_->rounded(sequence_);
    if (recent_.size() == max_baseline_lag) recent_.pop_front();
    recent_.push_back(sequence_);
    return parts;
}

void Outflow::queue_state(const Snapshot& state, Messages rest) {
    queue_structure(state.structure);
    Messages answer = encode_snapshot(state, SnapshotUse::state_reply);
    std::ranges::move(rest, std::back_inserter(answer));
    stream_.push_back({std::make_shared<Messages>(std::move(answer))});
    holds_state_ = true;
}

void Outflow::queue_ahead(Messages messages) {
    if (!messages.empty()) ahead_.push_back({std::make_shared<Messages>(std::move(messages))});
}

void Outflow::queue_structure(const std::shared_ptr<const Structure>& structure) {
    if (structure->version == structure_->version) return;
    assert(structure->version > structure_->version && "a client never gets an older structure after a newer one");
    stream_.push_back({feed_->structure_change(*structure_, *structure)});
    structure_ = structure;
}

std::string Outflow::take_message() {
    assert(!idle());
    std::deque<MessageQueue>& lane = ahead_.empty() ? stream_ : ahead_;
    std::string message = *lane.front().take();
    if (!lane.front().messages) lane.pop_front();
    if (stream_.empty()) holds_state_ = false;
    return message;
}

std::shared_ptr<const std::string> Outflow::take_datagram() {
    assert(has_datagram());
    if (!datagrams_.messages) {
        // A full buffer drops the end of a burst. Steps of the golden ratio spread that loss evenly over the bodies.
        burst_start_ = std::fmod(burst_start_ + std::numbers::phi, 1.0);
        const std::size_t parts = next_datagrams_->size();
        if (loses_parts_ || parts > short_burst) {
            datagrams_.start = static_cast<std::size_t>(burst_start_ * static_cast<double>(parts));
        }
        datagrams_.messages = std::exchange(next_datagrams_, nullptr);
    }
    return datagrams_.take();
}

void Outflow::drop_datagrams() {
    datagrams_ = {};
    next_datagrams_.reset();
}

}  // namespace tautline::net
