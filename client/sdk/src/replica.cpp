#include "client/sdk/src/replica.hpp"

#include <algorithm>
#include <utility>

#include "common/codec/compact_codec.hpp"
#include "common/protocol/protocol_error.hpp"

namespace tautline {

void Replica::restart(double snapshot_rate) {
    snapshot_interval_ = 1 / snapshot_rate;
    current_ = false;
    structure_decoder_ = {};
    structures_.clear();
    early_parts_.clear();
    arriving_.reset();
    sequence_ = 0;
    baselines_.clear();
    ack_.Clear();
    acknowledged_ = 0;
    ack_due_ = false;
}

void Replica::add(const v1::StructurePart& part, Time now) {
    if (!structure_decoder_.add(part)) return;
    if (structures_.size() == max_structures) structures_.pop_front();
    structures_.push_back(cache_ ? cache_->share(structure_decoder_.current()) : structure_decoder_.current());
    for (const v1::SnapshotPart& early : std::exchange(early_parts_, {})) {
        try {
            take(early, now);
        } catch (const ProtocolError&) {
            continue;  // Only datagrams come early, and a damaged one counts as lost.
        }
    }
}

void Replica::add(const v1::SnapshotPart& part, Time now, bool by_udp) {
    const std::uint64_t age = part.compact().baseline_age();
    is_chained_ = by_udp && age > 0 && part.sequence() - age > acknowledged_;
    if (is_chained_) clear_until_ = snapshots_received_ + max_unacknowledged;
    ack_.set_parts(ack_.parts() + 1);
    take(part, now);
}

void Replica::take(const v1::SnapshotPart& part, Time now) {
    if (is_unmoved(part)) {
        if (part.sequence() <= sequence_) return;
        auto whole = std::make_shared<const Snapshot>(decode_unmoved(part, current_ ? latest_.get() : nullptr));
        arriving_.reset();
        sequence_ = part.sequence();
        return keep({.whole = std::move(whole)}, now);
    }
    if (arriving_ && part.sequence() == sequence_) {
        arriving_->add(part);
    } else if (part.sequence() <= sequence_ || !begin_snapshot(part, now)) {
        return;
    }
    if (arriving_->whole()) end_snapshot(now);
}

/// False if the part needs a structure or a baseline that is not here.
bool Replica::begin_snapshot(const v1::SnapshotPart& part, Time now) {
    std::shared_ptr<const Structure> known = structure(part.structure_version());
    if (!known) {
        if (!structures_.empty() && part.structure_version() < structures_.back()->version) return false;
        if (early_parts_.size() == max_early_parts) early_parts_.pop_front();
        early_parts_.push_back(part);
        return false;
    }
    const std::uint64_t age = part.compact().baseline_age();
    const auto baseline = std::ranges::find(baselines_, part.sequence() - age, &RoundedSnapshot::sequence);
    if (age > 0 && baseline == baselines_.end()) {
        note_heard(part.sequence(), now);  // Tells the server of a baseline that is here.
        return false;
    }
    Arrival begun(part, std::move(known), age > 0 ? *baseline : nullptr, cache_.get());
    // Across a change from TCP to UDP the server may go back by what it has yet to hear acknowledged.
    // At the end of a chain it may go back further.
    const std::ptrdiff_t spare = is_chained_ ? 2 * max_unacknowledged + 2 : 2;
    if (age > 0 && baseline - baselines_.begin() > spare) baselines_.erase(baselines_.begin(), baseline - spare);
    if (arriving_) end_snapshot(now);
    arriving_ = std::move(begun);
    sequence_ = part.sequence();
    return true;
}

void Replica::note_heard(std::uint64_t sequence, Time now) {
    if (sequence <= ack_.heard()) return;
    ack_.set_heard(sequence);
    if (last_heard_ && now - *last_heard_ > stall_silence) backlog_until_ = now + backlog_time;
    last_heard_ = now;
    const bool may_skip = (is_chained_ ? ack_.whole() == sequence : now < next_ack_) && now >= backlog_until_;
    if (may_skip && ++unacknowledged_ < max_unacknowledged) return;
    ack_due_ = true;
    unacknowledged_ = 0;
    next_ack_ = now + ack_interval;
}

std::optional<std::string> Replica::take_ack() {
    if (!std::exchange(ack_due_, false)) return std::nullopt;
    v1::ClientMessage message;
    *message.mutable_ack() = ack_;
    acknowledged_ = ack_.whole();
    return message.SerializeAsString();
}

std::shared_ptr<const Structure> Replica::structure(std::uint64_t version) const {
    for (const auto& structure : structures_) {
        if (structure->version == version) return structure;
    }
    return nullptr;
}

void Replica::end_snapshot(Time now) { keep(std::exchange(arriving_, std::nullopt)->finish(), now); }

void Replica::keep(Arrival::Result arrived, Time now) {
    const bool whole = arrived.whole != nullptr;
    if (arrived.as_baseline) {
        if (baselines_.size() == max_baseline_lag) baselines_.pop_front();
        baselines_.push_back(std::move(arrived.as_baseline));
    }
    if (whole) ack_.set_whole(sequence_);
    note_heard(sequence_, now);

    if (whole && !std::exchange(current_, true)) timeline_.clear();
    const bool same_epoch =
        !timeline_.empty() && timeline_.newest().epoch == (whole ? *arrived.whole : arrived.with_gaps).epoch;
    if (whole) {
        timeline_.add(std::move(arrived.whole), history_bytes_);
    } else if (!current_ ||
               !timeline_.add(std::move(arrived.with_gaps), arrived.received, history_bytes_, arrived.has_routes)) {
        return;
    }
    const std::shared_ptr<const Snapshot> newest = timeline_.share_newest();
    if (whole) {
        latest_ = newest;
        ++snapshots_received_;
    }
    if (same_epoch) {
        clock_->observe(*newest, now);
    } else {
        clock_.emplace(*newest, snapshot_interval_, now);
    }
}

}  // namespace tautline
