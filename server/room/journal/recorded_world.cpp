#include "server/room/journal/recorded_world.hpp"

#include <algorithm>
#include <cassert>

#include "server/room/journal/saved_world.hpp"
#include "server/room/stop.hpp"

namespace tautline::room {
namespace {

// In a large world shortcuts come later, so that they take a bounded share of its time and of the disk.
constexpr int least_work_per_save_cost = 8;
constexpr int least_work_per_stored_save_cost = 64;

}  // namespace

RecordedWorld::RecordedWorld(scene::Scene scene, RoomOptions options)
    : options_(std::move(options)), recorder_(options_.keeps_records), sandbox_(std::move(scene)) {
    v1::SavedWorld world = save();
    last_ids_ = world.last_ids();
    auto origin = std::make_shared<const Origin>(world);
    recorder_.record_start(std::move(world), epoch_, std::move(origin));
}

RecordedWorld::RecordedWorld(std::span<const v1::Record> records, RoomOptions options)
    : options_(std::move(options)), recorder_(records, options_.keeps_records) {
    const v1::Record& last = last_of(records, v1::Record::kCheckpoint, "a checkpoint");
    epoch_ = last.checkpoint().epoch() + 1;
    scene_epoch_ = lineage_ = last.checkpoint().world().lineage();
    last_ids_ = last.checkpoint().world().last_ids();
    for (const v1::Record& record : records.subspan(static_cast<std::size_t>(std::distance(records.data(), &last)))) {
        raise_last_ids(record.edit(), last_ids_);
    }

    const v1::RoomSettings& settings = settings_of(records);
    if (!settings.has_rewinding() || !recorder_.history().has(settings.rewinding().tick())) return;
    rewinding_ = settings.rewinding();
    ++epoch_;  // It had begun one of its own.
}

void RecordedWorld::recover() {
    assert(!is_at_hand());
    if (rewinding_) return rewind_now(*rewinding_, epoch_);
    const Time start = options_.now();
    sandbox_ = recorder_.history().present().replay(replay());
    raise_last_ids(last_ids_of(sandbox_->world()), last_ids_);
    count_work(start);
}

void RecordedWorld::apply(v1::Edit edit, bool reports_events, const std::stop_token& stop) try {
    sandbox_.value().report_events(reports_events);
    [[maybe_unused]] const std::vector<std::string> failures = sandbox_->apply(edit, stop);
    assert(failures.empty() && "a transaction's changes all apply");
    raise_last_ids(edit, last_ids_);
    recorder_.record_edit(std::move(edit));
} catch (...) {
    sandbox_.reset();
    throw;
}

std::size_t RecordedWorld::step(bool reports_events, const TickObserver& observer) try {
    const Time start = options_.now();
    sandbox_.value().report_events(reports_events);
    const std::size_t lost = sandbox_->step(observer, step_options_);
    recorder_.reach(sandbox_->world().tick());
    count_work(start);
    return lost;
} catch (...) {
    sandbox_.reset();
    throw;
}

void RecordedWorld::count_work(Time start) {
    const Duration work = options_.now() - start;
    unsaved_work_ += work;
    unstored_work_ += work;
}

v1::SavedWorld RecordedWorld::save() const {
    v1::SavedWorld world = sandbox().save();
    world.set_lineage(lineage_);
    return world;
}

void RecordedWorld::record_checkpoint() {
    // The rewind's own checkpoint still holds, and another would end the future that it keeps.
    if (recorder_.history().rewound()) return;
    recorder_.record_checkpoint(save(), epoch_, v1::Checkpoint::ROUTINE);
    unsaved_work_ = unstored_work_ = {};
}

void RecordedWorld::record_checkpoint_if_due() {
    if (stop().stop_requested() || recorder_.history().rewound()) return;
    if (recorder_.history().wants_checkpoint()) return record_checkpoint();
    if (unsaved_work_ < std::max<Duration>(work_between_shortcuts, least_work_per_save_cost * save_cost_)) return;

    const bool is_stored = unstored_work_ >= std::max<Duration>(work_between_stored_shortcuts,
                                                                least_work_per_stored_save_cost * save_cost_);
    const Time start = options_.now();
    recorder_.record_shortcut(save(), epoch_, is_stored);
    save_cost_ = options_.now() - start;
    unsaved_work_ = {};
    if (is_stored) unstored_work_ = {};
}

void RecordedWorld::load(scene::Scene scene) {
    abandon_if(stop());
    Sandbox sandbox(std::move(scene));
    v1::SavedWorld world = sandbox.save();
    world.set_lineage(epoch_ + 1);
    auto origin = std::make_shared<const Origin>(world);
    recorder_.record_progress();
    recorder_.record_start(std::move(world), epoch_ + 1, std::move(origin));
    take_over(std::move(sandbox), epoch_ + 1);
    scene_epoch_ = lineage_ = epoch_;
}

void RecordedWorld::reset() { start_from(parse_record<v1::SavedWorld>(recorder_.origin()->world), recorder_.origin()); }

void RecordedWorld::return_to(const FormerWorld& former) {
    start_from(save(former.moment, former.lineage), former.origin);
}

void RecordedWorld::start_from(v1::SavedWorld world, std::shared_ptr<const Origin> origin) {
    // The states of the scene that comes back may have ids that it has not given itself.
    if (world.lineage() != lineage_) raise_last_ids(recorder_.last_saved_ids(), *world.mutable_last_ids());
    go_back(std::move(world), epoch_ + 1, std::move(origin));
}

void RecordedWorld::rewind(const v1::Rewind& command) {
    try {
        rewind_now(command, epoch_ + 1);
    } catch (const physics::Abandoned&) {
        sandbox_.reset();
        rewinding_ = command;
        ++epoch_;
    }
    keeps_future_ = command.keeps_future() && !is_newest(command);
}

bool RecordedWorld::is_newest(const v1::Rewind& command) const {
    return command.tick() == recorder_.history().newest_tick() && command.keep_commands();
}

FormerWorld RecordedWorld::present() const {
    const History& history = recorder_.history();
    return {rewinding_ ? history.at(rewinding_->tick(), rewinding_->keep_commands()) : history.present(), lineage_,
            recorder_.origin()};
}

FormerWorld RecordedWorld::newest() const {
    const History& history = recorder_.history();
    return {history.at(history.newest_tick(), true), lineage_, recorder_.origin()};
}

v1::SavedWorld RecordedWorld::save(const History::Moment& moment, std::uint64_t lineage) {
    const Sandbox past = moment.replay(replay());
    abandon_if(stop());
    v1::SavedWorld world = past.save();
    world.set_lineage(lineage);
    return world;
}

void RecordedWorld::rewind_now(const v1::Rewind& command, std::uint64_t epoch) {
    go_back(save(recorder_.history().at(command.tick(), command.keep_commands()), lineage_), epoch);
}

void RecordedWorld::go_back(v1::SavedWorld world, std::uint64_t epoch, std::shared_ptr<const Origin> origin) {
    abandon_if(stop());
    raise_last_ids(last_ids_, *world.mutable_last_ids());  // So that no id is given twice.
    world.clear_hands();
    Sandbox sandbox(world);
    abandon_if(stop());
    const std::uint64_t lineage = world.lineage();
    recorder_.record_progress();
    if (origin) {
        recorder_.record_start(std::move(world), epoch, std::move(origin));
    } else {
        recorder_.record_checkpoint(std::move(world), epoch, v1::Checkpoint::REWIND);
    }
    take_over(std::move(sandbox), epoch);
    if (std::exchange(lineage_, lineage) != lineage) scene_epoch_ = epoch;
}

void RecordedWorld::take_over(Sandbox sandbox, std::uint64_t epoch) {
    sandbox_ = std::move(sandbox);
    last_ids_ = last_ids_of(sandbox_->world());
    rewinding_.reset();
    epoch_ = epoch;
    unsaved_work_ = unstored_work_ = save_cost_ = {};
}

}  // namespace tautline::room
