#include "server/room/journal/journal.hpp"

#include <algorithm>
#include <cassert>

#include <fmt/format.h>

#include "common/protocol/limits.hpp"
#include "server/room/journal/saved_world.hpp"
#include "server/room/outcome.hpp"

namespace tautline::room {

const v1::Record& last_of(std::span<const v1::Record> records, v1::Record::KindCase kind, const char* what) {
    const auto found = std::ranges::find(records.rbegin(), records.rend(), kind, &v1::Record::kind_case);
    if (found == records.rend()) throw BadRecord(std::string(what) + " is missing");
    return *found;
}

Journal::Journal(std::span<const v1::Record> records, bool keeps_records) : keeps_records_(keeps_records) {
    for (const v1::Record& record : records) {
        if (record.has_state()) states_[record.state().name()] = record.state().world().SerializeAsString();
        if (!is_in_log(record)) continue;
        history_.add(record);
        recorded_tick_ = record.tick();
    }
    origin_ = last_of(records, v1::Record::kOrigin, "the scene as it was loaded").origin().SerializeAsString();
}

void Journal::record_origin(v1::SavedWorld world, std::uint64_t epoch) {
    origin_ = world.SerializeAsString();
    if (keeps_records_) *records_.emplace_back().mutable_origin() = world;
    record_checkpoint(std::move(world), epoch, v1::Checkpoint::START);
}

void Journal::record_checkpoint(v1::SavedWorld world, std::uint64_t epoch, v1::Checkpoint::Cause cause) {
    assert(!(cause == v1::Checkpoint::ROUTINE && history_.rewound()) && "a routine checkpoint would end the future");
    const std::uint64_t tick = world.tick();
    v1::Record record;
    record.mutable_checkpoint()->set_cause(cause);
    record.mutable_checkpoint()->set_epoch(epoch);
    *record.mutable_checkpoint()->mutable_world() = std::move(world);
    log(std::move(record), tick);
}

void Journal::record_edit(v1::Edit edit, std::uint64_t tick) {
    v1::Record record;
    *record.mutable_edit() = std::move(edit);
    log(std::move(record), tick);
}

void Journal::record_settings(v1::RoomSettings settings, std::uint64_t tick) {
    // Even if this tick was recorded before: the store drops a lone record of progress while it cannot write.
    if (!history_.rewound()) log_progress(tick);
    v1::Record record;
    *record.mutable_settings() = std::move(settings);
    keep(std::move(record));
}

void Journal::record_state(const std::string& name, v1::SavedWorld world) {
    check_name("a state's name", name, limits::max_room_name_bytes);
    std::string saved = world.SerializeAsString();
    std::size_t bytes = saved.size();
    for (const auto& [other, other_world] : states_) bytes += other != name ? other_world.size() : 0;
    if (bytes > max_named_state_bytes || (states_.size() == max_named_states && !states_.contains(name))) {
        throw Refusal(v1::Refusal::OVER_LIMIT,
                      fmt::format("a room keeps at most {} states, of {} MiB in all; save under a name used before",
                                  max_named_states, max_named_state_bytes >> 20U));
    }
    states_[name] = std::move(saved);
    v1::Record record;
    record.mutable_state()->set_name(name);
    *record.mutable_state()->mutable_world() = std::move(world);
    keep(std::move(record));
}

void Journal::record_progress(std::uint64_t tick) {
    if (recorded_tick_ != tick) log_progress(tick);
}

v1::SavedWorld Journal::origin() const { return parse_record<v1::SavedWorld>(origin_); }

v1::SavedWorld Journal::state(const std::string& name) const {
    const auto found = states_.find(name);
    if (found == states_.end()) throw Refusal(v1::Refusal::UNKNOWN_STATE, "no state was saved as " + quoted_name(name));
    return parse_record<v1::SavedWorld>(found->second);
}

void Journal::log_progress(std::uint64_t tick) {
    v1::Record record;
    record.mutable_progress();
    log(std::move(record), tick);
}

void Journal::log(v1::Record record, std::uint64_t tick) {
    record.set_tick(recorded_tick_ = tick);
    history_.add(record);
    keep(std::move(record));
}

void Journal::keep(v1::Record record) {
    if (keeps_records_) records_.push_back(std::move(record));
}

}  // namespace tautline::room
