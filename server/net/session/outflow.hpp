#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "server/net/rooms/feed.hpp"
#include "server/net/session/throttle.hpp"

namespace tautline::net {

/// The world as it flows to one client. It turns to the feed only once the last update is all taken, so a slow
/// reader skips to the newest state and holds no backlog.
class Outflow {
public:
    /// It begins with the first snapshot that shows every edit that has been answered.
    explicit Outflow(Feed& feed, bool no_repeats = false)
        : feed_(&feed),
          throttle_(feed.snapshot_rate()),
          no_repeats_(no_repeats),
          sequence_(feed.is_outdated() ? feed.latest().sequence : 0) {}

    /// Call before anything is queued. Returns the format that snapshots will have.
    v1::SnapshotFormat choose_format(v1::SnapshotFormat wanted);

    void want_every_tick(bool wanted) { wants_every_tick_ = wanted; }

    /// Says that the client reports a loss at once. A crowded server then chains its datagrams while the link is clear:
    /// each builds on the one before, which makes them smaller, the same for everyone, and seldom acknowledged.
    void allow_chain() { may_chain_ = true; }

    /// Takes anything that the client says; what makes no sense is ignored.
    void acknowledge(const v1::SnapshotAck& ack);

    /// Whether the next snapshot is wanted even if it shows nothing new.
    [[nodiscard]] bool wants_repeat() const { return !no_repeats_ || repeat_asked_; }

    /// Queues the feed's snapshot if it is new to this client, behind any structure that it needs.
    void queue_latest(bool by_udp);

    /// Queues the state that answers a command, behind any structure that it needs, and then the answer's `rest`.
    void queue_state(const Snapshot& state, Messages rest);

    /// Queues any other messages for TCP, which may be none. They pass the structure and the snapshot, however long
    /// those are.
    void queue_ahead(Messages messages);

    /// Not while an answer's state is on its way, since the pieces of two long answers must not mix.
    [[nodiscard]] bool lets_pass() const { return ahead_.empty() && !holds_state_; }

    /// Whether all that was queued for TCP has been taken.
    [[nodiscard]] bool idle() const { return ahead_.empty() && stream_.empty(); }

    /// The next message for TCP. Call when not `idle`.
    [[nodiscard]] std::string take_message();

    [[nodiscard]] bool has_datagram() const { return datagrams_.messages || next_datagrams_; }

    /// The next message for UDP. Call when `has_datagram`.
    [[nodiscard]] std::shared_ptr<const std::string> take_datagram();

    void drop_datagrams();

private:
    /// Parts. While none is lost these go in order, with the short last one at the end, which takes one system call.
    static constexpr std::size_t short_burst = 8;

    struct MessageQueue {
        std::shared_ptr<const Messages> messages;
        std::size_t start = 0;  ///< Taking goes round from this message.
        std::size_t taken = 0;

        /// Lets go of `messages` with the last one.
        std::shared_ptr<const std::string> take();
    };

    void follow_pace();
    [[nodiscard]] std::uint64_t beat() const { return is_on_pulse_ ? feed_->pulse() : feed_->beat(); }
    void queue_structure(const std::shared_ptr<const Structure>& structure);
    [[nodiscard]] std::shared_ptr<const Messages> exact_parts(bool by_udp);
    [[nodiscard]] std::shared_ptr<const Messages> compact_parts(bool by_udp);

    Feed* feed_;
    Throttle throttle_;
    bool no_repeats_;
    bool wants_every_tick_ = false;
    bool is_on_pulse_ = false;
    bool may_chain_ = false;
    bool repeat_asked_ = false;
    bool stood_still_ = false;  ///< In the latest snapshot that was queued.
    bool holds_state_ = false;
    bool compact_ = false;
    bool by_udp_ = false;
    bool loses_parts_ = false;
    std::deque<std::uint64_t> recent_;  ///< The sequences that the client must still have, if it got them.
    std::shared_ptr<const RoundedSnapshot> acknowledged_;
    std::shared_ptr<const RoundedSnapshot> previous_;  ///< The last one sent.
    bool was_streamed_ = false;                        ///< That went by TCP.
    std::optional<std::uint64_t> streamed_exactly_;    ///< The sequence of the last exact one, if that went by TCP.
    std::shared_ptr<const Structure> structure_ = std::make_shared<const Structure>();  ///< As the client will have it.
    std::uint64_t sequence_;             ///< Of the latest snapshot that was queued or passed over.
    std::optional<std::uint64_t> beat_;  ///< When the latest was queued; empty before the first.
    std::uint64_t pulse_ = 0;            ///< Likewise.
    std::deque<MessageQueue> ahead_;     ///< At most updates, and an answer without a state.
    std::deque<MessageQueue> stream_;    ///< At most a structure, and a snapshot or an answer.
    MessageQueue datagrams_;
    std::shared_ptr<const Messages> next_datagrams_;
    double burst_start_ = 0;  ///< As a share of a snapshot's parts.
};

}  // namespace tautline::net
