#include "server/room/journal/history.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "server/room/journal/saved_world.hpp"

namespace tautline::room {
namespace {

/// Edits beyond this, and beyond the size of the world itself, call for a checkpoint even if no time passes.
constexpr std::size_t max_segment_entry_bytes = 1024 * 1024;

}  // namespace

Sandbox History::Segment::restore() const { return Sandbox(parse_record<v1::SavedWorld>(world)); }

void History::add(const v1::Record& record) {
    const v1::Checkpoint& checkpoint = record.checkpoint();
    if (!record.has_checkpoint()) {
        if (segments_.empty()) throw BadRecord("the log does not begin with a checkpoint");
        reach(record.tick());
        if (!is_edit(record)) return;
        Segment& segment = segments_.back();
        segment.entries.push_back({record.tick(), record.SerializeAsString()});
        segment.entry_bytes += sizeof(Entry) + segment.entries.back().record.size();
        return;
    }
    tick_rate_ = checkpoint.world().settings().tick_rate();
    Segment segment{record.tick(), checkpoint.world().SerializeAsString()};
    if (checkpoint.cause() == v1::Checkpoint::START || segments_.empty()) {
        segments_.clear();
        rewound_.reset();
        append(std::move(segment));
    } else if (checkpoint.cause() == v1::Checkpoint::REWIND) {
        rewound_ = std::move(segment);
    } else {
        reach(record.tick());
        append(std::move(segment));
    }
}

void History::reach(std::uint64_t tick) {
    if (rewound_) {
        // The future's edits may stay in the segment before, since no replay of it goes past the new one's tick.
        while (!segments_.empty() && segments_.back().tick > rewound_->tick) segments_.pop_back();
        append(*std::exchange(rewound_, std::nullopt));
    }
    if (tick < newest_tick_) throw BadRecord("the log's ticks go back");
    newest_tick_ = tick;
}

void History::append(Segment segment) {
    newest_tick_ = segment.tick;
    segments_.push_back(std::move(segment));
    std::size_t bytes = 0;
    for (const Segment& kept : segments_) bytes += kept.bytes();
    const auto second_is_old_enough = [this] {
        return static_cast<double>(newest_tick_ - segments_[1].tick) >= rewind_span * tick_rate_;
    };
    while (segments_.size() > 1 && (bytes > max_history_bytes || second_is_old_enough())) {
        bytes -= segments_.front().bytes();
        segments_.pop_front();
    }
}

bool History::wants_checkpoint() const {
    const Segment& last = segments_.back();
    return static_cast<double>(newest_tick_ - last.tick) >= checkpoint_interval * tick_rate_ ||
           last.entry_bytes > std::max(max_segment_entry_bytes, last.world.size());
}

Sandbox History::at(std::uint64_t tick, bool with_edits, int threads, Redo& redo) const {
    assert(tick >= oldest_tick() && tick <= newest_tick_ && "only a remembered tick is asked for");
    const auto is_past = [=](std::uint64_t other) { return other < tick || (with_edits && other == tick); };
    const auto later = std::ranges::partition_point(segments_.begin() + 1, segments_.end(), is_past, &Segment::tick);
    const Segment& segment = *(later - 1);

    Sandbox sandbox = segment.restore();
    sandbox.set_threads(threads);
    const auto step_to = [&sandbox](std::uint64_t end) {
        while (sandbox.world().tick() < end) sandbox.step();
    };
    for (const Entry& entry : segment.entries) {
        if (!is_past(entry.tick)) break;
        step_to(entry.tick);
        redo.apply(parse_record<v1::Record>(entry.record), sandbox);
    }
    step_to(tick);
    return sandbox;
}

Sandbox History::present(int threads, Redo& redo) const {
    if (segments_.empty()) throw BadRecord("the log has no checkpoint");
    return rewound_ ? rewound_->restore() : at(newest_tick_, true, threads, redo);
}

}  // namespace tautline::room
