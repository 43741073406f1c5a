#pragma once

#include <utility>

#include <tautline/v1/room.pb.h>

namespace tautline::net {

/// Adds a room to the list that anyone may ask for, which lacks the details of a status. Codes and unlisted rooms are
/// left out unless its reader `is_host`.
inline void add_to_list(v1::ServerStatus& list, v1::RoomStatus room, bool is_host) {
    if (!is_host && room.rules().unlisted()) return;
    if (!is_host) room.mutable_rules()->clear_code();
    room.clear_people();
    room.clear_mean_tick_cost();
    room.clear_max_tick_cost();
    room.clear_ticks();
    room.clear_dropped_time();
    room.clear_traffic();
    room.clear_trouble();
    room.clear_latest_edit();
    room.clear_inexact_ticks();
    room.clear_server();
    *list.add_rooms() = std::move(room);
}

}  // namespace tautline::net
