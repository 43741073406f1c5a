#pragma once

#include "server/room/edit/permit.hpp"
#include "server/room/edit/transaction.hpp"

namespace tautline::room {

/// Holds the drives, winches and springs that a transaction's touches leave to the host's cap on impulses. Call it once
/// a whole command is planned, since a machine is moved one part at a time. Throws Refusal.
void check_machines(const Transaction& scene, const Permit& permit);

}  // namespace tautline::room
