#include "server/room/room.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "server/room/edit/lookup.hpp"
#include "server/room/journal/saved_world.hpp"
#include "server/room/round.hpp"
#include "server/room/stop.hpp"
#include "server/scene/export.hpp"
#include "server/scene/load.hpp"

namespace tautline::room {
namespace {

constexpr std::size_t max_file_name_bytes = 1024;

RoomRules rules_of(std::span<const v1::Record> records) try {
    return RoomRules(settings_of(records));
} catch (const Refusal& refusal) {
    throw BadRecord(refusal.what());
}

/// Calls a function however the scope ends.
template <class Function>
class Finally {
public:
    explicit Finally(Function function) : function_(std::move(function)) {}
    Finally(const Finally&) = delete;
    Finally& operator=(const Finally&) = delete;
    ~Finally() { function_(); }

private:
    Function function_;
};

bool is_any_hand(PersonId /*person*/, const Hand& /*hand*/) { return true; }

}  // namespace

scene::Scene load_scene(const v1::SceneSource& source, PartBudget::Share& share) try {
    const auto claim = [&share](std::size_t parts) { share.claim(parts); };
    if (!source.has_text()) {
        const std::string name = source.has_built_in() ? source.built_in() : "playground";
        return scene::load_text(std::string(scene::built_in_text(name)), name, claim);
    }
    const std::string& name = source.file_name();
    return scene::load_text(source.text(), name.empty() ? "the scene" : name.substr(0, max_file_name_bytes), claim);
} catch (const scene::SceneError& error) {
    throw Refusal(v1::Refusal::INVALID, error.what());
}

Room::Room(scene::Scene scene, const v1::RoomSettings& settings, const RoomOptions& options)
    : rules_(settings), world_(std::move(scene), options), share_(options.budget) {
    impulses_.reset(world_.recorder().origin()->gravity);
    if (options.keeps_barrier) barrier_.emplace();
    settle_share();
    note_settings();
}

Room::Room(std::span<const v1::Record> records, const RoomOptions& options)
    : rules_(rules_of(records)), world_(records, options), share_(options.budget), must_let_go_(true) {
    impulses_.reset(world_.recorder().origin()->gravity);
    if (options.keeps_barrier) barrier_ = settings_of(records).barrier();
    if (!options.recovers_later) recover();
}

void Room::recover() {
    if (has_world()) return;
    const bool was_rewinding = world_.rewinding().has_value();
    world_.recover();
    publisher_.note_new_world();
    settle_share();
    if (was_rewinding) note_settings();
    if (must_let_go_) let_go_if(is_any_hand);
    must_let_go_ = false;
    world_.record_checkpoint_if_due();
}

Outcome Room::apply(const v1::Command& command, const Actor& actor) try {
    const Finally settle([this] { settle_share(); });
    Outcome outcome;
    carry_out(command, actor, outcome);
    if (!outcome.reply.has_refusal()) stamp(command, outcome);
    return outcome;
} catch (const Refusal& refusal) {
    return refuse(command, refusal);
}

void Room::carry_out(const v1::Command& command, const Actor& actor, Outcome& outcome) {
    rules_.check(command, actor);
    if (world_.keeps_future() && actor.role != v1::ROLE_HOST && touches_world(command)) {
        throw Refusal(v1::Refusal::FORBIDDEN, "the host is looking back in time; wait until the world goes on");
    }
    if (verb_of(command).handler == Handler::edit) return edit(command, actor, outcome.reply);
    switch (static_cast<RoomCommand>(command.action_case())) {
        case RoomCommand::grab:
        case RoomCommand::batch:
            return edit(command, actor, outcome.reply);
        case RoomCommand::let_go:
            recover();
            if (sandbox().hands().all().contains(actor.person)) commit(letting_go(actor.person));
            return;
        case RoomCommand::get_state:
            recover();
            outcome.state = snapshot();
            return;
        case RoomCommand::export_scene:
            recover();
            outcome.attachment = std::make_shared<const std::string>(
                scene::export_text(sandbox().live().scene(), sandbox().live().names()));
            return;
        case RoomCommand::step:
            require_host(actor);
            outcome = Round({{.actor = actor, .command = command}}).finish(*this).front().outcome;
            return;
        case RoomCommand::subscribe:
            return;                     // The session has seen to it. The reply tells from which tick it holds.
        case RoomCommand::set_barrier:  // And the LockStep to this.
            if (!barrier_) return;
            barrier_ = command.set_barrier();
            barrier_->DiscardUnknownFields();
            return note_settings();
        case RoomCommand::save:
            recover();
            return world_.save_state(command.save().name());
        case RoomCommand::restore:
            return replace_world("restore", actor, [&] { world_.restore(command.restore().name()); });
        case RoomCommand::reset:
            return replace_world("reset", actor, [&] { world_.reset(); });
        case RoomCommand::load:
            return replace_world("load", actor, [&] { world_.load(load_scene(command.load(), share_)); });
        case RoomCommand::rewind:
            return rewind(command.rewind(), actor);
        case RoomCommand::undo:
            return outcome.reply.set_summary(reverse(Direction::undo, command.undo(), actor));
        case RoomCommand::redo:
            return outcome.reply.set_summary(reverse(Direction::redo, command.redo(), actor));
        case RoomCommand::start_run:
            return start_run(actor);
        case RoomCommand::set_clock:
            rules_.change(command.set_clock());
            return note_settings();
        case RoomCommand::set_rules:
            return set_rules(command.set_rules());
        case RoomCommand::set_values:
            rules_.change(command.set_values());
            return note_settings();
        case RoomCommand::give:
            return give(command.give());
    }
    throw Refusal(v1::Refusal::UNSUPPORTED, "this server does not know that command; it may be too old");
}

void Room::stamp(const v1::Command& command, Outcome& outcome) const {
    outcome.reply.set_number(command.number());
    outcome.reply.set_epoch(epoch());
    outcome.reply.set_tick(tick());
    outcome.follows_updates = !touches_world(command);
}

void Room::begin_edits() {
    recover();
    world_.record_checkpoint_if_due();  // Now and not after them, when it could fail an edit that has been made.
    impulses_.begin(rules_.players().max_impulse(), world().time());
}

Permit Room::permit_of(const Actor& actor) {
    Permit permit = rules_.permit(actor, impulses_);
    permit.share = &share_;
    permit.stop = world_.stop();
    return permit;
}

void Room::edit(const v1::Command& command, const Actor& actor, v1::Reply& reply) {
    begin_edits();
    std::vector<Touch> touches;
    const auto planned = [&] {
        Transaction transaction(sandbox().live());  // Its memory is free again before the world grows.
        v1::Edit edit = sandbox().plan(command, permit_of(actor), transaction, reply);
        touches = transaction.take_touches();
        return edit;
    };
    commit_command(planned(), actor);
    undoer_.note_edit(actor, tick(), std::move(touches), command.gesture());
}

void Room::commit_command(v1::Edit edit, const Actor& actor) {
    edit.set_person(number(actor.person));
    if (!rules_.clock_runs() && std::ranges::any_of(edit.changes(), is_building)) edit.set_starts_run(true);
    abandon_if(world_.stop());  // While that still costs no recovery.
    commit(std::move(edit), world_.stop());
    impulses_.commit();
}

std::vector<Outcome> Room::edit_together(std::span<const Request> steps) {
    const Finally settle([this] { settle_share(); });
    begin_edits();
    Transaction transaction(sandbox().live());
    std::vector<Outcome> outcomes(steps.size());
    struct Planned {
        const Actor* actor;
        v1::Edit edit;
        std::vector<Touch> touches;
    };
    std::vector<Planned> edits;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        if (steps[i].command.step().edits().edits().empty()) continue;
        v1::Command batch;
        *batch.mutable_batch() = steps[i].command.step().edits();
        try {
            rules_.check(batch, steps[i].actor);
            edits.push_back({&steps[i].actor,
                             sandbox().plan(batch, permit_of(steps[i].actor), transaction, outcomes[i].reply),
                             transaction.take_touches()});
        } catch (const Refusal& refusal) {
            if (steps.size() == 1) throw;
            throw Refusal(refusal.reason(), "from " + quoted_name(steps[i].actor.name) + ": " + refusal.what());
        }
    }
    // Several are not abandoned half way, since they apply all or none.
    for (auto& [actor, edit, touches] : edits) {
        commit(std::move(edit), edits.size() == 1 ? world_.stop() : std::stop_token());
        undoer_.note_edit(*actor, tick(), std::move(touches));
    }
    impulses_.commit();
    return outcomes;
}

