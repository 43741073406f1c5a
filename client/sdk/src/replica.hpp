#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "client/sdk/src/render_clock.hpp"
#include "client/sdk/src/shared_decoding.hpp"
#include "client/sdk/src/timeline.hpp"
#include "common/codec/structure_codec.hpp"

namespace tautline {

/// The client's copy of the world, built from the parts that arrive. Bad parts throw ProtocolError.
class Replica {
public:
    explicit Replica(double snapshot_rate, std::size_t history_bytes = SIZE_MAX,
                     std::shared_ptr<DecodeCache> cache = nullptr)
        : snapshot_interval_(1 / snapshot_rate), history_bytes_(history_bytes), cache_(std::move(cache)) {}

    void add(const v1::StructurePart& part, Time now);

    /// Parts may be late, early, doubled or lost. A snapshot ends when it is whole or a newer one begins.
    void add(const v1::SnapshotPart& part, Time now, bool by_udp = false);

    /// A serialised message for the server, if one is due. It may go by UDP, and may be lost.
    [[nodiscard]] std::optional<std::string> take_ack();

    /// Call when a new connection begins, whose sequences and versions are unrelated to the old one's. What is known
    /// stays readable until the first snapshot replaces it.
    void restart(double snapshot_rate);

    /// Whether a whole snapshot has come since the start or the restart.
    [[nodiscard]] bool current() const { return current_; }

    [[nodiscard]] std::uint64_t snapshots_received() const { return snapshots_received_; }  ///< Whole ones.

    /// Whether the server chains its snapshots, which it does only on a link that loses nothing.
    [[nodiscard]] bool has_clear_link() const {
        return snapshots_received_ < clear_until_ && ack_.whole() == ack_.heard();
    }

    /// Null if that version is not one of the latest few.
    [[nodiscard]] std::shared_ptr<const Structure> structure(std::uint64_t version) const;

    /// Null before the first whole snapshot.
    [[nodiscard]] const std::shared_ptr<const Snapshot>& latest() const { return latest_; }

    [[nodiscard]] const Timeline& timeline() const { return timeline_; }

    void expect_every_tick() { timeline_.deepen(); }

    /// s of world time between snapshots, as measured.
    [[nodiscard]] double snapshot_interval() const { return clock_ ? clock_->interval() : snapshot_interval_; }

    /// The time to draw, which takes back a wrong guess; and the same for those who rely on its never going back.
    [[nodiscard]] double draw_time(Time now) const { return clock_ ? clock_->time_at(now) : 0; }
    [[nodiscard]] double render_time(Time now) const { return clock_ ? clock_->furthest_at(now) : 0; }

private:
    static constexpr std::size_t max_structures = 4;      ///< For datagrams that a later change overtook.
    static constexpr std::size_t max_early_parts = 4096;  ///< For datagrams that overtook their structure.

    /// Acknowledgements cost the server as much as snapshots do, so one covers all that came in this time.
    static constexpr std::chrono::milliseconds ack_interval{75};
    static constexpr int max_unacknowledged = 8;

    /// The backlog after a stall is acknowledged to its end. The server sends no more while it believes that those
    /// snapshots are on their way, so no later acknowledgement would cover one that was skipped.
    static constexpr std::chrono::milliseconds stall_silence{300};
    static constexpr std::chrono::milliseconds backlog_time{300};

    void take(const v1::SnapshotPart& part, Time now);
    bool begin_snapshot(const v1::SnapshotPart& part, Time now);
    void end_snapshot(Time now);
    void keep(Arrival::Result arrived, Time now);
    void note_heard(std::uint64_t sequence, Time now);

    double snapshot_interval_;
    std::size_t history_bytes_;
    std::shared_ptr<DecodeCache> cache_;
    bool current_ = false;
    std::uint64_t snapshots_received_ = 0;
    StructureDecoder structure_decoder_;
    std::deque<std::shared_ptr<const Structure>> structures_;
    std::deque<v1::SnapshotPart> early_parts_;
    std::optional<Arrival> arriving_;
    std::uint64_t sequence_ = 0;  ///< Of the newest snapshot begun.
    std::deque<std::shared_ptr<const RoundedSnapshot>> baselines_;
    v1::SnapshotAck ack_;
    int unacknowledged_ = 0;
    bool ack_due_ = false;
    std::uint64_t acknowledged_ = 0;  ///< The newest whole one that the server has been told of.
    bool is_chained_ = false;         ///< The latest datagram builds on a later one, so the server needs few words.
    std::uint64_t clear_until_ = 0;   ///< In whole snapshots.
    Time next_ack_;
    std::optional<Time> last_heard_;
    Time backlog_until_;
    std::shared_ptr<const Snapshot> latest_;
    Timeline timeline_;
    std::optional<RenderClock> clock_;
};

}  // namespace tautline
