#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>

#include "server/scene/scene.hpp"

namespace tautline::scene {

/// Whatever can have a name.
using Part = std::variant<BodyId, StringId, WallId, ZoneId, RodId, SpringId, LabelId, Rope>;

/// "body", "string" and so on.
[[nodiscard]] const char* kind_of(const Part& part);

/// Finds a scene's parts by name.
class Directory {
public:
    explicit Directory(const Scene& scene);

    [[nodiscard]] const Part* find(std::string_view name) const;  ///< Null if nothing has that name.

    void enter(const std::string& name, const Part& part);  ///< Ignores an empty name.
    void erase(const std::string& name) { parts_.erase(name); }

private:
    std::unordered_map<std::string, Part> parts_;
};

}  // namespace tautline::scene