void Room::commit(v1::Edit edit, const std::stop_token& stop) {
    publisher_.note_edit(edit);
    is_only_shown_ = false;
    // While the clock stands still, only the Step that follows tells whether its events are wanted.
    world_.apply(std::move(edit), publisher_.wants_world_events() || !rules_.clock_runs(), stop);
}

void Room::let_go_if(const std::function<bool(PersonId, const Hand&)>& condition) {
    std::vector<PersonId> people;
    for (const auto& [person, hand] : sandbox().hands().all()) {
        if (condition(person, hand)) people.push_back(person);
    }
    for (const PersonId person : people) commit(letting_go(person));
}

std::size_t Room::step(const TickObserver& observer) {
    recover();
    const std::size_t lost = world_.step(publisher_.wants_world_events() || observer, [&](const scene::Scene& scene) {
        publisher_.note_tick(scene, epoch());
        if (observer) observer(scene);
    });
    if (world().inexact()) ++inexact_ticks_;
    if (lost > 0) {
        publisher_.note_losses();
        settle_share();
    }
    world_.record_checkpoint_if_due();
    return lost;
}

void Room::set_rules(const v1::Rules& rules) {
    rules_.change(rules);
    if (rules.frozen() && has_world()) let_go_if(is_any_hand);
    if (rules.frozen() && !has_world()) must_let_go_ = true;
    note_settings();
}

