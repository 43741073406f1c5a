#include "server/cli/replay.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "server/cli/event_backlog.hpp"
#include "server/cli/failure.hpp"
#include "server/cli/output.hpp"
#include "server/room/journal/redo.hpp"
#include "server/room/journal/saved_world.hpp"
#include "server/room/outcome.hpp"
#include "server/store/folder.hpp"
#include "server/store/postgres/database.hpp"
#include "server/store/postgres/records.hpp"
#include "server/store/postgres/schema.hpp"

namespace tautline::cli {
namespace {

bool moves_only_a_hand(const v1::Record& record) {
    const v1::Command& command = record.command().command();
    return std::ranges::any_of(record.edit().changes(), room::is_of_a_hand) || command.has_grab() ||
           command.has_let_go();
}

/// Does a log's records again. A tick is printed as its snapshot showed it, which is before its commands.
class Replay {
public:
    explicit Replay(const ReplayOptions& options) : options_(options), report_(make_report(options)) {}

    /// False once enough ticks have run. Throws room::BadRecord.
    bool take(const v1::Record& record) {
        if (room::has_other_solver(record))
            warn("the room was stored by another version of the solver, so the replay may differ");
        const bool is_jump = record.has_checkpoint() && record.checkpoint().cause() != v1::Checkpoint::ROUTINE;
        if (!sandbox_ && !record.has_checkpoint()) throw room::BadRecord("the log does not begin with a checkpoint");
        if (!sandbox_ || is_jump) {
            finish();
            start_from(record.checkpoint().world());
            print(sandbox_->live().scene());
            return ticks_ < options_.ticks;
        }
        while (sandbox_->world().tick() < record.tick() && ticks_ < options_.ticks) step();
        if (ticks_ == options_.ticks) return false;
        if (record.has_checkpoint()) compare_with(record.checkpoint().world());
        if (!room::is_edit(record)) return true;
        room::Redo redo;
        redo.apply(record, *sandbox_);
        if (const std::optional<std::string> warning = redo.warning()) print_message("warning: " + *warning);
        is_printed_ = is_printed_ && moves_only_a_hand(record);
        return true;
    }

    /// Prints the state that it has come to, unless that has been done.
    void finish() {
        if (sandbox_ && !is_printed_) print(sandbox_->live().scene());
    }

    [[nodiscard]] const EventBacklog& events() const { return events_; }

private:
    void start_from(const v1::SavedWorld& world) {
        sandbox_.emplace(world);
        sandbox_->set_threads(options_.threads);
        sandbox_->report_events(options_.extras.events);
    }

    void step() {
        is_printed_ = false;
        sandbox_->step([this](const scene::Scene& scene) {
            events_.add(scene.world.events(), scene);
            if (++ticks_ % options_.every == 0) print(scene);
        });
    }

    void compare_with(const v1::SavedWorld& stored) {
        if (std::ranges::equal(sandbox_->save().motions(), stored.motions())) return;
        warn("the replay differs from the checkpoint at tick " + std::to_string(stored.tick()) +
             ", and goes on from that");
        start_from(stored);
    }

    void print(const scene::Scene& scene) {
        print_result(report_->write(scene, events_.waiting()));
        events_.clear_waiting();
        is_printed_ = true;
    }

    void warn(const std::string& message) {
        if (!std::exchange(has_warned_, true)) print_message("warning: " + message);
    }

    const ReplayOptions& options_;
    std::unique_ptr<Report> report_;
    std::optional<room::Sandbox> sandbox_;
    EventBacklog events_;
    std::uint64_t ticks_ = 0;
    bool is_printed_ = false;
    bool has_warned_ = false;
};

void require_room(const std::string& wanted, const std::vector<std::string>& rooms, const std::string& store) {
    if (std::ranges::count(rooms, wanted) > 0) return;
    std::string names;
    for (const std::string& name : rooms) names += (names.empty() ? "; it has " : ", ") + room::quoted_name(name);
    throw Failure(ExitStatus::bad_usage_or_file, store + " has no room " + room::quoted_name(wanted) + names);
}

void replay_from_folder(const ReplayOptions& options, Replay& run) {
    const store::Folder folder(options.data);
    require_room(options.room, folder.rooms(), "the folder");
    try {
        folder.read_log(options.room, [&run](const v1::Record& record) { return run.take(record); });
    } catch (const room::BadRecord& error) {
        throw folder.damage(error.what());
    }
}

void replay_from_database(const std::string& url, const std::string& room, Replay& run) try {
    const auto read = [&] {
        store::postgres::Database database(url);
        const auto connection = database.connect();
        require_readable(*connection);
        require_room(room, room_names(*connection), "the database");
        return read_room(*connection, room, 0);
    };
    const store::postgres::Rows rows = read();
    for (int row = 0; row < rows.size(); ++row) {
        const v1::Record record = record_at(rows, row);
        if (room::is_in_log(record) && !run.take(record)) return;
    }
} catch (const room::BadRecord& error) {
    throw store::Damaged(std::string("the room's records in the database are damaged: ") + error.what());
}

}  // namespace

void replay(const ReplayOptions& options) {
    if (options.data.empty() && !options.database)
        throw Failure(ExitStatus::bad_usage_or_file, "DIR is required, or else --database URL");
    Replay run(options);
    if (options.database || store::postgres::Url::looks_like_one(options.data)) {
        replay_from_database(options.database.value_or(options.data), options.room, run);
    } else {
        replay_from_folder(options, run);
    }
    run.finish();
    flush_results();
    if (const std::optional<std::string> warning = run.events().warning()) print_message("warning: " + *warning);
}

}  // namespace tautline::cli
