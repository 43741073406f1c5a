#pragma once

#include <spdlog/fwd.h>

#include "server/app/inbox.hpp"
#include "server/net/listener.hpp"
#include "server/room/room.hpp"

namespace tautline::app {

/// Steps `room` in real time and applies commands between its ticks, until `inbox` is closed.
void run_in_real_time(room::Room& room, double snapshot_rate, Inbox& inbox, net::Listener& listener,
                      spdlog::logger& log);

}  // namespace tautline::app
