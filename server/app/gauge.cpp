#include "server/app/gauge.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "server/room/pacer.hpp"

namespace tautline::app {

void Gauge::show(const room::Room& room, Time next_tick) {
    const bool running = next_tick != Time::max();
    const std::scoped_lock lock(mutex_);
    if (running && !status_.running()) ran_out_of_memory_ = false;
    next_tick_ = next_tick;
    status_.set_tick(room.tick());
    status_.set_running(running);
    status_.set_inexact_ticks(room.inexact_ticks());
    has_world_ = room.has_world();
    if (!has_world_) return;
    status_.set_title(room.sandbox().live().scene().title);
    status_.set_bodies(room.world().count<BodyId>());
    status_.set_parts(room::count_parts(room.world()));
}

void Gauge::show_failure(const std::string& failure) {
    const std::scoped_lock lock(mutex_);
    failure_ = failure;
}

void Gauge::note_command(const room::Request& request, std::uint64_t tick) {
    const v1::Command& command = request.command;
    const bool is_edit =
        room::activity_of(command) == Activity::building || (request.replaces_world() && !command.has_rewind());
    const bool is_push = command.has_push() || command.has_batch() || command.step().has_edits();
    const std::scoped_lock lock(mutex_);
    before_ = latest_;
    // A push can overload a room too, but the pushes of those who merely play on must not hide what did.
    if (!is_edit && (!is_push || latest_.is_suspect)) return;
    latest_.is_suspect = is_edit;
    v1::LatestEdit& edit = latest_.edit.emplace();
    edit.set_verb(std::string(v1::Command::descriptor()->FindFieldByNumber(command.action_case())->name()));
    edit.set_author(request.actor.name);
    edit.set_tick(tick);
}

void Gauge::take_back() {
    const std::scoped_lock lock(mutex_);
    latest_ = before_;
}

void Gauge::note_ticks(bool overran) {
    const std::scoped_lock lock(mutex_);
    latest_.is_suspect = overran;
}

void Gauge::count_tick(Duration cost, Time now) {
    const std::scoped_lock lock(mutex_);
    if (now >= window_end_) {
        earlier_ = std::exchange(current_, {});
        window_end_ = now + window;
    }
    current_ = {current_.ticks + 1, current_.total + cost, std::max(current_.most, cost)};
    status_.set_ticks(status_.ticks() + 1);
}

void Gauge::count_dropped(Duration dropped) {
    const std::scoped_lock lock(mutex_);
    status_.set_dropped_time(status_.dropped_time() + to_seconds(dropped));
}

void Gauge::note_out_of_memory() {
    const std::scoped_lock lock(mutex_);
    ran_out_of_memory_ = true;
}

v1::RoomStatus Gauge::read(Duration busy, Time now) const {
    const std::scoped_lock lock(mutex_);
    v1::RoomStatus status = status_;
    const auto ticks = static_cast<double>(std::max<std::uint64_t>(earlier_.ticks + current_.ticks, 1));
    status.set_mean_tick_cost(to_seconds(earlier_.total + current_.total) / ticks);
    status.set_max_tick_cost(to_seconds(std::max(earlier_.most, current_.most)));
    if (latest_.edit) *status.mutable_latest_edit() = *latest_.edit;

    const auto tell = [&status](v1::RoomStatus::Health health, std::string trouble) {
        status.set_health(health);
        status.set_trouble(std::move(trouble));
    };
    if (!failure_.empty()) {
        tell(v1::RoomStatus::FAILED, failure_);
    } else if (!has_world_) {
        tell(v1::RoomStatus::RECOVERING, "its world is being made again from its journal");
    } else if (busy >= stuck_after) {
        tell(v1::RoomStatus::STUCK, fmt::format("one tick or command has taken {:.1f} s so far", to_seconds(busy)));
    } else if (now - room::max_lag >= next_tick_) {
        tell(v1::RoomStatus::BEHIND, "it cannot keep up with real time, so it runs slower");
    } else if (ran_out_of_memory_) {
        tell(v1::RoomStatus::WELL, "it was paused when the server ran out of memory");
    }
    return status;
}

std::string Gauge::mention_latest_edit() const {
    const std::scoped_lock lock(mutex_);
    if (!latest_.edit) return "";
    return fmt::format("; the latest edit was {} by {} at tick {}", latest_.edit->verb(),
                       room::quoted_name(latest_.edit->author()), latest_.edit->tick());
}

}  // namespace tautline::app
