#include "server/net/session/update_reader.hpp"

#include <algorithm>
#include <utility>

#include "common/protocol/subscription.hpp"
#include "server/room/events.hpp"

namespace tautline::net {

UpdateReader::UpdateReader(const ServedRoom& room, std::uint64_t next_event, bool takes_people_changes)
    : next_event_(room.events().resume_from(next_event)),
      takes_people_changes_(takes_people_changes),
      info_(room.info_notice().version),
      readings_(room.readings_notice(false).version) {}

Messages UpdateReader::take(const Player& player, bool before_reply) {
    ServedRoom& room = *player.room;
    const v1::Subscription& wanted = player.subscription;
    Messages messages;
    const auto follow = [&messages](const Notice& notice, std::uint64_t& seen) {
        if (std::exchange(seen, notice.version) == notice.version) return false;
        messages.push_back(notice.message);
        return true;
    };
    follow(room.info_notice(), info_);
    if (wanted.people()) {
        follow_people(room, before_reply, messages);
        follow(room.pointers_notice(), pointers_);
    }
    if (next_event_ != room.events().end()) {
        room.events().read(std::exchange(next_event_, room.events().end()), wanted, player.person.id(), messages);
    }
    if ((wanted.readings() || wanted.tensions()) && follow(room.readings_notice(wanted.tensions()), readings_)) {
        has_readings_ = true;
    }
    return messages;
}

void UpdateReader::follow_people(ServedRoom& room, bool before_reply, Messages& messages) {
    PeopleList& people = room.people();
    if (people_ == people.version()) return;
    const bool is_change = takes_people_changes_ && people.remembers(people_);
    Time& next = is_change ? next_people_change_ : next_people_list_;
    if (!before_reply && room.now() < next) return room.note_news();
    const std::string& sent =
        messages.emplace_back(is_change ? people.change_message(people_) : people.whole_message());
    next = room.now() + from_seconds(is_change ? static_cast<double>(room.sessions().size()) / people_change_rate
                                               : static_cast<double>(sent.size()) / people_list_rate);
    people_ = people.version();
}

void UpdateReader::resubscribe(const Player& player, const v1::Subscription& older) {
    const v1::Subscription& newer = player.subscription;
    if (!wants_events(older)) next_event_ = player.room->events().end();
    if (older.readings() != newer.readings() || older.tensions() != newer.tensions() ||
        !std::ranges::equal(older.bodies(), newer.bodies())) {
        readings_ = player.room->readings_notice(false).version;
        has_readings_ = false;
    }
    people_ = pointers_ = 0;
}

}  // namespace tautline::net
