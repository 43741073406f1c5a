#include "server/room/undo/put_back.hpp"

#include <utility>

#include "server/physics/drive.hpp"

namespace tautline::room {

Fields fields_to_put_back(Fields fields, const scene::Tagged<physics::Body>& former) {
    const bool has_drive = (fields & field_of(former, keys::Body::drive)) != 0;
    return fields | (has_drive ? field_of(former, keys::Body::position) : 0);
}

/// A winch that was there before carries on from the present length.
Fields fields_to_put_back(Fields fields, const scene::Tagged<physics::String>& former) {
    const bool is_new_reel = (fields & field_of(former, keys::String::reel)) != 0 && !former.part.reel;
    return fields | (is_new_reel ? field_of(former, keys::String::length) : 0);
}

void put_back(Fields fields, const scene::Tagged<physics::Body>& former, scene::Tagged<physics::Body>& entry) {
    copy_fields(fields, former, entry);
    physics::Body& body = entry.part;
    if ((fields & field_of(former, keys::Body::position)) == 0 || !body.drive || body.drive == former.part.drive)
        return;
    // It goes back to its former path, at its present phase.
    body.position = physics::drive_origin(former.part) + physics::motion_of(*body.drive).position;
}

void drop_lost_wraps(physics::String& string, const Transaction& scene) {
    BodyId last = string.a;
    for (const Wrap& wrap : std::exchange(string.over, {})) {
        if (scene.contains(wrap.body) && std::exchange(last, wrap.body) != wrap.body) string.over.push_back(wrap);
    }
    if (last == string.b && !string.over.empty()) string.over.pop_back();
}

}  // namespace tautline::room
