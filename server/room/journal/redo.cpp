#include "server/room/journal/redo.hpp"

#include <fmt/format.h>

#include "server/room/outcome.hpp"

namespace tautline::room {

void Redo::apply(const v1::Record& record, Sandbox& sandbox, const std::stop_token& stop) {
    record.has_edit() ? apply(record.edit(), sandbox, stop) : apply(record.command(), sandbox);
}

void Redo::apply(const v1::Edit& edit, Sandbox& sandbox, const std::stop_token& stop) {
    for (const std::string& cause : sandbox.apply(edit, stop)) note_failure(sandbox.world().tick(), cause);
}

/// What a command of format 1 did depends on the world that it met, so it can become an Edit only here.
void Redo::apply(const v1::StoredCommand& stored, Sandbox& sandbox) try {
    Transaction transaction(sandbox.live());
    v1::Reply unsent;
    const Permit permit{.person = PersonId{stored.person()}, .max_force = stored.max_force()};
    const v1::Edit edit = sandbox.plan(stored.command(), permit, transaction, unsent);
    sandbox.set_coarse_waking(true);  // As the server that stored it did.
    apply(edit, sandbox);
    sandbox.set_coarse_waking(false);
} catch (const Refusal& refusal) {
    note_failure(sandbox.world().tick(), refusal.what());
}

void Redo::note_failure(std::uint64_t tick, const std::string& cause) {
    if (failures_++ == 0) first_failure_ = fmt::format("at tick {} ({})", tick, cause);
}

std::optional<std::string> Redo::warning() const {
    if (failures_ == 0) return std::nullopt;
    const std::string what = failures_ == 1 ? "a stored change no longer applies"
                                            : fmt::format("{} stored changes no longer apply, the first", failures_);
    return fmt::format("{} {}, so the world differs from what it was", what, first_failure_);
}

}  // namespace tautline::room
