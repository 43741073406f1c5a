#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "server/room/journal/history.hpp"

namespace tautline::room {

constexpr std::size_t max_named_states = 1024;
constexpr std::size_t max_named_state_bytes = 256 * 1024 * 1024;  ///< Of all of a room's.

/// What a reset goes back to.
struct Origin {
    explicit Origin(const v1::SavedWorld& saved);

    std::string world;  ///< A serialised SavedWorld.
    Vec2 gravity;
};

/// All that a room remembers: its history, the scene as it was loaded, and the states saved by name. If asked to, it
/// also queues each as records for a store.
class Recorder {
public:
    explicit Recorder(bool keeps_records) : keeps_records_(keeps_records) {}

    /// From stored records: the origin, the states, and the log from any checkpoint on. Throws BadRecord.
    Recorder(std::span<const v1::Record> records, bool keeps_records);

    /// Begins a new past with this world.
    void record_start(v1::SavedWorld world, std::uint64_t epoch, std::shared_ptr<const Origin> origin);
    void record_checkpoint(v1::SavedWorld world, std::uint64_t epoch, v1::Checkpoint::Cause cause);
    void record_shortcut(v1::SavedWorld world, std::uint64_t epoch, bool is_stored);  ///< See History.
    void record_edit(v1::Edit edit);
    void record_settings(v1::RoomSettings settings);

    /// Replaces any of that name. Throws Refusal if the name is bad or the states would be too many.
    void record_state(const std::string& name, v1::SavedWorld world);

    /// Call after each tick. It makes no record.
    void reach(std::uint64_t tick) { history_.reach(tick); }

    /// Records the tick reached, unless that has been done.
    void record_progress();

    /// Once these are stored, so is all that has been recorded.
    [[nodiscard]] std::vector<v1::Record> take_records() { return std::exchange(records_, {}); }

    [[nodiscard]] const History& history() const { return history_; }
    [[nodiscard]] const std::shared_ptr<const Origin>& origin() const { return origin_; }
    [[nodiscard]] v1::SavedWorld state(const std::string& name) const;  ///< Throws Refusal if there is none.
    [[nodiscard]] const v1::LastIds& last_saved_ids() const { return last_saved_ids_; }  ///< In any of the states.

private:
    void log_progress();
    void log(v1::Record record, bool is_shortcut = false);
    void keep(v1::Record record);

    bool keeps_records_;
    History history_;
    std::shared_ptr<const Origin> origin_;
    std::map<std::string, std::string> states_;  ///< Serialised SavedWorlds, by name.
    v1::LastIds last_saved_ids_;
    std::uint64_t recorded_tick_ = 0;
    std::vector<v1::Record> records_;
};

/// The last record of that kind. Throws BadRecord, which says that `what` is missing.
[[nodiscard]] const v1::Record& last_of(std::span<const v1::Record> records, v1::Record::KindCase kind,
                                        const char* what);

[[nodiscard]] inline const v1::RoomSettings& settings_of(std::span<const v1::Record> records) {
    return last_of(records, v1::Record::kSettings, "the record of its settings").settings();
}

}  // namespace tautline::room
