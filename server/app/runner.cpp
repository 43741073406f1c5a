#include "server/app/runner.hpp"

#include <algorithm>
#include <future>
#include <iterator>
#include <utility>

#include <spdlog/logger.h>

#include "common/busy_wait.hpp"
#include "server/room/events.hpp"
#include "server/room/saved_world.hpp"

namespace tautline::app {
namespace {

/// After a kill, a running room comes back at most this far behind. It loses no command by that.
constexpr std::chrono::seconds progress_interval{1};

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
        const Inbox::Contents contents = inbox_->take(
            std::min({pacer_ ? pacer_->next_tick() : Time::max(), next_heartbeat(), lock_step_.deadline()}));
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
        room_.set_interest(chores.attendance->interest);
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
        feed_is_stale_ = feed_is_stale_ || room_.tick() != tick || room_.has_new_structure(*published_) ||
                         (!pacer_ && room::changes_room(request.command));
    } catch (const room::Refusal& refusal) {
        refuse(refusal.reason(), refusal.what());
    } catch (const room::BadRecord& error) {
        services_.log.error("room {}: {}", room::quoted_name(served_room_->name()), error.what());
        refuse(v1::Refusal::INVALID, error.what());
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
    if (on_beat || room_.waiting_events() > room::max_kept_events / 2) send(on_beat, now);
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

void Runner::send(bool on_beat, Time now) {
    net::RoomUpdate update{.on_beat = on_beat};
    if (on_beat) {
        // Counted from when it was due, so that waking late does not lower the rate.
        const Duration interval = from_seconds(1 / snapshot_rate_);
        last_beat_ = std::clamp(last_beat_ + interval, now - interval / 2, now);
    }
    if (std::exchange(feed_is_stale_, false) || on_beat) {
        update.snapshot = published_ = room_.snapshot();
        update.readings = room_.readings();
        gauge_->show(room_, pacer_.has_value());
    }
    if (update.snapshot || !answers_.empty()) {
        update.info = room_.take_info();
        update.events = room_.take_events();
    }
    outbox_->send(room_.take_records(), std::exchange(answers_, {}), std::move(update));
}

}  // namespace tautline::app
