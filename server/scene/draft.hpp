#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/scene/scene.hpp"

/// A scene as its file gives it: the keys and types are right, but names and ranges are not checked yet.
namespace tautline::scene {

using WrapDraft = keys::Wrap::Written;

struct StringDraft : keys::String::Written {
    std::optional<std::vector<WrapDraft>> over;
    std::optional<physics::Reel> reel;
};

using RodDraft = keys::Rod::Written;
using SpringDraft = keys::Spring::Written;
using RopeDraft = keys::Rope::Written;

struct Draft {
    std::string title;
    physics::Settings settings;
    std::vector<Tagged<physics::Body>> bodies;
    std::vector<Tagged<StringDraft>> strings;
    std::vector<Tagged<physics::Wall>> walls;
    std::vector<Tagged<physics::Zone>> zones;
    std::vector<Tagged<RopeDraft>> ropes;
    std::vector<Tagged<RodDraft>> rods;
    std::vector<Tagged<SpringDraft>> springs;
    std::vector<Tagged<physics::Label>> labels;
};

/// Reads strict JSON. Throws TextFault or ContentFault.
[[nodiscard]] Draft read_draft(std::string_view text);

/// The same for a piece of a scene, which has parts but no title or settings.
[[nodiscard]] Draft read_piece_draft(std::string_view text);

// Each reads one object in strict JSON over the part, which keeps the keys that are left out. They throw likewise.
void read_changes(std::string_view text, Tagged<physics::Body>& body);
void read_changes(std::string_view text, Tagged<StringDraft>& string);
void read_changes(std::string_view text, Tagged<physics::Wall>& wall);
void read_changes(std::string_view text, Tagged<physics::Zone>& zone);
void read_changes(std::string_view text, Tagged<RodDraft>& rod);
void read_changes(std::string_view text, Tagged<SpringDraft>& spring);
void read_changes(std::string_view text, Tagged<physics::Label>& label);

}  // namespace tautline::scene
