#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include <tautline/ids.hpp>

#include "server/scene/fault.hpp"
#include "server/scene/scene_view.hpp"

namespace tautline::scene {

/// An entry of one of a scene's lists. Cheap to keep for every part, which a Place is not.
struct Entry {
    const char* section;
    std::size_t index;

    [[nodiscard]] Place at(std::string key) const { return {section, index, std::move(key)}; }
};

/// The names given so far. All kinds of part share them, so that a name alone picks out a part.
class Names {
public:
    /// `existing` is the scene that a piece is for, and is null for a whole scene.
    explicit Names(const SceneView* existing) : existing_(existing) {}

    void reserve(std::size_t count) { owners_.reserve(count); }

    /// `name` must outlive this object, and `body` is 0 for other parts. Throws ContentFault if the name is taken.
    void claim(std::string_view name, Entry entry, BodyId body = {});

    /// The body that `key` of `entry` names. Throws ContentFault if there is none.
    [[nodiscard]] BodyId body(std::string_view name, Entry entry, std::string_view key) const;

private:
    struct Owner {
        Entry entry;
        BodyId body;
    };

    [[nodiscard]] std::string advice_on_missing_body(std::string_view name) const;

    const SceneView* existing_;
    std::unordered_map<std::string_view, Owner> owners_;
};

}  // namespace tautline::scene
