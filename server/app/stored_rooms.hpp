#pragma once

#include <string>

#include "server/app/services.hpp"
#include "server/room/room.hpp"

namespace tautline::app {

/// A room of the journal, which recovers to where it was after its last stored record. Throws std::runtime_error.
[[nodiscard]] room::Room load_room(const std::string& name, const Services& services);

}  // namespace tautline::app
