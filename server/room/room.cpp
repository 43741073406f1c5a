#include "server/room/room.hpp"

#include <algorithm>
#include <cassert>

#include <fmt/format.h>

#include "common/protocol/subscription.hpp"
#include "server/room/edit/lookup.hpp"
#include "server/room/events.hpp"
#include "server/room/journal/saved_world.hpp"
#include "server/scene/export.hpp"
#include "server/scene/load.hpp"

namespace tautline::room {
namespace {

constexpr std::size_t max_file_name_bytes = 1024;

RoomRules rules_of(std::span<const v1::Record> records) try {
    return RoomRules(last_of(records, v1::Record::kSettings, "the record of its settings").settings());
} catch (const Refusal& refusal) {
    throw BadRecord(refusal.what());
}

bool is_any_hand(PersonId /*person*/, const Hand& /*hand*/) { return true; }

}  // namespace

scene::Scene load_scene(const v1::SceneSource& source) try {
    if (!source.has_text()) return scene::load_built_in(source.has_built_in() ? source.built_in() : "playground");
    const std::string& name = source.file_name();
    return scene::load_text(source.text(), name.empty() ? "the scene" : name.substr(0, max_file_name_bytes));
} catch (const scene::SceneError& error) {
    throw Refusal(v1::Refusal::INVALID, error.what());
}

Room::Room(scene::Scene scene, const v1::RoomSettings& settings, const RoomOptions& options)
    : threads_(options.threads), rules_(settings), journal_(options.keeps_records), sandbox_(std::move(scene)) {
    sandbox_.set_threads(threads_);
    journal_.record_origin(sandbox_.save(), epoch_);
    note_settings();
}

Room::Room(std::span<const v1::Record> records, const RoomOptions& options)
    : threads_(options.threads),
      rules_(rules_of(records)),
      journal_(records, options.keeps_records),
      sandbox_(journal_.history().present(threads_, redo_)),
      epoch_(last_of(records, v1::Record::kCheckpoint, "a checkpoint").checkpoint().epoch() + 1) {
    sandbox_.set_threads(threads_);
    let_go_if(is_any_hand);
}

Outcome Room::apply(const v1::Command& command, const Actor& actor, const BetweenTicks& between) try {
    Outcome outcome;
    carry_out(command, actor, between, outcome);
    if (!outcome.reply.has_refusal()) stamp(command, outcome);
    return outcome;
} catch (const Refusal& refusal) {
    return refuse(command, refusal.reason(), refusal.what());
}

void Room::carry_out(const v1::Command& command, const Actor& actor, const BetweenTicks& between, Outcome& outcome) {
    const Permit permit = rules_.permit(command, actor);
    if (verb_of(command).handler == Handler::edit) return edit(command, permit, outcome.reply);
    switch (static_cast<RoomCommand>(command.action_case())) {
        case RoomCommand::grab:
        case RoomCommand::batch:
            return edit(command, permit, outcome.reply);
        case RoomCommand::let_go:
            return let_go(actor.person);
        case RoomCommand::get_state:
            outcome.state = snapshot();
            return;
        case RoomCommand::export_scene:
            outcome.attachment = std::make_shared<const std::string>(
                scene::export_text(sandbox_.live().scene(), sandbox_.live().names()));
            return;
        case RoomCommand::step: {
            if (actor.role != v1::ROLE_HOST) throw Refusal(v1::Refusal::FORBIDDEN, only_for_hosts);
            const Request alone{.actor = actor, .command = command};
            outcome = std::move(step_together({&alone, 1}, between).front());
            return;
        }
        case RoomCommand::subscribe:
        case RoomCommand::set_barrier:
            return;  // The session, or the LockStep, has seen to it. The reply tells from which tick it holds.
        case RoomCommand::save:
            return journal_.record_state(command.save().name(), sandbox_.save());
        case RoomCommand::restore:
            return go_back(journal_.state(command.restore().name()), v1::Checkpoint::START);
        case RoomCommand::reset:
            return go_back(journal_.origin(), v1::Checkpoint::START);
        case RoomCommand::load:
            return load(load_scene(command.load()));
        case RoomCommand::rewind:
            return rewind(command.rewind());
        case RoomCommand::set_clock:
            rules_.change(command.set_clock());
            return note_settings();
        case RoomCommand::set_rules:
            rules_.change(command.set_rules());
            if (command.set_rules().frozen()) let_go_if(is_any_hand);
            return note_settings();
        case RoomCommand::give:
            return give(command.give());
    }
    throw Refusal(v1::Refusal::UNSUPPORTED, "this server does not know that command; it may be too old");
}

void Room::stamp(const v1::Command& command, Outcome& outcome) const {
    outcome.reply.set_number(command.number());
    outcome.reply.set_epoch(epoch_);
    outcome.reply.set_tick(tick());
    outcome.follows_updates = !touches_world(command);
}

void Room::edit(const v1::Command& command, const Permit& permit, v1::Reply& reply) {
    const auto plan = [&] {
        Transaction transaction(sandbox_.live());  // Its memory is free again before the world grows.
        return sandbox_.plan(command, permit, transaction, reply);
    };
    commit(plan());
}

void Room::edit_together(std::span<const Request> steps, std::vector<Outcome>& outcomes) {
    Transaction transaction(sandbox_.live());
    std::vector<v1::Edit> edits;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        if (steps[i].command.step().edits().edits().empty()) continue;
        v1::Command batch;
        *batch.mutable_batch() = steps[i].command.step().edits();
        try {
            edits.push_back(sandbox_.plan(batch, rules_.permit(batch, steps[i].actor), transaction, outcomes[i].reply));
        } catch (const Refusal& refusal) {
            if (steps.size() == 1) throw;
            throw Refusal(refusal.reason(), "from " + quoted_name(steps[i].actor.name) + ": " + refusal.what());
        }
    }
    for (v1::Edit& edit : edits) commit(std::move(edit));
}

