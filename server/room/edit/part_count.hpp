#pragma once

#include <cstddef>

#include <tautline/v1/command.pb.h>

#include "server/room/edit/permit.hpp"
#include "server/room/edit/transaction.hpp"

// Holds what a command adds to the host's cap and the server's budget, before any of it is built. Each throws Refusal.
namespace tautline::room {

/// For `added` parts beside `present` others.
void check_parts(std::size_t added, std::size_t present, const Transaction& scene, const Permit& permit);
void check_bodies(std::size_t added, std::size_t present, const Permit& permit);

/// One string may have hundreds of wraps, so a cap on parts holds for the sum of those as well.
void check_wraps(std::size_t added, const Transaction& scene, const Permit& permit);

/// The same for those that the transaction has added already.
void check_wraps_held(const Transaction& scene, const Permit& permit);

/// For all the pieces of a batch together. Each is checked again in its turn, when any removals before it are known.
void check_batch_parts(const v1::Batch& batch, const Transaction& scene, const Permit& permit);

}  // namespace tautline::room
