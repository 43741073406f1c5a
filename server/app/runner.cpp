#include "server/app/runner.hpp"

#include <algorithm>
#include <iterator>
#include <new>
#include <utility>

#include <fmt/format.h>
#include <spdlog/logger.h>
#include <tautline/printable.hpp>

#include "server/room/events.hpp"
#include "server/room/journal/saved_world.hpp"

namespace tautline::app {
namespace {

using namespace std::chrono_literals;
using room::Refusal;

constexpr std::size_t max_parts_of_small_world = 1000;

// A server that stops records a last checkpoint of a room only while there is time for it.
constexpr Duration last_checkpoint_patience = 500ms;
constexpr std::size_t max_parts_of_last_checkpoint = 250'000;

/// For this long a step's records are kept back, so that it is stored whole or not at all.
constexpr Duration max_step_hold = 2s;

bool allows_every_tick(const ServerOptions& options) {
    return options.every_tick.value_or(options.snapshot_rate == ServerOptions().snapshot_rate);
}

/// A full disk must not keep a host from stopping or starting the clock or the players.
bool needs_no_storage(const v1::Command& command) {
    return command.has_set_clock() || command.set_rules().has_frozen();
}

}  // namespace

Runner::Opener Runner::opener_of(room::Room room) {
    return [made = std::make_shared<room::Room>(std::move(room))] { return std::move(*made); };
}

Runner::Runner(const std::string& name, Opener opener, const Services& services,
               std::vector<room::Answer> first_answers)
    : quoted_name_(room::quoted_name(name)), services_(services), opener_(std::move(opener)) {
    output_.answers = std::move(first_answers);
    snapshots_.set_rate(services.options.snapshot_rate);
}

Output Runner::take_turn(physics::Workers* workers) {
    workers_ = workers;
    has_just_stepped_ = false;
    pick_ = Ticker::Pick::nothing;
    attempt(&Runner::work);
    attempt(&Runner::advance_copies);
    attempt(&Runner::publish);
    work_.end();
    if (room_) take_records();
    if (is_finished_) room_.reset();
    return std::exchange(output_, {});
}

void Runner::take_records() {
    if (round_held_since_ && services_.now() - *round_held_since_ < max_step_hold) return;
    if (round_held_since_) output_.answers_if_lost = round_->answers_if_lost();
    output_.records = room_->take_records();
    round_held_since_.reset();
}

void Runner::attempt(void (Runner::*part)()) try { (this->*part)(); } catch (const physics::Abandoned&) {
    // It never happened, and is tried again if it is still wanted.
    if (round_ && work_.gave_way()) cut_round_short();
} catch (const room::BadRecord& error) {
    fail(error.what());
} catch (const std::bad_alloc&) {
    pause_for_lack_of_memory();
}

Time Runner::next_turn() const {
    if (opener_ || round_ || must_recover() || !tasks_.empty()) return {};
    if (inbox_.has_commands() || inbox_.has_chores()) return {};
    const Time for_bots = std::min(lock_step_.deadline(), copies_.next_turn());
    if (!has_world()) return for_bots;
    return std::min({ticker_.next_turn(snapshots_.has_clients()), snapshots_.next_due(), for_bots});
}

void Runner::work() {
    if (opener_) return open();
    do_chores();
    if (round_) return advance_round();
    if (closing_) return finish();
    if (inbox_.has_urgent()) return take_commands();
    if (must_recover()) return recover();
    add_answers(lock_step_.advance(services_.now()));

    const bool tick_is_due = ticker_.is_due();
    const bool takes_commands = inbox_.has_commands() && !(tick_is_due && ticks_are_next_);
    ticks_are_next_ = takes_commands;
    if (takes_commands) return take_commands();
    if (!tick_is_due) return;
    begin(nullptr);
    pick_ = ticker_.make_ticks(*room_, snapshots_.has_clients());
    if (!snapshots_.has_clients() && snapshots_.note_unwatched_ticks()) output_.update.outdates_snapshot = true;
}

void Runner::do_chores() {
    Inbox::Chores chores = inbox_.take_chores();
    closing_ = chores.closing;
    if (chores.attendance) {
        snapshots_.attend(*chores.attendance);
        interest_ = chores.attendance->interest;
        wants_every_tick_ = chores.attendance->wants_every_tick && allows_every_tick(services_.options);
        if (room_) room_->publisher().set_interest(interest_);
        set_pace();
    }
    std::ranges::move(chores.tasks, std::back_inserter(tasks_));
    if (must_recover() && !closing_) return;
    for (const Inbox::Task& task : std::exchange(tasks_, {})) task(has_world() ? &*room_ : nullptr);
}

void Runner::begin(const room::Request* command) {
    std::stop_token stop = work_.begin(command, services_.now());
    if (room_) room_->set_step_options({std::move(stop), workers_});
}

void Runner::open() {
    begin(nullptr);
    output_.update.is_first = true;
    try {
        room_.emplace(std::exchange(opener_, nullptr)());
        if (room_->barrier()) lock_step_.set(*room_->barrier());
    } catch (const std::runtime_error& error) {
        return fail(error.what());
    }
    room_->publisher().set_interest(interest_);
    snapshots_.set_rate(std::min(services_.options.snapshot_rate, room_->tick_rate()));
    output_.update.snapshot_rate = snapshots_.rate();
}

void Runner::recover() try {
    begin(nullptr);
    room_->recover();
} catch (const std::bad_alloc&) {
    if (!has_world()) fail("the server ran out of memory");  // The next command that needs the world tries again.
}

void Runner::fail(const std::string& cause) {
    const std::string failure = fmt::format(
        "it cannot be recovered: {}. What is stored of it is kept for the next start, unless a host closes it or loads "
        "a scene in its place",
        printable(cause));
    if (std::exchange(failure_, failure) != failure) services_.log.error("room {}: {}", quoted_name_, failure);
    gauge_.show_failure(failure_);
    if (round_) cut_round_short("the room failed");
}

void Runner::forget_failure() {
    if (!std::exchange(failure_, {}).empty()) gauge_.show_failure("");
}

void Runner::pause_for_lack_of_memory() {
    if (!room_) return fail("the server ran out of memory");
    room_->publisher().note_new_world();  // Its structure may be half made.
    room_->pause();
    if (round_) cut_round_short("the server ran out of memory");
    if (!room_) return;
    gauge_.note_out_of_memory();
    set_pace();
    if (!memory_failures_.add(1, services_.now())) return;
    services_.log.error("room {} is paused, since the server ran out of memory{}", quoted_name_,
                        gauge_.mention_latest_edit());
}

void Runner::finish() {
    if (inbox_.has_commands()) return take_commands();
    if (services_.keeps_barriers() && !closing_->is_for_good) lock_step_.drop_resent_steps();
    add_answers(lock_step_.give_up(v1::Refusal::BUSY, "the room stopped during the round"));
    add_answers(copies_.give_up());
    is_finished_ = true;
    if (!room_ || services_.journal == nullptr || closing_->is_for_good) return;
    room_->record_progress();
    if (has_world() && services_.now() - closing_->since < last_checkpoint_patience &&
        room::count_parts(room_->world()) <= max_parts_of_last_checkpoint) {
        room_->record_checkpoint();
    }
}

void Runner::take_commands() {
    // A heavy room's commands get as much time as its ticks.
    const Time end = services_.now() + std::max(slice, ticker_.tick_cost());
    while (std::optional<Inbox::Waiting> waiting = inbox_.take(services_.now())) {
        const bool is_urgent = waiting->is_urgent;
        take(std::move(*waiting));
        // A round that may be held back begins in a turn of its own, after the records of what has been answered.
        if (round_ && !output_.answers.empty() && round_->has_resent_step()) return;
        if (round_) return advance_round();
        if (is_urgent || must_recover() || services_.now() >= end) return;
    }
}

void Runner::take(Inbox::Waiting waiting) {
    const room::Request& request = waiting.request;
    const auto refuse = [&](const Refusal& refusal) {
        output_.answers.push_back({request.player, room::refuse(request.command, refusal)});
        gauge_.take_back();
    };
    if (services_.log.should_log(spdlog::level::debug)) {
        const auto* action = v1::Command::descriptor()->FindFieldByNumber(request.command.action_case());
        services_.log.debug("room {}, tick {}: {} from {}", quoted_name_, room_ ? room_->tick() : 0,
                            action != nullptr ? action->name() : "an unknown command",
                            room::quoted_name(request.actor.name));
    }
    try {
        begin(&request);
        gauge_.note_command(request, room_ ? room_->tick() : 0);
        if (waiting.is_outrun)
            throw Refusal(v1::Refusal::BUSY, "a host took the room in hand before this command's turn");
        carry_out(request);
    } catch (const Refusal& refusal) {
        refuse(refusal);
    } catch (const physics::Abandoned&) {
        inbox_.put_back(std::move(waiting));
        throw;
    } catch (const room::BadRecord& error) {
        services_.log.error("room {}: {}", quoted_name_, error.what());
        refuse({v1::Refusal::INVALID, error.what()});
    } catch (const std::bad_alloc&) {
        if (room_) room_->publisher().note_new_world();
        refuse(out_of_memory());
    }
}

void Runner::carry_out(const room::Request& request) {
    const v1::Command& command = request.command;
    if (closing_ && (has_dropped_round_ || services_.now() - closing_->since >= host_patience)) {
        if (request.is_resent && !closing_->is_for_good) return;
        throw Refusal(v1::Refusal::BUSY, "the room stopped before it came to this command");
    }
    const bool skips_disk =
        needs_no_storage(command) && !services_.storage_trouble().empty() && !services_.journal->outwaits_trouble();
    const bool is_stored = room::changes_room(command) || (command.has_set_barrier() && services_.keeps_barriers());
    if (is_stored && !skips_disk) services_.require_storage();
    if (!room_) return carry_out_without_room(request);

    std::vector<room::Answer>& answers = output_.answers;
    if (verb_of(command).handler == Handler::copies) return copies_.take(request, *room_, answers);
    const std::uint64_t epoch = room_->epoch();
    lock_step_.take(request, *room_, services_.now(), answers);
    if (room_->epoch() != epoch) forget_failure();
    round_ = lock_step_.take_round();
    if (!command.has_step() && answers.back().outcome.reply.has_refusal()) gauge_.take_back();
    if (skips_disk) answers.back().changed_room = false;

    snapshots_.note_news();
    const bool has_new_structure = !published_ || room_->publisher().has_new_structure(*published_);
    if (!has_new_structure && (ticker_.runs() || !room::changes_room(command))) return;
    if (room::touches_world(command) && is_large()) return snapshots_.note_edit_of_large_world(services_.now());
    snapshots_.note_change();
}

void Runner::carry_out_without_room(const room::Request& request) {
    const v1::Command& command = request.command;
    room::Outcome outcome;
    outcome.reply.set_number(command.number());
    if (command.has_load()) {
        room::PartBudget::Share share(services_.budget);
        opener_ = opener_of(room::Room(room::load_scene(command.load(), share), services_.default_settings(),
                                       services_.room_options()));
        open();
        room_->stamp(command, outcome);
        output_.starts_afresh = true;
    } else if (!command.has_subscribe()) {  // The session has seen to that one.
        throw Refusal(v1::Refusal::INVALID, "room " + quoted_name_ + ": " + failure_);
    }
    output_.answers.push_back(room::answer(request, std::move(outcome)));
}

void Runner::add_answers(std::vector<room::Answer> answers) {
    std::ranges::move(answers, std::back_inserter(output_.answers));
}

void Runner::advance_round() {
    const Time start = services_.now();
    if (!round_->has_begun() && !round_held_since_ && round_->has_resent_step()) round_held_since_ = start;
    bool is_interrupted = closing_ && !is_round_resent();
    for (const room::Request& step : round_->steps()) {
        const Inbox::Pressure pressure = inbox_.pressure_on(step.player, step.actor.person, start);
        if (pressure.closing || pressure.other_urgent) return cut_round_short();
        // For these it still gets a tick, so that a step of one is made.
        is_interrupted = is_interrupted || pressure.other_pause || pressure.has_gone;
    }

    begin(&round_->first_step());
    snapshots_.note_news();
    std::vector<room::Answer> answers;
    do {
        answers = round_->advance(*room_);
    } while (answers.empty() && !is_interrupted && services_.now() < start + slice &&
             room_->publisher().waiting_events() <= room::max_kept_events / 2);
    gauge_.note_ticks(to_seconds(services_.now() - start) * room_->tick_rate() > 1);
    if (!answers.empty()) return end_round(std::move(answers));
    if (is_interrupted) cut_round_short();
}

/// Whether the next server to open the room would be asked for all of it again.
bool Runner::is_round_resent() const {
    return round_held_since_ && inbox_.is_stopping() && std::ranges::all_of(round_->steps(), &room::Request::is_resent);
}

void Runner::cut_round_short(const std::string& cause) {
    if (!is_round_resent()) return end_round(round_->cut_short(*room_, cause));
    end_round({});
    room_.reset();  // Nothing of it is stored, so it never happened.
    has_dropped_round_ = true;
}

void Runner::end_round(std::vector<room::Answer> answers) {
    add_answers(std::move(answers));
    round_.reset();
    round_held_since_.reset();
    snapshots_.note_change();
    has_just_stepped_ = true;
}

/// Copies get a slice of each turn, after the room's own work. So they hold up neither its ticks nor its commands.
void Runner::advance_copies() {
    if (!room_ || services_.now() < copies_.next_turn()) return;
    begin(nullptr);
    copies_.step({workers_, services_.now() + slice}, output_.answers);
    if (round_) return;  // Its world must not be replaced half way.
    const Duration interval = from_seconds(1 / snapshots_.rate());
    if (copies_.show(*room_, interval, services_.storage_trouble().empty(), output_.answers)) snapshots_.note_change();
}

void Runner::set_pace() {
    const bool runs = room_ && failure_.empty() && room_->rules().clock_runs() &&
                      (snapshots_.has_clients() || room_->rules().players().keep_running());
    const double pace = runs ? room_->tick_rate() * room_->rules().clock().speed() : 0;
    // A room that was stored begins to count its time once it has its world.
    if (pace == ticker_.pace() || (runs && !has_world())) return;
    ticker_.set_pace(*room_, pace, snapshots_.rate());
    snapshots_.set_pace(pace);
}

void Runner::publish() {
    if (!room_) return;
    if (has_world()) forget_failure();
    if (const std::optional<std::string> warning = room_->take_warning()) {
        services_.log.warn("room {}: {}", quoted_name_, *warning);
    }
    set_pace();
    gauge_.show(*room_, ticker_.next_tick());

    net::RoomUpdate& update = output_.update;
    has_world() ? add_snapshot(update) : snapshots_.note_change();
    const bool has_answers = !output_.answers.empty();
    if (update.snapshot) update.outdates_snapshot = false;
    if (has_answers && (!has_world() || snapshots_.lacks_edits())) update.outdates_snapshot = true;
    if (update.snapshot || update.snapshot_rate || has_answers ||
        room_->publisher().waiting_events() > room::max_kept_events / 2) {
        update.info = room_->take_info();
        update.events = room_->publisher().take_events();
    }
}

void Runner::add_snapshot(net::RoomUpdate& update) {
    ticker_.want_extras(wants_every_tick_, room_->world().count<BodyId>(), snapshots_.rate());
    const SnapshotTimer::Due due = snapshots_.take(pick_ == Ticker::Pick::beat, services_.now());
    update.on_beat = due.on_beat;
    update.on_tick = pick_ != Ticker::Pick::nothing && ticker_.extras_rate() > 0;
    if (!due.snapshot && !update.on_tick) return;
    if (due.snapshot) update.readings = room_->readings();
    update.snapshot = published_ = present_snapshot();
    update.every_tick_rate = ticker_.extras_rate();
}

std::shared_ptr<const Snapshot> Runner::present_snapshot() {
    // If the last command was a step, its answer has one.
    const std::shared_ptr<const Snapshot> answered =
        output_.answers.empty() ? nullptr : output_.answers.back().outcome.state;
    const bool still_holds = answered && !ticker_.runs() && !round_ && answered->clock_speed == 0 &&
                             answered->epoch == room_->epoch() && answered->tick == room_->tick();
    return still_holds ? answered : room_->snapshot();
}

bool Runner::is_large() const { return has_world() && room::count_parts(room_->world()) > max_parts_of_small_world; }

v1::RoomStatus Runner::status() const {
    const Time now = services_.now();
    return gauge_.read(work_.age(now), now);
}

void Runner::watch(bool must_yield) {
    const Time now = services_.now();
    work_.watch(inbox_, must_yield, now);
    if (work_.age(now) < stuck_after || !times_stuck_.add(1, now)) return;
    const v1::RoomStatus status = this->status();
    services_.log.warn("room {} is {}: {}{}", quoted_name_,
                       status.health() == v1::RoomStatus::STUCK ? "stuck" : "recovering", status.trouble(),
                       gauge_.mention_latest_edit());
}

}  // namespace tautline::app