void Room::commit(v1::Edit edit) {
    [[maybe_unused]] const std::vector<std::string> failures = sandbox_.apply(edit);
    assert(failures.empty() && "a transaction's changes all apply");
    publisher_.note_edit(edit);
    journal_.record_edit(std::move(edit), tick());
    if (journal_.history().wants_checkpoint()) record_checkpoint();
}

void Room::let_go(PersonId person) {
    if (!sandbox_.hands().all().contains(person)) return;
    v1::Command command;
    command.mutable_let_go();
    v1::Reply unsent;
    edit(command, {.person = person}, unsent);
}

void Room::let_go_if(const std::function<bool(PersonId, const Hand&)>& condition) {
    std::vector<PersonId> people;
    for (const auto& [person, hand] : sandbox_.hands().all()) {
        if (condition(person, hand)) people.push_back(person);
    }
    for (const PersonId person : people) let_go(person);
}

std::size_t Room::step(const TickObserver& observer) {
    sandbox_.report_events(publisher_.wants_world_events() || observer);
    const std::size_t lost = sandbox_.step([&](const scene::Scene& scene) {
        publisher_.note_tick(scene, epoch_);
        if (observer) observer(scene);
    });
    if (lost > 0) publisher_.note_losses();
    journal_.reach(tick());
    if (journal_.history().wants_checkpoint()) record_checkpoint();
    return lost;
}

std::vector<Outcome> Room::step_together(std::span<const Request> steps, const BetweenTicks& between) {
    const std::uint64_t ticks = steps.front().command.step().ticks();
    assert(std::ranges::all_of(steps, [=](const Request& step) { return step.command.step().ticks() == ticks; }));
    std::vector<Outcome> outcomes(steps.size());
    try {
        if (ticks > max_ticks_per_step) {
            throw Refusal(v1::Refusal::OVER_LIMIT, fmt::format("one step is at most {} ticks", max_ticks_per_step));
        }
        edit_together(steps, outcomes);
        v1::Subscription wanted;
        for (const Request& step : steps) widen(wanted, step.command.step().events());
        const std::vector<v1::Event> events = step_by(ticks, wanted, between);
        const std::shared_ptr<const Snapshot> state = snapshot();
        for (std::size_t i = 0; i < steps.size(); ++i) {
            stamp(steps[i].command, outcomes[i]);
            outcomes[i].state = state;
            outcomes[i].attachment = attachment_of(events, steps[i].command.step().events());
        }
    } catch (const Refusal& refusal) {
        for (std::size_t i = 0; i < steps.size(); ++i) {
            outcomes[i] = refuse(steps[i].command, refusal.reason(), refusal.what());
        }
    }
    return outcomes;
}

