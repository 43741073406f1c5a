#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "server/scene/scene.hpp"

/// A scene as its file gives it: the keys and types are right, but names and ranges are not checked yet.
namespace tautline::scene {

using StringDraft = keys::String::Written;
using RopeDraft = keys::Rope::Written;

struct Draft {
    std::string title;
    physics::Settings settings;
    std::vector<Labelled<physics::Body>> bodies;
    std::vector<Labelled<StringDraft>> strings;
    std::vector<Labelled<physics::Wall>> walls;
    std::vector<Labelled<physics::Zone>> zones;
    std::vector<Labelled<RopeDraft>> ropes;
};

/// Reads strict JSON. Throws TextFault or ContentFault.
[[nodiscard]] Draft read_draft(std::string_view text);

/// The same for a piece of a scene, which has parts but no title or settings.
[[nodiscard]] Draft read_piece_draft(std::string_view text);

// Each reads one object in strict JSON over the part, which keeps the keys that are left out. They throw likewise.
void read_changes(std::string_view text, Labelled<physics::Body>& body);
void read_changes(std::string_view text, Labelled<StringDraft>& string);
void read_changes(std::string_view text, Labelled<physics::Wall>& wall);
void read_changes(std::string_view text, Labelled<physics::Zone>& zone);

/// Gives `string` what the draft says. `find_body(name, key)` is called for each end that it names.
void fill_in(physics::String& string, const StringDraft& draft, const auto& find_body) {
    const auto take = [&]<class Value>(const auto& key, Value& value, const auto& written) {
        if constexpr (std::is_same_v<Value, BodyId>) {
            if (!written.empty()) value = find_body(written, key.name);
        } else {
            value = std::optional<Value>(written).value_or(value);
        }
    };
    keys::String::each(take, string, draft);
}

}  // namespace tautline::scene
