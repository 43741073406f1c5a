#pragma once

#include <string>

namespace tautline::cli {

/// Prints each built-in scene's name and title.
void list_scenes();

/// Prints a built-in scene's file, as a start for one's own. Throws scene::SceneError if there is none of that name.
void print_scene(const std::string& name);

}  // namespace tautline::cli
