#include "server/scene/directory.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "server/scene/wording.hpp"

namespace tautline::scene {

const char* kind_of(const Part& part) {
    constexpr std::array<const char*, std::variant_size_v<Part>> kinds{"body", "string", "wall", "zone", "rope"};
    return kinds[part.index()];
}

Directory::Directory(const Scene& scene) {
    for (const auto& [id, label] : scene.bodies) enter(label.name, id);
    for (const auto& [id, label] : scene.strings) enter(label.name, id);
    for (const auto& [id, label] : scene.walls) enter(label.name, id);
    for (const auto& [id, label] : scene.zones) enter(label.name, id);
    for (const auto& [name, rope] : scene.ropes) enter(name, rope);
}

const Part* Directory::find(std::string_view name) const {
    const auto found = parts_.find(std::string(name));
    return found != parts_.end() ? &found->second : nullptr;
}

BodyId Directory::find_body(std::string_view name) const {
    const BodyId* id = std::get_if<BodyId>(find(name));
    return id != nullptr ? *id : BodyId{};
}

void Directory::offer_bodies(Suggestion& suggestion) const {
    std::vector<std::pair<BodyId, std::string_view>> bodies;
    for (const auto& [name, part] : parts_) {
        if (const BodyId* id = std::get_if<BodyId>(&part)) bodies.emplace_back(*id, name);
    }
    std::ranges::sort(bodies);
    for (const auto& [id, name] : bodies) suggestion.consider(name);
}

void Directory::enter(const std::string& name, const Part& part) {
    if (!name.empty()) parts_.emplace(name, part);
}

}  // namespace tautline::scene
