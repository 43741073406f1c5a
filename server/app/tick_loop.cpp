#include "server/app/tick_loop.hpp"

#include <thread>
#include <utility>
#include <vector>

#include <spdlog/logger.h>

#include "server/room/pacer.hpp"

namespace tautline::app {
namespace {

constexpr std::chrono::seconds report_interval{5};

/// Sums something that can happen every tick, so that the log gets a line at once and then one every so often.
template <class Amount>
class Tally {
public:
    /// The sum to report now, if any.
    std::optional<Amount> add(Amount amount, Time now) {
        sum_ += amount;
        if (sum_ == Amount{} || now < next_report_) return std::nullopt;
        next_report_ = now + report_interval;
        return std::exchange(sum_, {});
    }

private:
    Amount sum_{};
    Time next_report_;
};

bool adds_or_removes(const v1::Command& command) {
    return command.has_add() || command.has_remove() || command.has_reset();
}

/// A client that joins starts from the newest published snapshot. So a command that adds or removes parts is answered
/// only once the next tick has published one, and whoever joins after that answer never sees the old parts.
class Ticker {
public:
    Ticker(room::Room& room, double snapshot_rate, net::Listener& listener, spdlog::logger& log)
        : room_(room), listener_(listener), log_(log), pacer_(room.tick_rate(), snapshot_rate, Clock::now()) {}

    [[nodiscard]] Time next_tick() const { return pacer_.next_tick(); }

    void apply(const Inbox::Entry& entry) {
        // A state that was held back would follow a snapshot with a newer structure than its own.
        if (entry.command.has_get_state() && !held_.empty()) {
            std::this_thread::sleep_until(next_tick());
            tick(Clock::now());
        }
        room::Outcome outcome = room_.apply(entry.command);
        const bool must_wait = !held_.empty() || (adds_or_removes(entry.command) && !outcome.reply.has_refusal());
        held_.emplace_back(entry.sender, std::move(outcome));
        if (!must_wait) release_replies();
    }

    void tick(Time now) {
        const room::Pacer::Beat beat = pacer_.begin_tick(now);
        room_.set_clock_speed(pacer_.clock_speed());
        const std::size_t lost = room_.step();
        if (beat.snapshot || !held_.empty()) listener_.publish(room_.snapshot());
        release_replies();

        if (const auto dropped = dropped_time_.add(beat.dropped, now)) {
            log_.warn("the world fell behind real time, so {:.3f} s were dropped; it runs slower and skips no tick",
                      to_seconds(*dropped));
        }
        if (const auto count = lost_bodies_.add(lost, now)) {
            log_.info("removed {} {} that went out of bounds", *count, *count == 1 ? "body" : "bodies");
        }
    }

    void release_replies() {
        for (auto& [sender, outcome] : held_) listener_.deliver(sender, std::move(outcome));
        held_.clear();
    }

private:
    room::Room& room_;
    net::Listener& listener_;
    spdlog::logger& log_;
    room::Pacer pacer_;
    std::vector<std::pair<SessionId, room::Outcome>> held_;  ///< In order. The clients' command windows bound it.
    Tally<Duration> dropped_time_;
    Tally<std::size_t> lost_bodies_;
};

}  // namespace

void run_in_real_time(room::Room& room, double snapshot_rate, Inbox& inbox, net::Listener& listener,
                      spdlog::logger& log) {
    Ticker ticker(room, snapshot_rate, listener, log);
    while (const auto entries = inbox.take(ticker.next_tick())) {
        for (const Inbox::Entry& entry : *entries) ticker.apply(entry);
        if (const Time now = Clock::now(); now >= ticker.next_tick()) ticker.tick(now);
    }
    ticker.release_replies();
}

}  // namespace tautline::app
