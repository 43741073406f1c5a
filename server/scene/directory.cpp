#include "server/scene/directory.hpp"

#include <type_traits>

namespace tautline::scene {

const char* kind_of(const Part& part) {
    return std::visit(
        []<class Id>(const Id&) {
            if constexpr (std::is_same_v<Id, Rope>) {
                return "rope";
            } else {
                return physics::Kind<Id>::name;
            }
        },
        part);
}

Directory::Directory(const Scene& scene) {
    physics::for_each_kind([&]<class Id>(Id) {
        for (const auto& [id, tag] : scene.tags<Id>()) enter(tag.name, id);
    });
    for (const auto& [name, rope] : scene.ropes) enter(name, rope);
}

const Part* Directory::find(std::string_view name) const {
    const auto found = parts_.find(std::string(name));
    return found != parts_.end() ? &found->second : nullptr;
}

void Directory::enter(const std::string& name, const Part& part) {
    if (!name.empty()) parts_.emplace(name, part);
}

}  // namespace tautline::scene
