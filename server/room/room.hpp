#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "server/room/journal/recorded_world.hpp"
#include "server/room/outcome.hpp"
#include "server/room/publisher.hpp"
#include "server/room/room_rules.hpp"
#include "server/room/undo/undoer.hpp"

namespace tautline::room {

/// Claims the scene's parts before it builds them. Throws Refusal. It never reads the disk.
[[nodiscard]] scene::Scene load_scene(const v1::SceneSource& source, PartBudget::Share& share);

/// A hosted world. It carries out commands on its RecordedWorld, within its RoomRules, and tells its Publisher what
/// they did. It has no socket, clock or thread.
///
/// A command, a tick or a recovery may throw physics::Abandoned or std::bad_alloc, and has then not happened. The room
/// may be left without its world, which the commands that take the room in hand do not need.
class Room {
public:
    /// Throws Refusal if a setting is out of range.
    explicit Room(scene::Scene scene, const v1::RoomSettings& settings = {}, const RoomOptions& options = {});

    /// Carries on from stored records: the origin, the settings, and the log from any checkpoint on. Throws BadRecord.
    Room(std::span<const v1::Record> records, const RoomOptions& options);

    /// For all that follows: what can abandon it, and any threads that it may borrow.
    void set_step_options(physics::StepOptions options) { world_.set_step_options(std::move(options)); }

    [[nodiscard]] bool has_world() const { return world_.is_at_hand(); }

    /// Makes the world again from the history, unless it is there. Throws BadRecord.
    void recover();

    /// Applies a command at the present tick's instant, or refuses it and changes nothing. The actor's role must have
    /// passed `check_role`, and a person is named by id.
    [[nodiscard]] Outcome apply(const v1::Command& command, const Actor& actor = {});

    /// Moves the world on by a tick, and returns how many bodies it lost.
    std::size_t step(const TickObserver& observer = {});

    /// Stops the real-time clock.
    void pause();

    // For a Round.
    [[nodiscard]] std::vector<Outcome> edit_together(std::span<const Request> steps);  ///< Throws Refusal.
    void stamp(const v1::Command& command, Outcome& outcome) const;

    /// What a world that goes its own way must keep of the room's, to be shown here later.
    struct Descent {
        std::uint64_t lineage = 0;
        std::shared_ptr<const Origin> origin;
    };

    [[nodiscard]] Descent descent() const { return {world_.lineage(), world_.recorder().origin()}; }

    /// Pauses, and replaces the world in a new epoch. The actor can undo that, back to the last world that was not
    /// only shown.
    void show(v1::SavedWorld world, const Descent& descent, const Actor& actor);

    /// What snapshots say of how fast the room is being stepped.
    void set_clock_speed(double speed) { clock_speed_ = speed; }

    // For its clients; see Publisher.
    [[nodiscard]] Publisher& publisher() { return publisher_; }
    [[nodiscard]] std::optional<v1::RoomInfo> take_info() { return publisher_.take_info(rules_, world_); }

    // For its store; see Recorder.
    [[nodiscard]] std::vector<v1::Record> take_records();
    void record_progress() { world_.recorder().record_progress(); }

    /// For the log: what could not be done again when the room last opened or rewound.
    [[nodiscard]] std::optional<std::string> take_warning() { return world_.take_warning(); }

    /// As it was last set or stored, for the LockStep. Empty unless the room keeps it.
    [[nodiscard]] const std::optional<v1::Barrier>& barrier() const { return barrier_; }

    [[nodiscard]] const RoomRules& rules() const { return rules_; }
    [[nodiscard]] std::uint64_t epoch() const { return world_.epoch(); }
    [[nodiscard]] std::uint64_t tick() const { return world_.tick(); }
    [[nodiscard]] double tick_rate() const { return history().tick_rate(); }
    [[nodiscard]] std::uint64_t inexact_ticks() const { return inexact_ticks_; }  ///< In this epoch.

    // These need the world.
    [[nodiscard]] const Sandbox& sandbox() const { return world_.sandbox(); }
    [[nodiscard]] const physics::World& world() const { return sandbox().world(); }
    [[nodiscard]] std::shared_ptr<const Snapshot> snapshot();
    [[nodiscard]] std::optional<v1::Readings> readings() const;

    /// Records a checkpoint, from which the room can carry on exactly even with another solver.
    void record_checkpoint() { world_.record_checkpoint(); }

private:
    /// Fills in what the answer holds for that kind of command. Throws Refusal.
    void carry_out(const v1::Command& command, const Actor& actor, Outcome& outcome);
    [[nodiscard]] const History& history() const { return world_.recorder().history(); }

    void begin_edits();
    [[nodiscard]] Permit permit_of(const Actor& actor);
    void edit(const v1::Command& command, const Actor& actor, v1::Reply& reply);
    void commit_command(v1::Edit edit, const Actor& actor);
    void commit(v1::Edit edit, const std::stop_token& stop = {});
    void let_go_if(const std::function<bool(PersonId, const Hand&)>& condition);
    void set_rules(const v1::Rules& rules);
    void give(const v1::Give& command);
    void start_run(const Actor& actor);
    void replace_world(const char* what, const Actor& actor, const std::function<void()>& replace);
    void rewind(const v1::Rewind& command, const Actor& actor);
    [[nodiscard]] std::string reverse(Direction direction, const v1::Undo& command, const Actor& actor);
    void begin_epoch();
    void note_settings();
    void settle_share();

    RoomRules rules_;
    RecordedWorld world_;
    Publisher publisher_;
    Undoer undoer_;
    ImpulseCap impulses_;
    PartBudget::Share share_;
    std::optional<v1::Barrier> barrier_;
    std::size_t parts_ = 0;     ///< When the world was last at hand.
    bool must_let_go_ = false;  ///< Everyone, once the world is recovered.
    bool has_unrecorded_settings_ = false;
    bool is_only_shown_ = false;  ///< Nobody has edited or replaced the world since `show`.
    std::uint64_t inexact_ticks_ = 0;
    double clock_speed_ = 1;
};

}  // namespace tautline::room
