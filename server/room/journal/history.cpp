#include "server/room/journal/history.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <iterator>
#include <tuple>
#include <utility>

#include "server/room/edit/part_messages.hpp"
#include "server/room/journal/saved_world.hpp"
#include "server/room/stop.hpp"

namespace tautline::room {
namespace {

/// Edits beyond this, and beyond the size of the world itself, call for a checkpoint even if no time passes.
constexpr std::size_t max_segment_entry_bytes = 1024 * 1024;

/// A cut in a running world is part of an experiment, and no work that could be lost.
bool builds(const v1::Edit& edit) {
    return edit.starts_run() || std::ranges::any_of(edit.changes(), [](const v1::Change& change) {
               return visit_part(change, [](auto /*id*/, const auto& /*part*/) {});
           });
}

bool is_past(std::uint64_t tick, std::uint64_t now, bool is_now_included) {
    return tick < now || (is_now_included && tick == now);
}

}  // namespace

History::Moment::Moment(const Segment& segment, std::uint64_t tick, bool with_edits) : segment_(segment), tick_(tick) {
    std::erase_if(segment_.entries, [=](const Entry& entry) { return !is_past(entry.tick, tick, with_edits); });
}

Sandbox History::Moment::replay(const Replay& replay) const {
    const auto restored = [&] {
        const auto saved = parse_record<v1::SavedWorld>(*segment_.world);
        abandon_if(replay.step.stop);
        return Sandbox(saved);
    };
    Sandbox sandbox = restored();
    const auto step_to = [&](std::uint64_t end) {
        while (sandbox.world().tick() < end) sandbox.step({}, replay.step);
    };
    for (const Entry& entry : segment_.entries) {
        step_to(entry.tick);
        sandbox.report_events(entry.tick == tick_);  // The next tick reports those of the edits before it.
        replay.redo.apply(parse_record<v1::Record>(entry.record), sandbox, replay.step.stop);
    }
    step_to(tick_);
    return sandbox;
}

void History::add(const v1::Record& record, bool is_shortcut) {
    const v1::Checkpoint& checkpoint = record.checkpoint();
    if (!record.has_checkpoint()) {
        if (segments_.empty()) throw BadRecord("the log does not begin with a checkpoint");
        reach(record.tick());
        if (!is_edit(record)) return;
        if (record.edit().starts_run()) run_starts_.insert(record.tick());
        if (builds(record.edit())) builds_.insert(record.tick());
        Segment& segment = segments_.back();
        segment.entries.push_back({record.tick(), record.SerializeAsString()});
        segment.entry_bytes += sizeof(Entry) + segment.entries.back().record.size();
        return;
    }
    tick_rate_ = checkpoint.world().settings().tick_rate();
    Segment segment{record.tick(), std::make_shared<const std::string>(checkpoint.world().SerializeAsString())};
    if (checkpoint.cause() == v1::Checkpoint::START || segments_.empty()) {
        append(std::move(segment));
        segments_.erase(segments_.begin(), segments_.end() - 1);
        run_starts_.clear();
        builds_.clear();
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
        for (auto* ticks : {&run_starts_, &builds_}) ticks->erase(ticks->upper_bound(newest_tick_), ticks->end());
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
        for (auto* ticks : {&run_starts_, &builds_}) ticks->erase(ticks->begin(), ticks->lower_bound(oldest_tick()));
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
            bytes += segments_[i].world->size();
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
           entry_bytes + last->entry_bytes > std::max(max_segment_entry_bytes, last->world->size());
}

History::Moment History::at(std::uint64_t tick, bool with_edits) const {
    assert(has(tick) && "only a remembered tick is asked for");
    const auto later = std::partition_point(segments_.begin() + 1, segments_.end(), [&](const Segment& segment) {
        return is_past(segment.tick, tick, with_edits || segment.is_before_edits);
    });
    return {*(later - 1), tick, with_edits};
}

History::Moment History::present() const {
    return rewound_ ? Moment(*rewound_, rewound_->tick, true) : at(newest_tick_, true);
}

std::uint64_t History::run_start() const { return run_starts_.empty() ? oldest_tick() : *run_starts_.rbegin(); }

}  // namespace tautline::room
