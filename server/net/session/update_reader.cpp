#include "server/net/session/update_reader.hpp"

#include <algorithm>
#include <utility>

#include "common/protocol/subscription.hpp"
#include "server/room/events.hpp"

namespace tautline::net {

UpdateReader::UpdateReader(const ServedRoom& room, std::uint64_t next_event)
    : next_event_(std::min(next_event, room.events().end())),
      info_(room.info_notice().version),
      readings_(room.readings_notice(false).version) {}

Messages UpdateReader::take(const Player& player) {
    ServedRoom& room = *player.room;
    const v1::Subscription& wanted = player.subscription;
    Messages messages;
    const auto follow = [&messages](const Notice& notice, std::uint64_t& seen) {
        if (std::exchange(seen, notice.version) != notice.version) messages.push_back(notice.message);
    };
    follow(room.info_notice(), info_);
    if (wanted.people()) {
        follow(room.people_notice(), people_);
        follow(room.pointers_notice(), pointers_);
    }
    if (next_event_ != room.events().end()) {
        room.events().read(std::exchange(next_event_, room.events().end()), wanted, player.person.id(), messages);
    }
    if (wanted.readings() || wanted.tensions()) follow(room.readings_notice(wanted.tensions()), readings_);
    return messages;
}

void UpdateReader::resubscribe(const Player& player, const v1::Subscription& newer) {
    const v1::Subscription& older = player.subscription;
    if (!wants_events(older)) next_event_ = player.room->events().end();
    if (older.readings() != newer.readings() || older.tensions() != newer.tensions()) {
        readings_ = player.room->readings_notice(false).version;
    }
    people_ = pointers_ = 0;
}

}  // namespace tautline::net
