#include <algorithm>
#include <stdexcept>

#include <tautline/printable.hpp>
#include <tautline/snapshot.hpp>

namespace tautline {
namespace {

template <class Part>
const Part* find_by_id(const std::vector<Part>& parts, decltype(Part::id) id) {
    const auto found = std::ranges::lower_bound(parts, id, {}, &Part::id);
    return found != parts.end() && found->id == id ? &*found : nullptr;
}

template <class Part>
const Part* find_by_name(const std::vector<Part>& parts, std::string_view name) {
    if (name.empty()) return nullptr;
    const auto found = std::ranges::find(parts, name, &Part::name);
    return found != parts.end() ? &*found : nullptr;
}

}  // namespace

const BodyInfo* Structure::find_body(BodyId id) const { return find_by_id(bodies, id); }
const BodyInfo* Structure::find_body(std::string_view name) const { return find_by_name(bodies, name); }
const StringInfo* Structure::find_string(StringId id) const { return find_by_id(strings, id); }
const StringInfo* Structure::find_string(std::string_view name) const { return find_by_name(strings, name); }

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

const StringRoute* Snapshot::find_route(StringId id) const { return find_by_id(routes, id); }

const StringRoute* Snapshot::find_route(std::string_view name) const {
    const StringInfo* info = structure ? structure->find_string(name) : nullptr;
    return info != nullptr ? find_route(info->id) : nullptr;
}

double Snapshot::length_of(const StringInfo& string) const {
    const StringRoute* route = find_route(string.id);
    return route != nullptr ? route->length : string.length;
}

}  // namespace tautline
