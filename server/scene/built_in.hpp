#pragma once

#include <span>
#include <string_view>

namespace tautline::scene {

/// A file of server/scene/built_in, compiled into the program.
struct BuiltIn {
    std::string_view name;
    std::string_view text;
};

/// In the order in which they are shown to people.
[[nodiscard]] std::span<const BuiltIn> built_ins();

}  // namespace tautline::scene
