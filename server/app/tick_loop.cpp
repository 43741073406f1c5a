#include "server/app/tick_loop.hpp"

#include <utility>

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

}  // namespace

void run_in_real_time(room::Room& room, double snapshot_rate, Inbox& inbox, net::Listener& listener,
                      spdlog::logger& log) {
    room::Pacer pacer(room.tick_rate(), snapshot_rate, Clock::now());
    Tally<Duration> dropped_time;
    Tally<std::size_t> lost_bodies;

    while (const auto entries = inbox.take(pacer.next_tick())) {
        for (const Inbox::Entry& entry : *entries) listener.deliver(entry.sender, room.apply(entry.command));

        const Time now = Clock::now();
        if (now < pacer.next_tick()) continue;
        const room::Pacer::Beat beat = pacer.begin_tick(now);
        room.set_clock_speed(pacer.clock_speed());
        const std::size_t lost = room.step();
        if (beat.snapshot) listener.publish(room.snapshot());

        if (const auto dropped = dropped_time.add(beat.dropped, now)) {
            log.warn("the world fell behind real time, so {:.3f} s were dropped; it runs slower and skips no tick",
                     to_seconds(*dropped));
        }
        if (const auto count = lost_bodies.add(lost, now)) {
            log.info("removed {} {} that went out of bounds", *count, *count == 1 ? "body" : "bodies");
        }
    }
}

}  // namespace tautline::app
