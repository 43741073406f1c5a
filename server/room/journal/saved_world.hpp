#pragma once

#include <stdexcept>

#include <tautline/v1/journal.pb.h>

#include "common/protocol/wire.hpp"
#include "server/scene/scene.hpp"

namespace tautline::room {

/// Records that no server could have written.
class BadRecord : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

template <class Message>
[[nodiscard]] Message parse_record(const std::string& bytes) {
    Message message;
    if (!parse(bytes, message)) throw BadRecord("a record cannot be decoded");
    return message;
}

[[nodiscard]] inline bool is_edit(const v1::Record& record) { return record.has_edit() || record.has_command(); }

[[nodiscard]] inline bool is_in_log(const v1::Record& record) {
    return record.has_checkpoint() || is_edit(record) || record.has_progress();
}

/// Whether the record is a checkpoint from another version of the step, so that what follows it may go otherwise now.
[[nodiscard]] bool has_other_solver(const v1::Record& record);

[[nodiscard]] v1::LastIds last_ids_of(const physics::World& world);

// Each makes `last` cover those ids too.
void raise_last_ids(const v1::LastIds& other, v1::LastIds& last);
void raise_last_ids(const v1::Edit& edit, v1::LastIds& last);

/// All but the hands.
[[nodiscard]] v1::SavedWorld save_scene(const physics::World& live, const scene::Tags& tags);
[[nodiscard]] inline v1::SavedWorld save_scene(const scene::Scene& scene) { return save_scene(scene.world, scene); }

/// The scene carries on with the same bits, unless the solver has changed since. Throws BadRecord.
[[nodiscard]] scene::Scene restore_scene(const v1::SavedWorld& saved);

}  // namespace tautline::room
