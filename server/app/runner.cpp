#include "server/app/runner.hpp"

#include <algorithm>
#include <future>
#include <iterator>
#include <utility>

#include <spdlog/logger.h>

#include "common/busy_wait.hpp"
#include "server/room/events.hpp"
#include "server/room/journal/saved_world.hpp"

namespace tautline::app {
namespace {

/// After a kill, a running room comes back at most this far behind. It loses no command by that.
constexpr std::chrono::seconds progress_interval{1};

/// In a larger world a snapshot costs far more than an edit, so one waits for the next beat, a joiner, or a lull.
constexpr std::size_t max_parts_to_publish_at_once = 1000;
constexpr std::chrono::milliseconds lull{50};

bool is_large(const physics::World& world) {
    std::size_t parts = 0;
    physics::for_each_kind([&]<class Id>(Id) { parts += world.count<Id>(); });
    return parts > max_parts_to_publish_at_once;
}

}  // namespace

Runner::Runner(const std::string& name, room::Room room, const Services& services,
               std::vector<room::Answer> first_answers)
    : services_(services),
      room_(std::move(room)),
      snapshot_rate_(std::min(services.options.snapshot_rate, room_.tick_rate())),
      published_(room_.snapshot()),
      served_room_(make_served_room(name)),
      outbox_(std::make_shared<Outbox>(services, served_room_)),
      answers_(std::move(first_answers)) {
    gauge_->show(room_, false);
    log_warning();
    thread_ = std::thread([this] { run(); });
    services_.listener.open(served_room_);
    inbox_->add_task([] {});  // The first answers must not leave before the room is open.
}

std::shared_ptr<net::ServedRoom> Runner::make_served_room(const std::string& name) {
    const auto depart = [inbox = inbox_](PersonId person) {
        room::Request request;
        request.actor.person = person;
        request.command.mutable_let_go();
        inbox->add(std::move(request));
    };
    net::RoomHooks hooks{.submit = [inbox = inbox_](room::Request request) { return inbox->add(std::move(request)); },
                         .depart = depart,
                         .attend = [inbox = inbox_](const net::Attendance& attendance) { inbox->attend(attendance); },
                         .status = [gauge = gauge_] { return gauge->read(); }};
    return std::make_shared<net::ServedRoom>(name, net::Feed(published_, snapshot_rate_), std::move(hooks),
                                             room_.take_info().value());
}

Runner::~Runner() {
    stop();
    thread_.join();
}

Runner::Likeness Runner::copy() {
    const auto task = std::make_shared<std::packaged_task<Likeness()>>(
        [this] { return Likeness{room_.sandbox().save(), room_.rules().save()}; });
    std::future<Likeness> likeness = task->get_future();
    inbox_->add_task([task] { (*task)(); });
    return likeness.get();
}

void Runner::run() {
    for (;;) {
        const Inbox::Contents contents = inbox_->take(std::min(
            {pacer_ ? pacer_->next_tick() : Time::max(), next_heartbeat(), lock_step_.deadline(), edits_due_}));
        do_chores(contents);
        const std::span requests(contents.requests);
        for (std::size_t i = 0; i < requests.size(); ++i) take(requests[i], requests.subspan(i + 1));
        if (contents.closed) break;

        const Time now = Clock::now();
        add_answers(lock_step_.advance(now));
        set_pace(now);
        const bool snapshot_is_due = pacer_ && now >= pacer_->next_tick() && take_turn();
        send(snapshot_is_due || now >= next_heartbeat(), now);
        if (!requests.empty() && requests.back().command.has_step()) busy_wait([this] { return inbox_->stirred(); });
    }
    add_answers(lock_step_.give_up(v1::Refusal::BUSY, "the room stopped during the round"));
    if (services_.writer != nullptr) room_.record_checkpoint();
    send(false, Clock::now());
}

void Runner::do_chores(const Inbox::Chores& chores) {
    if (chores.attendance) {
        clients_ = chores.attendance->clients;
        room_.publisher().set_interest(chores.attendance->interest);
        feed_is_stale_ = feed_is_stale_ || feed_lacks_edits();
    }
    for (const std::function<void()>& task : chores.tasks) task();
}

void Runner::take(const room::Request& request, std::span<const room::Request> later) {
    const auto refuse = [&](v1::Refusal::Reason reason, const std::string& message) {
        answers_.push_back({request.player, room::refuse(request.command, reason, message)});
    };
    if (services_.log.should_log(spdlog::level::debug)) {
        const auto* action = v1::Command::descriptor()->FindFieldByNumber(request.command.action_case());
        services_.log.debug("room {}, tick {}: {} from {}", room::quoted_name(served_room_->name()), room_.tick(),
                            action != nullptr ? action->name() : "an unknown command",
                            room::quoted_name(request.actor.name));
    }
    try {
        if (room::changes_room(request.command)) services_.require_storage();
        const std::uint64_t tick = room_.tick();
        const auto interrupts = [&request](const room::Request& other) { return other.interrupts(request); };
        const bool is_cut_short = request.command.step().ticks() > 1 && std::ranges::any_of(later, interrupts);
        add_answers(
            lock_step_.take(request, room_, Clock::now(), [&] { return !is_cut_short && between_ticks(request); }));
        if (room_.tick() != tick || room_.publisher().has_new_structure(*published_) ||
            (!pacer_ && room::changes_room(request.command))) {
            if (room::touches_world(request.command) && is_large(room_.world())) {
                edits_due_ = Clock::now() + lull;
            } else {
                feed_is_stale_ = true;
            }
        }
        log_warning();
    } catch (const room::Refusal& refusal) {
        refuse(refusal.reason(), refusal.what());
    } catch (const room::BadRecord& error) {
        services_.log.error("room {}: {}", room::quoted_name(served_room_->name()), error.what());
        refuse(v1::Refusal::INVALID, error.what());
    }
}

void Runner::log_warning() {
    if (const std::optional<std::string> warning = room_.take_warning()) {
        services_.log.warn("room {}: {}", room::quoted_name(served_room_->name()), *warning);
    }
}

void Runner::add_answers(std::vector<room::Answer> answers) {
    std::ranges::move(answers, std::back_inserter(answers_));
}

bool Runner::between_ticks(const room::Request& step) {
    const Inbox::Chores chores = inbox_->take_chores();
    do_chores(chores);
    const Time now = Clock::now();
    const bool on_beat = now >= last_beat_ + from_seconds(1 / snapshot_rate_);
    if (on_beat || room_.publisher().waiting_events() > room::max_kept_events / 2) send(on_beat, now);
    return !chores.closed && !inbox_->interrupts(step);
}

void Runner::set_pace(Time now) {
    const room::RoomRules& rules = room_.rules();
    const bool runs = rules.clock_runs() && (clients_ > 0 || rules.players().keep_running());
    const double pace = runs ? room_.tick_rate() * rules.clock().speed() : 0;
    if (std::exchange(pace_, pace) == pace) return;
    pacer_.reset();
    if (runs) pacer_.emplace(pace, std::min(snapshot_rate_, pace), now);
    room_.set_clock_speed(1);
    room_.record_progress();
    feed_is_stale_ = true;
}

bool Runner::take_turn() {
    const TickLimiter::Turn turn(services_.tick_limiter, expected_cost_);
    const Time start = Clock::now();
    // A room that is behind makes several ticks in a row, which cost less while its world is still in the cache.
    for (Time now = start; now >= pacer_->next_tick() && now - start < TickLimiter::max_cost; now = Clock::now()) {
        if (tick(now)) return true;
    }
    return false;
}

bool Runner::tick(Time now) {
    const room::Pacer::Beat beat = pacer_->begin_tick(now);
    room_.set_clock_speed(pacer_->clock_speed());
    const std::size_t lost = room_.step();
    const Duration cost = Clock::now() - now;
    expected_cost_ = std::min(cost, std::exchange(last_cost_, cost));
    gauge_->count_tick(cost, beat.dropped, now);
    services_.listener.metrics().count_tick(to_seconds(cost), to_seconds(cost) * pace_ > 1);

    if (const auto dropped = dropped_time_.add(beat.dropped, now)) {
        services_.log.warn("room {} fell behind real time, so {:.3f} s were dropped; it runs slower and skips no tick",
                           room::quoted_name(served_room_->name()), to_seconds(*dropped));
    }
    if (const auto count = lost_bodies_.add(lost, now)) {
        services_.log.info("room {}: removed {} {} that went out of bounds", room::quoted_name(served_room_->name()),
                           *count, *count == 1 ? "body" : "bodies");
    }
    if (now >= next_progress_) {
        room_.record_progress();
        next_progress_ = now + progress_interval;
    }
    return beat.snapshot && next_heartbeat() == Time::max();
}

Time Runner::next_heartbeat() const {
    return clients_ > 0 && pace_ < snapshot_rate_ ? last_beat_ + from_seconds(1 / snapshot_rate_) : Time::max();
}

std::shared_ptr<const Snapshot> Runner::present_snapshot() {
    // If the last command was a step, its answer has one.
    const std::shared_ptr<const Snapshot> answered = answers_.empty() ? nullptr : answers_.back().outcome.state;
    const bool still_holds = answered && !pacer_ && answered->clock_speed == 0 && answered->tick == room_.tick();
    return still_holds ? answered : room_.snapshot();
}

void Runner::send(bool on_beat, Time now) {
    net::RoomUpdate update{.on_beat = on_beat};
    if (on_beat) {
        // Counted from when it was due, so that waking late does not lower the rate.
        const Duration interval = from_seconds(1 / snapshot_rate_);
        last_beat_ = std::clamp(last_beat_ + interval, now - interval / 2, now);
    }
    if (std::exchange(feed_is_stale_, false) || on_beat || now >= edits_due_) {
        update.snapshot = published_ = present_snapshot();
        update.readings = room_.readings();
        edits_due_ = Time::max();
    }
    update.outdates_snapshot = feed_lacks_edits() && !answers_.empty();
    if (update.snapshot || update.outdates_snapshot) gauge_->show(room_, pacer_.has_value());
    if (update.snapshot || !answers_.empty()) {
        update.info = room_.take_info();
        update.events = room_.publisher().take_events();
    }
    outbox_->send(room_.take_records(), std::exchange(answers_, {}), std::move(update));
}

}  // namespace tautline::app
