#include "server/net/metrics.hpp"

#include <numeric>

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include "server/net/lower_case.hpp"

namespace tautline::net {
namespace {

prometheus::Labels labels_for(const std::string& reason) { return {{"reason", lower_case(reason)}}; }

}  // namespace

struct Metrics::Inside {
    prometheus::Family<prometheus::Counter>& counters(const char* name, const char* help) {
        return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
    }

    prometheus::Gauge& gauge(const char* name, const char* help) {
        return prometheus::BuildGauge().Name(name).Help(help).Register(registry).Add({});
    }

    prometheus::Histogram& histogram(const char* name, const char* help) {
        const prometheus::Histogram::BucketBoundaries seconds{0.0001, 0.00025, 0.001, 0.0025, 0.005,
                                                              0.01,   0.025,   0.1,   1};
        return prometheus::BuildHistogram().Name(name).Help(help).Register(registry).Add({}, seconds);
    }

    prometheus::Registry registry;
    prometheus::Gauge& clients = gauge("tautline_clients", "Clients that are connected.");
    prometheus::Gauge& rooms = gauge("tautline_rooms", "Rooms that are open.");
    prometheus::Family<prometheus::Gauge>& unwell_rooms =
        prometheus::BuildGauge()
            .Name("tautline_unwell_rooms")
            .Help("Rooms that are behind, stuck, recovering or failed.")
            .Register(registry);
    prometheus::Gauge& storage_fails = gauge("tautline_storage_failing", "1 while rooms cannot be stored.");
    prometheus::Histogram& ticks =
        histogram("tautline_tick_seconds", "The time that a tick of a room on the real-time clock took.");
    prometheus::Counter& overruns =
        counters("tautline_tick_overruns_total", "Ticks that took longer than the time between two.").Add({});
    prometheus::Counter& sent = counters("tautline_sent_bytes_total", "Bytes of messages to clients.").Add({});
    prometheus::Counter& received =
        counters("tautline_received_bytes_total", "Bytes of messages from clients.").Add({});
    prometheus::Family<prometheus::Counter>& refusals =
        counters("tautline_refusals_total", "Commands that were refused.");
    prometheus::Family<prometheus::Counter>& dismissals =
        counters("tautline_dismissals_total", "Connections that the server refused or ended.");

    struct OfGroup {
        Inside& all;
        prometheus::Gauge& servers = all.gauge("tautline_servers", "Servers of the group, as last seen.");
        prometheus::Gauge& passed_on = all.gauge("tautline_passed_on_clients", "Clients whose rooms are elsewhere.");
        prometheus::Gauge& leases = all.gauge("tautline_leases", "Leases that this server holds.");
        prometheus::Family<prometheus::Counter>& lease_events =
            all.counters("tautline_lease_events_total", "Leases that were taken, released or lost.");
        std::array<prometheus::Counter*, 3> by_event{&lease_events.Add({{"event", "taken"}}),
                                                     &lease_events.Add({{"event", "released"}}),
                                                     &lease_events.Add({{"event", "lost"}})};
        prometheus::Histogram& commits =
            all.histogram("tautline_commit_seconds", "The time that a write to the database took.");
        prometheus::Counter& failed_commits =
            all.counters("tautline_failed_commits_total", "Writes to the database that must be tried again.").Add({});
    };
    std::unique_ptr<OfGroup> group;
};

Metrics::Metrics() : inside_(std::make_unique<Inside>()) {
    // A series that begins at 0 shows its first rise.
    for (int reason = 1; v1::Refusal::Reason_IsValid(reason); ++reason) {
        inside_->refusals.Add(labels_for(v1::Refusal::Reason_Name(reason)));
    }
    for (int reason = 1; v1::Close::Reason_IsValid(reason); ++reason) {
        inside_->dismissals.Add(labels_for(v1::Close::Reason_Name(reason)));
    }
}

Metrics::~Metrics() = default;

void Metrics::count_tick(double seconds, bool overran) {
    inside_->ticks.Observe(seconds);
    if (overran) inside_->overruns.Increment();
}

void Metrics::count_sent(std::size_t bytes) { inside_->sent.Increment(static_cast<double>(bytes)); }
void Metrics::count_received(std::size_t bytes) { inside_->received.Increment(static_cast<double>(bytes)); }

void Metrics::count_refusal(v1::Refusal::Reason reason) {
    inside_->refusals.Add(labels_for(v1::Refusal::Reason_Name(reason))).Increment();
}

void Metrics::count_dismissal(v1::Close::Reason reason) {
    inside_->dismissals.Add(labels_for(v1::Close::Reason_Name(reason))).Increment();
}

void Metrics::add_group() { inside_->group = std::make_unique<Inside::OfGroup>(Inside::OfGroup{*inside_}); }

void Metrics::count_lease(LeaseEvent event) {
    inside_->group->by_event.at(static_cast<std::size_t>(event))->Increment();
    inside_->group->leases.Increment(event == LeaseEvent::taken ? 1 : -1);
}

void Metrics::count_commit(double seconds, bool failed) {
    failed ? inside_->group->failed_commits.Increment() : inside_->group->commits.Observe(seconds);
}

void Metrics::set_servers(std::size_t count) { inside_->group->servers.Set(static_cast<double>(count)); }
void Metrics::count_passed_on(int change) { inside_->group->passed_on.Increment(change); }

std::string Metrics::text(std::size_t clients, const RoomsByHealth& rooms, bool storage_fails) {
    inside_->clients.Set(static_cast<double>(clients));
    inside_->rooms.Set(static_cast<double>(std::reduce(rooms.begin(), rooms.end())));
    for (int health = v1::RoomStatus::WELL + 1; health < std::ssize(rooms); ++health) {
        inside_->unwell_rooms.Add({{"health", lower_case(v1::RoomStatus::Health_Name(health))}})
            .Set(static_cast<double>(rooms.at(health)));
    }
    inside_->storage_fails.Set(storage_fails ? 1 : 0);
    return prometheus::TextSerializer().Serialize(inside_->registry.Collect());
}

}  // namespace tautline::net
