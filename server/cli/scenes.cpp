#include "server/cli/scenes.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "server/cli/output.hpp"
#include "server/scene/built_in.hpp"
#include "server/scene/load.hpp"

namespace tautline::cli {

void list_scenes() {
    std::size_t width = 0;
    for (const scene::BuiltIn& built_in : scene::built_ins()) width = std::max(width, built_in.name.size());
    for (const scene::BuiltIn& built_in : scene::built_ins()) {
        print_result(fmt::format("{:{}}  {}\n", built_in.name, width, scene::load_built_in(built_in.name).title));
    }
    flush_results();
}

void print_scene(const std::string& name) {
    print_result(scene::built_in_text(name));
    flush_results();
}

}  // namespace tautline::cli
