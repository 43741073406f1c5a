#include "server/app/hosted_room.hpp"

#include <new>
#include <utility>

#include "common/busy_wait.hpp"
#include "common/memory.hpp"
#include "server/net/rooms/every_tick.hpp"

namespace tautline::app {
namespace {

/// How long closing waits for a turn that cannot be abandoned just then.
constexpr Duration closing_patience = 2 * host_patience;

/// When to try again if there was no memory even to pause the room.
constexpr std::chrono::milliseconds retry_interval{100};

/// Waking costs more than a push or a grab does, so a crowd's wait this long for the room's next turn. At 60 Hz that is
/// the tick which they are for.
constexpr std::chrono::milliseconds gathering{17};

}  // namespace

HostedRoom::HostedRoom(Opening& opening, const Wiring& wiring)
    : wiring_(wiring),
      runner_(opening.name, std::move(opening.opener), wiring.services, std::move(opening.first_answers)),
      players_(opening.players) {}

std::shared_ptr<HostedRoom> HostedRoom::open(Opening opening, const Wiring& wiring) {
    const auto room = std::make_shared<HostedRoom>(opening, wiring);
    serve(room, opening, {});
    start(room);
    return room;
}

std::shared_ptr<HostedRoom> HostedRoom::open_unstarted(Opening opening, const Wiring& wiring, const v1::Rules& rules) {
    const auto room = std::make_shared<HostedRoom>(opening, wiring);
    v1::RoomInfo info;
    *info.mutable_rules() = rules;
    serve(room, opening, std::move(info));
    return room;
}

void HostedRoom::serve(const std::shared_ptr<HostedRoom>& room, const Opening& opening, v1::RoomInfo info) {
    const Wiring& wiring = room->wiring_;
    room->served_ = std::make_shared<net::ServedRoom>(
        opening.name, net::Feed::empty(wiring.services.options.snapshot_rate), hooks_for(room), std::move(info));
    if (wiring.services.journal != nullptr) room->served_->stored_players = opening.players;
    room->served_->last_wanted = Clock::now();
    room->outbox_ = std::make_shared<Outbox>(wiring.services, opening.term, wiring.listener, room->served_);
    wiring.listener.open(room->served_);
}

net::RoomHooks HostedRoom::hooks_for(const std::shared_ptr<HostedRoom>& room) {
    // The network may hold its side of a room for longer than this one lasts.
    const auto hook = [weak = std::weak_ptr(room)](auto call) {
        return [weak, call](auto&&... arguments) {
            using Result = decltype(call(*weak.lock(), std::forward<decltype(arguments)>(arguments)...));
            const std::shared_ptr<HostedRoom> self = weak.lock();
            return self ? call(*self, std::forward<decltype(arguments)>(arguments)...) : Result();
        };
    };
    return {.submit = hook([](HostedRoom& self, room::Request request) { return self.submit(std::move(request)); }),
            .depart = hook([](HostedRoom& self, PersonId person) {
                room::Request request;
                request.actor.person = person;
                request.command.mutable_let_go();
                self.submit(std::move(request));
            }),
            .expel = hook([](HostedRoom& self, PersonId person) { self.runner_.inbox().expel(person); }),
            .attend = hook([](HostedRoom& self, const net::Attendance& attendance) {
                self.is_crowded_ = attendance.clients > net::every_tick::most_clients;
                self.runner_.inbox().attend(attendance);
                self.wake(false);
            }),
            .status = hook([](HostedRoom& self) { return self.runner_.status(); }),
            .keep = hook([](HostedRoom& self, room::Answer* answer) { return self.outbox_->keep(answer); })};
}

bool HostedRoom::submit(room::Request request) {
    const bool is_urgent = request.is_urgent();
    const bool can_wait = is_crowded_ && runs_ && request.actor.role != v1::ROLE_HOST &&
                          (request.command.has_push() || request.command.has_grab());
    const Time now = Clock::now();
    if (!runner_.inbox().add(std::move(request), now)) return false;
    can_wait ? wiring_.pool.wake(*this, false, now + gathering) : wake(is_urgent);
    return true;
}

bool HostedRoom::add_task(Inbox::Task task) {
    const bool fits = runner_.inbox().add_task(std::move(task));
    wake(false);
    return fits;
}

void HostedRoom::wake(bool is_urgent) {
    wiring_.pool.wake(*this, is_urgent);
    stirred_ = true;
}

void HostedRoom::end(bool is_for_good, std::function<void()> then) {
    if (then) {
        const std::scoped_lock lock(closing_mutex_);
        closing_since_ = Clock::now();
        finish_closing_ = std::move(then);
    }
    if (!is_for_good) players_->stop();
    runner_.inbox().close({Clock::now(), is_for_good});
    wake(true);
}

void HostedRoom::stop() { end(false, {}); }

void HostedRoom::hand_over(std::function<void()> done) {
    end(false, [this, done = std::move(done)] {
        outbox_->shut();
        done();
    });
}

void HostedRoom::abandon() {
    players_->stop();
    outbox_->shut();
    end(true, {});
}

void HostedRoom::close(room::Answer last_answer, std::function<void()> done) {
    end(true, [this, last = std::move(last_answer), done = std::move(done)] {
        outbox_->close(last);
        done();
    });
}

void HostedRoom::finish_closing(Time asked_by) {
    std::unique_lock lock(closing_mutex_);
    if (!finish_closing_ || closing_since_ > asked_by) return;
    const std::function<void()> finish = std::exchange(finish_closing_, nullptr);
    lock.unlock();
    finish();
}

Pool::Job::Next HostedRoom::run() noexcept try {
    stirred_ = false;
    if (!unsent_) {
        const Crews::Loan loan =
            runner_.wants_workers() && wiring_.pool.has_idle_core() ? wiring_.crews.borrow() : Crews::Loan();
        unsent_ = runner_.take_turn(loan.workers);
    }
    outbox_->send(*unsent_);
    unsent_.reset();
    runs_ = runner_.runs();
    if (!has_first_look_) {
        const v1::RoomStatus status = runner_.status();
        has_first_look_ = status.health() != v1::RoomStatus::RECOVERING || runner_.is_finished();
        if (has_first_look_) first_look_.set_value({status.title(), runner_.snapshot_rate()});
    }
    if (runner_.is_finished()) {
        finish_closing(Time::max());
        return {.is_done = true};
    }
    if (runner_.has_just_stepped() && !runner_.inbox().has_commands()) {
        busy_wait([this] { return stirred_ || wiring_.pool.has_job_due(Clock::now()); });
    }
    return {runner_.next_turn(), runner_.has_urgent_work()};
} catch (const std::bad_alloc&) {
    return {Clock::now() + retry_interval};
}

void HostedRoom::watch(bool must_yield) noexcept {
    has_memory_for([&] { runner_.watch(must_yield); });
    has_memory_for([this] { finish_closing(Clock::now() - closing_patience); });
}

}  // namespace tautline::app
