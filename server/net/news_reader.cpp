#include "server/net/news_reader.hpp"

#include <algorithm>
#include <utility>

#include "server/room/news.hpp"

namespace tautline::net {

NewsReader::NewsReader(const Venue& venue, std::uint64_t next_event)
    : next_event_(std::min(next_event, venue.events().end())),
      info_(venue.info_notice().version),
      readings_(venue.readings_notice(false).version) {}

Messages NewsReader::take(const Player& player) {
    Venue& venue = *player.venue;
    const v1::Subscription& wanted = player.subscription;
    Messages messages;
    const auto follow = [&messages](const Notice& notice, std::uint64_t& seen) {
        if (std::exchange(seen, notice.version) != notice.version) messages.push_back(notice.message);
    };
    follow(venue.info_notice(), info_);
    if (wanted.people()) {
        follow(venue.people_notice(), people_);
        follow(venue.pointers_notice(), pointers_);
    }
    if (next_event_ != venue.events().end()) {
        venue.events().read(std::exchange(next_event_, venue.events().end()), wanted, player.person.id(), messages);
    }
    if (wanted.readings() || wanted.tensions()) follow(venue.readings_notice(wanted.tensions()), readings_);
    return messages;
}

void NewsReader::resubscribe(const Player& player, const v1::Subscription& newer) {
    const v1::Subscription& older = player.subscription;
    if (!room::wants_world_events(older) && !older.messages()) next_event_ = player.venue->events().end();
    if (older.readings() != newer.readings() || older.tensions() != newer.tensions()) {
        readings_ = player.venue->readings_notice(false).version;
    }
    people_ = pointers_ = 0;
}

}  // namespace tautline::net