std::vector<v1::Event> Room::step_by(std::uint64_t ticks, const v1::Subscription& wanted, const BetweenTicks& between) {
    pause();
    std::vector<v1::Event> events;
    TickObserver collect;
    if (wants_world_events(wanted)) {
        collect = [&](const scene::Scene& scene) { collect_events(scene, epoch_, wanted, events); };
    }
    std::uint64_t done = 0;
    for (; done < ticks && (done == 0 || !between || between()); ++done) {
        if (events.size() == max_kept_events) collect = nullptr;
        step(collect);
    }
    record_progress();
    if (done == ticks) return events;
    throw Refusal(v1::Refusal::BUSY, fmt::format("the room was stopped after {} of the {} ticks", done, ticks));
}

void Room::rewind(const v1::Rewind& command) {
    const History& history = journal_.history();
    if (command.tick() < history.oldest_tick() || command.tick() > history.newest_tick()) {
        throw Refusal(v1::Refusal::OVER_LIMIT,
                      fmt::format("the room remembers the ticks from {} to {}, not {}", history.oldest_tick(),
                                  history.newest_tick(), command.tick()));
    }
    pause();
    go_back(history.at(command.tick(), command.keep_commands(), threads_, redo_).save(), v1::Checkpoint::REWIND);
}

void Room::load(scene::Scene scene) {
    take_over(Sandbox(std::move(scene)));
    rules_.forget_owners();
    journal_.record_origin(sandbox_.save(), epoch_);
    note_settings();
}

void Room::give(const v1::Give& command) {
    const BodyId body = find_body(command.body(), Transaction(sandbox_.live()));
    const PersonId owner{command.person().id()};
    rules_.give(body, owner, world());
    let_go_if(
        [=](PersonId person, const Hand& hand) { return hand.body == body && owner != PersonId{} && person != owner; });
    note_settings();
}

void Room::pause() {
    if (!rules_.clock_runs()) return;
    v1::ClockSetting clock;
    clock.set_paused(true);
    rules_.change(clock);
    note_settings();
}

void Room::note_settings() {
    publisher_.note_settings();
    journal_.record_settings(rules_.save(), tick());
}

void Room::go_back(v1::SavedWorld world, v1::Checkpoint::Cause cause) {
    raise_last_ids(sandbox_.world(), *world.mutable_last_ids());  // So that no id is given twice.
    world.clear_hands();
    take_over(Sandbox(world));
    journal_.record_checkpoint(std::move(world), epoch_, cause);
}

void Room::take_over(Sandbox sandbox) {
    record_progress();
    sandbox_ = std::move(sandbox);
    sandbox_.set_threads(threads_);
    ++epoch_;
    publisher_.note_new_world();
}

void Room::record_checkpoint() {
    // The rewind's own checkpoint still holds, and another would end the future that it keeps.
    if (!journal_.history().rewound()) journal_.record_checkpoint(sandbox_.save(), epoch_, v1::Checkpoint::ROUTINE);
}

std::shared_ptr<const Snapshot> Room::snapshot() {
    return publisher_.snapshot(sandbox_.live(), epoch_,
                               rules_.clock_runs() ? clock_speed_ * rules_.clock().speed() : 0);
}

std::optional<v1::RoomInfo> Room::take_info() {
    return publisher_.take_info(rules_, sandbox_.hands(), journal_.history());
}

}  // namespace tautline::room
