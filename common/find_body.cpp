#include <algorithm>
#include <stdexcept>

#include <tautline/printable.hpp>
#include <tautline/snapshot.hpp>

namespace tautline {
namespace {

template <class Body>
const Body* find_by_id(const std::vector<Body>& bodies, BodyId id) {
    const auto found = std::ranges::lower_bound(bodies, id, {}, &Body::id);
    return found != bodies.end() && found->id == id ? &*found : nullptr;
}

}  // namespace

const BodyInfo* Structure::find_body(BodyId id) const { return find_by_id(bodies, id); }

const BodyInfo* Structure::find_body(std::string_view name) const {
    if (name.empty()) return nullptr;
    const auto found = std::ranges::find(bodies, name, &BodyInfo::name);
    return found != bodies.end() ? &*found : nullptr;
}

const BodyState* Snapshot::find_body(BodyId id) const { return find_by_id(bodies, id); }

const BodyState* Snapshot::find_body(std::string_view name) const {
    const BodyInfo* info = structure ? structure->find_body(name) : nullptr;
    return info != nullptr ? find_body(info->id) : nullptr;
}

const BodyState& Snapshot::body(BodyId id) const {
    if (const BodyState* found = find_body(id)) return *found;
    throw std::out_of_range("no body has the id " + std::to_string(number(id)));
}

const BodyState& Snapshot::body(std::string_view name) const {
    if (const BodyState* found = find_body(name)) return *found;
    throw std::out_of_range("no body is named \"" + printable(name) + "\"");
}

}  // namespace tautline
