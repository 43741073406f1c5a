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
    std::vector<Labelled<physics::Body>> bodies;
    std::vector<Labelled<StringDraft>> strings;
    std::vector<Labelled<physics::Wall>> walls;
    std::vector<Labelled<physics::Zone>> zones;
    std::vector<Labelled<RopeDraft>> ropes;
    std::vector<Labelled<RodDraft>> rods;
    std::vector<Labelled<SpringDraft>> springs;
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
void read_changes(std::string_view text, Labelled<RodDraft>& rod);
void read_changes(std::string_view text, Labelled<SpringDraft>& spring);

}  // namespace tautline::scene
