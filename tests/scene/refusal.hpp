#pragma once

#include <string>
#include <utility>

#include "server/scene/load.hpp"

namespace tautline::scene {

/// The message of the SceneError that `load` throws, or "loaded" if it throws none.
template <class Load>
std::string refusal_by(Load load) {
    try {
        (void)load();
    } catch (const SceneError& error) {
        return error.what();
    }
    return "loaded";
}

inline std::string refusal_of(std::string text) {
    return refusal_by([&text] { return load_text(std::move(text), "s.json"); });
}

}  // namespace tautline::scene
