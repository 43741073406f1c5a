#pragma once

#include <span>
#include <string>

#include "server/room/edit/permit.hpp"
#include "server/room/edit/transaction.hpp"
#include "server/room/undo/book.hpp"

namespace tautline::room {

/// Puts the reverse of the step into the transaction, but for parts that have left the world by themselves.
/// Throws Refusal if anyone else has changed, or built on, what it would touch.
void plan_reversal(const UndoStep& step, const UndoBook& book, Transaction& scene, const Permit& permit);

/// For people: what a reversal did, as in `brought back body "bob", with 2 more parts`.
[[nodiscard]] std::string summary_of(std::span<const Touch> touches, const Transaction& scene);

}  // namespace tautline::room
