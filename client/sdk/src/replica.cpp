#include "client/sdk/src/replica.hpp"

#include <utility>

#include "common/protocol_error.hpp"

namespace tautline {

void Replica::add(const v1::StructurePart& part, Time now) {
    if (!structure_decoder_.add(part)) return;
    if (structures_.size() == max_structures) structures_.pop_front();
    structures_.push_back(structure_decoder_.current());
    for (const v1::SnapshotPart& early : std::exchange(early_parts_, {})) {
        try {
            add(early, now);
        } catch (const ProtocolError&) {
            continue;  // Only datagrams come early, and a damaged one counts as lost.
        }
    }
}

void Replica::add(const v1::SnapshotPart& part, Time now) {
    if (arriving_ && part.sequence() == sequence_) {
        arriving_->add(part);
    } else if (part.sequence() <= sequence_) {
        return;
    } else if (std::shared_ptr<const Structure> known = structure(part.structure_version())) {
        SnapshotDecoder begun(part, std::move(known));
        if (arriving_) end_snapshot(now);
        arriving_ = std::move(begun);
        sequence_ = part.sequence();
    } else {
        if (!structures_.empty() && part.structure_version() < structures_.back()->version) return;
        if (early_parts_.size() == max_early_parts) early_parts_.pop_front();
        early_parts_.push_back(part);
        return;
    }
    if (arriving_->whole()) end_snapshot(now);
}

std::shared_ptr<const Structure> Replica::structure(std::uint64_t version) const {
    for (const auto& structure : structures_) {
        if (structure->version == version) return structure;
    }
    return nullptr;
}

void Replica::end_snapshot(Time now) {
    Snapshot snapshot = arriving_->take();
    const bool same_epoch = !timeline_.empty() && timeline_.newest().epoch == snapshot.epoch;
    const bool added = timeline_.add(std::move(snapshot), arriving_->received());
    arriving_.reset();
    if (!added) return;

    const std::shared_ptr<const Snapshot> newest = timeline_.share_newest();
    if (newest->exact) latest_ = newest;
    if (same_epoch) {
        clock_->observe(*newest, now);
    } else {
        clock_.emplace(*newest, snapshot_interval_, now);
    }
}

}  // namespace tautline
