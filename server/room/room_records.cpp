#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "common/protocol/limits.hpp"
#include "server/room/room.hpp"
#include "server/room/saved_world.hpp"

// How a room begins and begins again, and the records that let it be brought back.
namespace tautline::room {
namespace {

const v1::Record& last_of(std::span<const v1::Record> records, v1::Record::KindCase kind, const char* what) {
    const auto found = std::ranges::find(records.rbegin(), records.rend(), kind, &v1::Record::kind_case);
    if (found == records.rend()) throw BadRecord(std::string(what) + " is missing");
    return *found;
}

RoomRules rules_of(std::span<const v1::Record> records) {
    try {
        return RoomRules(last_of(records, v1::Record::kSettings, "the record of its settings").settings());
    } catch (const Refusal& refusal) {
        throw BadRecord(refusal.what());
    }
}

History history_of(std::span<const v1::Record> records) {
    History history;
    for (const v1::Record& record : records) {
        if (is_in_log(record)) history.add(record);
    }
    return history;
}

}  // namespace

Room::Room(scene::Scene scene, const v1::RoomSettings& settings, const RoomOptions& options)
    : options_(options), rules_(settings), sandbox_(std::move(scene)) {
    sandbox_.set_threads(options_.threads);
    record_start();
}

Room::Room(std::span<const v1::Record> records, const RoomOptions& options)
    : options_(options),
      rules_(rules_of(records)),
      history_(history_of(records)),
      sandbox_(history_.present(options.threads)),
      origin_(last_of(records, v1::Record::kOrigin, "the scene as it was loaded").origin().SerializeAsString()),
      epoch_(last_of(records, v1::Record::kCheckpoint, "a checkpoint").checkpoint().epoch() + 1),
      recorded_tick_(tick()) {
    sandbox_.set_threads(options_.threads);
    for (const v1::Record& record : records) {
        if (record.has_state()) states_[record.state().name()] = record.state().world().SerializeAsString();
    }
    let_go_if([](PersonId, const Hand&) { return true; });
}

void Room::reset() { go_back(parse_record<v1::SavedWorld>(origin_), v1::Checkpoint::START); }

void Room::save(const std::string& name) {
    check_name("a state's name", name, limits::max_room_name_bytes);
    v1::Record record;
    record.mutable_state()->set_name(name);
    *record.mutable_state()->mutable_world() = sandbox_.save();
    std::string world = record.state().world().SerializeAsString();
    std::size_t bytes = world.size();
    for (const auto& [other, saved] : states_) bytes += other != name ? saved.size() : 0;
    if (bytes > max_named_state_bytes || (states_.size() == max_named_states && !states_.contains(name))) {
        throw Refusal(v1::Refusal::OVER_LIMIT,
                      fmt::format("a room keeps at most {} states, of {} MiB in all; save under a name used before",
                                  max_named_states, max_named_state_bytes >> 20U));
    }
    states_[name] = std::move(world);
    if (options_.keeps_records) records_.push_back(std::move(record));
}

void Room::restore(const std::string& name) {
    const auto found = states_.find(name);
    if (found == states_.end()) throw Refusal(v1::Refusal::UNKNOWN_STATE, "no state was saved as " + quoted_name(name));
    go_back(parse_record<v1::SavedWorld>(found->second), v1::Checkpoint::START);
}

void Room::load(scene::Scene scene) {
    take_over(Sandbox(std::move(scene)));
    rules_.forget_owners();
    record_start();
}

void Room::go_back(v1::SavedWorld world, v1::Checkpoint::Cause cause) {
    // So that no id is given twice.
    const v1::LastIds given = sandbox_.save().last_ids();
    v1::LastIds& last = *world.mutable_last_ids();
    last.set_body(std::max(last.body(), given.body()));
    last.set_string(std::max(last.string(), given.string()));
    last.set_wall(std::max(last.wall(), given.wall()));
    last.set_zone(std::max(last.zone(), given.zone()));
    world.clear_hands();
    take_over(Sandbox(world));
    record_checkpoint(std::move(world), cause);
}

void Room::take_over(Sandbox sandbox) {
    record_progress();
    sandbox_ = std::move(sandbox);
    sandbox_.set_threads(options_.threads);
    ++epoch_;
    info_changed_ = true;
}

void Room::record_start() {
    v1::SavedWorld world = sandbox_.save();
    origin_ = world.SerializeAsString();
    if (options_.keeps_records) *records_.emplace_back().mutable_origin() = world;
    record_checkpoint(std::move(world), v1::Checkpoint::START);
    record_settings();
}

void Room::record_checkpoint() {
    // The rewind's own checkpoint still holds, and another would end the future that it keeps.
    if (!history_.rewound()) record_checkpoint(sandbox_.save(), v1::Checkpoint::ROUTINE);
}

void Room::record_checkpoint(v1::SavedWorld world, v1::Checkpoint::Cause cause) {
    v1::Record record;
    record.mutable_checkpoint()->set_cause(cause);
    record.mutable_checkpoint()->set_epoch(epoch_);
    *record.mutable_checkpoint()->mutable_world() = std::move(world);
    log(std::move(record));
}

void Room::record_progress() {
    if (recorded_tick_ == tick()) return;
    v1::Record record;
    record.mutable_progress();
    log(std::move(record));
}

void Room::record_settings() {
    info_changed_ = true;
    // Even if this tick was recorded before: the store drops a lone record of progress while it cannot write.
    if (!history_.rewound()) {
        v1::Record record;
        record.mutable_progress();
        log(std::move(record));
    }
    if (options_.keeps_records) *records_.emplace_back().mutable_settings() = rules_.save();
}

void Room::log(v1::Record record) {
    record.set_tick(recorded_tick_ = tick());
    history_.add(record);
    if (options_.keeps_records) records_.push_back(std::move(record));
}

}  // namespace tautline::room
