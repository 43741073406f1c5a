#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "server/room/journal/recorder.hpp"
#include "server/room/room_options.hpp"

namespace tautline::room {

/// Ticks that have taken this long call for a shortcut, so that going back is quick in a heavy room too.
constexpr std::chrono::milliseconds work_between_shortcuts{150};

/// Likewise for one that is stored, so that a restart is.
constexpr std::chrono::seconds work_between_stored_shortcuts{2};

/// A world that another has replaced.
struct FormerWorld {
    History::Moment moment;
    std::uint64_t lineage = 0;
    std::shared_ptr<const Origin> origin;
};

/// A Sandbox, and a Recorder that hears of all that happens to it. A tick or an edit that throws, as when it is
/// abandoned or memory runs out, therefore never happened: the sandbox is dropped, and `recover` makes it again.
class RecordedWorld {
public:
    RecordedWorld(scene::Scene scene, RoomOptions options);

    /// From stored records, with the sandbox still to be recovered. Throws BadRecord.
    RecordedWorld(std::span<const v1::Record> records, RoomOptions options);

    /// For all that follows.
    void set_step_options(physics::StepOptions options) { step_options_ = std::move(options); }
    [[nodiscard]] const std::stop_token& stop() const { return step_options_.stop; }

    [[nodiscard]] bool is_at_hand() const { return sandbox_.has_value(); }

    /// Throws physics::Abandoned or BadRecord, and can then be tried again.
    void recover();

    // These need the sandbox at hand.
    [[nodiscard]] const Sandbox& sandbox() const { return sandbox_.value(); }
    void apply(v1::Edit edit, bool reports_events, const std::stop_token& stop);
    std::size_t step(bool reports_events, const TickObserver& observer);  ///< Returns how many bodies were lost.
    void save_state(const std::string& name) { recorder_.record_state(name, save()); }
    void record_checkpoint();
    void record_checkpoint_if_due();

    // Each of these begins a new epoch, in which nobody holds anything.
    void load(scene::Scene scene);
    void reset();
    void restore(const std::string& name) { start_from(recorder_.state(name), recorder_.origin()); }
    void return_to(const FormerWorld& former);
    void start_from(v1::SavedWorld world, std::shared_ptr<const Origin> origin);

    /// To a tick that the history has. If the replay is abandoned the rewind still holds, and `recover` finishes it.
    void rewind(const v1::Rewind& command);
    [[nodiscard]] const std::optional<v1::Rewind>& rewinding() const { return rewinding_; }

    /// Whether nothing has happened since a rewind, so that the way forward is still there.
    [[nodiscard]] bool is_rewound() const { return rewinding_ || recorder_.history().rewound(); }
    [[nodiscard]] bool keeps_future() const { return keeps_future_ && is_rewound(); }  ///< See v1::RoomInfo.
    [[nodiscard]] bool is_newest(const v1::Rewind& command) const;

    // For `return_to`. Neither needs the sandbox.
    [[nodiscard]] FormerWorld present() const;
    [[nodiscard]] FormerWorld newest() const;

    /// What could not be done again in the replays since the last call.
    [[nodiscard]] std::optional<std::string> take_warning() { return std::exchange(redo_, {}).warning(); }

    [[nodiscard]] Recorder& recorder() { return recorder_; }
    [[nodiscard]] const Recorder& recorder() const { return recorder_; }
    [[nodiscard]] std::uint64_t epoch() const { return epoch_; }
    [[nodiscard]] std::uint64_t lineage() const { return lineage_; }          ///< See v1::SavedWorld.
    [[nodiscard]] std::uint64_t scene_epoch() const { return scene_epoch_; }  ///< See v1::RoomInfo.
    [[nodiscard]] std::uint64_t tick() const {
        return rewinding_ ? rewinding_->tick() : recorder_.history().present_tick();
    }

private:
    [[nodiscard]] v1::SavedWorld save() const;
    [[nodiscard]] Replay replay() { return {step_options_, redo_}; }
    void rewind_now(const v1::Rewind& command, std::uint64_t epoch);
    [[nodiscard]] v1::SavedWorld save(const History::Moment& moment, std::uint64_t lineage);

    /// It is a rewind if there is no origin.
    void go_back(v1::SavedWorld world, std::uint64_t epoch, std::shared_ptr<const Origin> origin = nullptr);
    void take_over(Sandbox sandbox, std::uint64_t epoch);
    void count_work(Time start);

    RoomOptions options_;
    physics::StepOptions step_options_;
    Recorder recorder_;
    Redo redo_;
    std::optional<Sandbox> sandbox_;
    std::optional<v1::Rewind> rewinding_;
    bool keeps_future_ = false;
    std::uint64_t epoch_ = 1;
    std::uint64_t lineage_ = 0;
    std::uint64_t scene_epoch_ = 0;
    v1::LastIds last_ids_;

    Duration unsaved_work_{};   ///< Since the latest checkpoint of any kind.
    Duration unstored_work_{};  ///< Since the latest that is stored.
    Duration save_cost_{};
};

}  // namespace tautline::room
