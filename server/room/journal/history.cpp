#include "server/room/journal/history.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <iterator>
#include <tuple>
#include <utility>

#include "server/room/journal/saved_world.hpp"
#include "server/room/stop.hpp"

namespace tautline::room {
namespace {

/// Edits beyond this, and beyond the size of the world itself, call for a checkpoint even if no time passes.
constexpr std::size_t max_segment_entry_bytes = 1024 * 1024;

}  // namespace

Sandbox History::Segment::restore(const std::stop_token& stop) const {
    const auto saved = parse_record<v1::SavedWorld>(world);
    abandon_if(stop);
    return Sandbox(saved);
}

void History::add(const v1::Record& record, bool is_shortcut) {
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
        append(std::move(segment));
        segments_.erase(segments_.begin(), segments_.end() - 1);
    } else if (checkpoint.cause() == v1::Checkpoint::REWIND) {
        rewound_ = std::move(segment);
    } else {
        reach(record.tick());
        const Segment& last = segments_.back();
        segment.is_shortcut = is_shortcut;
        segment.is_before_edits = (last.entries.empty() ? last.tick : last.entries.back().tick) < segment.tick;
        append(std::move(segment));
        forget_oldest();
        thin_shortcuts();
    }
}

void History::reach(std::uint64_t tick) {
    if (rewound_) {
        // The future's edits may stay in the segment before, since no replay of it goes past the new one's tick.
        while (!segments_.empty() && segments_.back().tick > rewound_->tick) segments_.pop_back();
        append(std::move(*rewound_));
        forget_oldest();
    }
    if (tick < newest_tick_) throw BadRecord("the log's ticks go back");
    newest_tick_ = tick;
}

void History::append(Segment&& segment) {
    segments_.push_back(std::move(segment));
    newest_tick_ = segments_.back().tick;
    rewound_.reset();
}

void History::forget_oldest() {
    std::size_t bytes = 0;
    for (const Segment& kept : segments_) bytes += kept.bytes();
    for (;;) {
        const auto second = std::ranges::find(segments_.begin() + 1, segments_.end(), false, &Segment::is_shortcut);
        if (second == segments_.end()) return;
        const bool is_old_enough = static_cast<double>(newest_tick_ - second->tick) >= rewind_span * tick_rate_;
        if (bytes <= max_history_bytes && !is_old_enough) return;
        std::for_each(segments_.begin(), second, [&bytes](const Segment& gone) { bytes -= gone.bytes(); });
        segments_.erase(segments_.begin(), second);
    }
}

void History::thin_shortcuts() {
    for (;;) {
        // The one to go leaves the least gap for its age, since people mostly go back a short way.
        std::size_t bytes = 0;
        std::size_t spared = 0;
        double least_gap = HUGE_VAL;
        for (std::size_t i = 1; i < segments_.size(); ++i) {
            if (!segments_[i].is_shortcut) continue;
            bytes += segments_[i].world.size();
            if (i + 1 == segments_.size()) break;
            const double gap = static_cast<double>(segments_[i + 1].tick - segments_[i - 1].tick) /
                               static_cast<double>(newest_tick_ - segments_[i].tick + 1);
            if (gap < least_gap) std::tie(least_gap, spared) = std::pair(gap, i);
        }
        if (bytes <= max_shortcut_bytes || spared == 0) return;
        std::vector<Entry>& moved = segments_[spared].entries;
        Segment& before = segments_[spared - 1];
        before.entries.insert(before.entries.end(), std::move_iterator(moved.begin()), std::move_iterator(moved.end()));
        before.entry_bytes += segments_[spared].entry_bytes;
        segments_.erase(segments_.begin() + static_cast<std::ptrdiff_t>(spared));
    }
}

bool History::wants_checkpoint() const {
    std::size_t entry_bytes = 0;
    auto last = segments_.rbegin();
    for (; last->is_shortcut; ++last) entry_bytes += last->entry_bytes;
    return static_cast<double>(newest_tick_ - last->tick) >= checkpoint_interval * tick_rate_ ||
           entry_bytes + last->entry_bytes > std::max(max_segment_entry_bytes, last->world.size());
}

Sandbox History::at(std::uint64_t tick, bool with_edits, const Replay& replay) const {
    assert(has(tick) && "only a remembered tick is asked for");
    const auto is_past = [=](std::uint64_t other, bool is_included) {
        return other < tick || (is_included && other == tick);
    };
    const auto later = std::partition_point(segments_.begin() + 1, segments_.end(), [&](const Segment& segment) {
        return is_past(segment.tick, with_edits || segment.is_before_edits);
    });
    const Segment& segment = *(later - 1);

    Sandbox sandbox = segment.restore(replay.step.stop);
    sandbox.set_threads(replay.threads);
    const auto step_to = [&](std::uint64_t end) {
        while (sandbox.world().tick() < end) sandbox.step({}, replay.step);
    };
    for (const Entry& entry : segment.entries) {
        if (!is_past(entry.tick, with_edits)) break;
        step_to(entry.tick);
        sandbox.report_events(entry.tick == tick);  // The next tick reports those of the edits before it.
        replay.redo.apply(parse_record<v1::Record>(entry.record), sandbox, replay.step.stop);
    }
    step_to(tick);
    return sandbox;
}

Sandbox History::present(const Replay& replay) const {
    return rewound_ ? rewound_->restore(replay.step.stop) : at(newest_tick_, true, replay);
}

}  // namespace tautline::room
