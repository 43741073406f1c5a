#pragma once

#include "server/room/edit/transaction.hpp"

// What an undo gives a part. A drive's phase, a winch's length and a route have moved on since the edit, so they cannot
// simply be copied as the other fields are.
namespace tautline::room {

template <class Part>
void copy_fields(Fields fields, const scene::Tagged<Part>& from, scene::Tagged<Part>& to) {
    for_each_field(from, to, [fields](Fields bit, std::string_view /*name*/, const auto& old, auto& now) {
        if ((fields & bit) != 0) now = old;
    });
}

/// The fields that an edit changed, and those that its drive or winch has changed since.
template <class Part>
[[nodiscard]] Fields fields_to_put_back(Fields fields, const scene::Tagged<Part>& /*former*/) {
    return fields;
}
[[nodiscard]] Fields fields_to_put_back(Fields fields, const scene::Tagged<physics::Body>& former);
[[nodiscard]] Fields fields_to_put_back(Fields fields, const scene::Tagged<physics::String>& former);

template <class Part>
void put_back(Fields fields, const scene::Tagged<Part>& former, scene::Tagged<Part>& entry) {
    copy_fields(fields, former, entry);
}
void put_back(Fields fields, const scene::Tagged<physics::Body>& former, scene::Tagged<physics::Body>& entry);

/// Takes the bodies that are no longer there out of a former route.
void drop_lost_wraps(physics::String& string, const Transaction& scene);

}  // namespace tautline::room