void Room::give(const v1::Give& command) {
    recover();
    const BodyId body = find_body(command.body(), Transaction(sandbox().live()));
    const PersonId owner{command.person().id()};
    rules_.give(body, owner, world());
    let_go_if(
        [=](PersonId person, const Hand& hand) { return hand.body == body && owner != PersonId{} && person != owner; });
    note_settings();
}

void Room::start_run(const Actor& actor) {
    begin_edits();
    v1::Edit edit;
    edit.set_starts_run(true);
    commit_command(std::move(edit), actor);
}

void Room::replace_world(const char* what, const Actor& actor, const std::function<void()>& replace) {
    const std::uint64_t lineage = world_.lineage();
    undoer_.replace_world(what, actor, world_, rules_, replace);
    if (lineage != world_.lineage()) rules_.forget_scene();
    begin_epoch();
}

void Room::show(v1::SavedWorld world, const Descent& descent, const Actor& actor) {
    const Finally settle([this] { settle_share(); });
    pause();
    world.set_lineage(descent.lineage);
    const auto replace = [&] { world_.start_from(std::move(world), descent.origin); };
    if (is_only_shown_ && descent.lineage == world_.lineage()) {
        replace();
        begin_epoch();
    } else {
        replace_world("showing of a copy", actor, replace);
    }
    is_only_shown_ = true;
}

std::string Room::reverse(Direction direction, const v1::Undo& command, const Actor& actor) {
    const auto begin = [&] {
        begin_edits();
        return std::pair(&sandbox().live(), permit_of(actor));
    };
    const auto commit = [&](v1::Edit edit) { commit_command(std::move(edit), actor); };
    const std::uint64_t before = epoch();
    std::string summary = undoer_.reverse(direction, command.force(), actor, world_, rules_, {begin, commit});
    if (epoch() != before) begin_epoch();
    return summary;
}

void Room::rewind(const v1::Rewind& command, const Actor& actor) {
    if (!history().has(command.tick())) {
        throw Refusal(v1::Refusal::OVER_LIMIT,
                      fmt::format("the room remembers the ticks from {} to {}, not {}", history().oldest_tick(),
                                  history().newest_tick(), command.tick()));
    }
    pause();
    undoer_.rewind(command, actor, world_, rules_);
    begin_epoch();
}

void Room::pause() {
    if (!rules_.clock_runs()) return;
    v1::ClockSetting clock;
    clock.set_paused(true);
    rules_.change(clock);
    note_settings();
}

void Room::begin_epoch() {
    publisher_.note_new_world();
    impulses_.reset(world_.recorder().origin()->gravity);
    inexact_ticks_ = 0;
    must_let_go_ = is_only_shown_ = false;
    note_settings();
}

void Room::note_settings() {
    publisher_.note_settings();
    has_unrecorded_settings_ = true;
}

std::vector<v1::Record> Room::take_records() {
    if (has_unrecorded_settings_) {
        v1::RoomSettings settings = rules_.save();
        if (const std::optional<v1::Rewind>& rewind = world_.rewinding()) *settings.mutable_rewinding() = *rewind;
        if (barrier_) *settings.mutable_barrier() = *barrier_;
        world_.recorder().record_settings(std::move(settings));
        has_unrecorded_settings_ = false;
    }
    return world_.recorder().take_records();
}

void Room::settle_share() {
    if (has_world()) parts_ = count_parts(world());
    share_.set(parts_);
}

std::shared_ptr<const Snapshot> Room::snapshot() {
    return publisher_.snapshot(sandbox().live(), epoch(),
                               rules_.clock_runs() ? clock_speed_ * rules_.clock().speed() : 0);
}

std::optional<v1::Readings> Room::readings() const {
    std::optional<v1::Readings> readings = publisher_.readings(world(), epoch());
    if (readings) readings->set_inexact_ticks(inexact_ticks_);
    return readings;
}

}  // namespace tautline::room
