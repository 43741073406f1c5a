#include "server/net/rooms/event_log.hpp"

#include <algorithm>
#include <utility>

#include "server/room/events.hpp"

namespace tautline::net {
namespace {

constexpr int events_per_message = 256;  // At their longest, they fill a third of one.

bool is_for(const v1::Event& event, std::uint64_t person) {
    if (event.has_person()) return event.person().id() != person;
    if (event.kind() != v1::Event::MESSAGE) return true;
    return event.recipient() == 0 ? event.sender().id() != person : event.recipient() == person;
}

}  // namespace

void EventLog::add(v1::Event event) {
    entries_.push_back(std::move(event));
    if (entries_.size() <= room::max_kept_events) return;
    entries_.pop_front();
    ++first_;
}

void EventLog::age(Time now) {
    if (end() > (marks_.empty() ? first_ : marks_.back().end)) marks_.push_back({now, end()});
    for (; !marks_.empty() && now - marks_.front().time >= lifetime; marks_.pop_front()) {
        for (; first_ < marks_.front().end; ++first_) entries_.pop_front();
    }
}

void EventLog::read(std::uint64_t place, const v1::Subscription& subscription, std::uint64_t person,
                    Messages& out) const {
    v1::Event gap;
    gap.set_kind(v1::Event::GAP);
    if (!room::wants(subscription, gap)) return;

    v1::ServerMessage message;
    v1::Events& events = *message.mutable_events();
    if (place < first_) *events.add_events() = gap;
    const auto send = [&](std::uint64_t next) {
        events.set_next(next);
        out.push_back(message.SerializeAsString());
        events.clear_events();
    };
    for (place = std::max(place, first_); place < end(); ++place) {
        const v1::Event& event = entries_[place - first_];
        if (room::wants(subscription, event) && is_for(event, person)) *events.add_events() = event;
        if (events.events_size() == events_per_message) send(place + 1);
    }
    send(end());  // Even with none, or a resume would start from a place long forgotten and see a gap.
}

}  // namespace tautline::net
