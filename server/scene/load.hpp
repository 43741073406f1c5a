#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "server/scene/scene.hpp"
#include "server/scene/scene_error.hpp"

/// Scene files, as docs/scene-format.md describes them. Each function throws SceneError for a scene it cannot use.
namespace tautline::scene {

/// Makes strict JSON of `text`, calls `read`, and words any TextFault or ContentFault for the user.
void read_or_explain(std::string& text, std::string_view source, const std::function<void()>& read);

/// Loads the contents of a scene file, in any encoding that a file may have. Errors call it `source`. Any
/// `check_parts` hears how many parts it has before they are built, and may throw to forbid that.
[[nodiscard]] Scene load_text(std::string text, std::string_view source,
                              const std::function<void(std::size_t)>& check_parts = {});

[[nodiscard]] Scene load_file(const std::filesystem::path& path);

/// Loads a scene that is compiled into the program. Never reads the disk.
[[nodiscard]] Scene load_built_in(std::string_view name);

/// The file of a built-in scene, comments and all.
[[nodiscard]] std::string_view built_in_text(std::string_view name);

/// Loads the file at that path if there is one, and otherwise the built-in scene of that name.
[[nodiscard]] Scene load(const std::string& file_or_built_in);

}  // namespace tautline::scene
