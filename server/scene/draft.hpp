#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "server/physics/parts.hpp"
#include "server/scene/scene.hpp"

/// A scene as its file gives it: the keys and types are right, but names and ranges are not checked yet.
namespace tautline::scene {

struct BodyDraft : physics::Body, Label {};

struct WallDraft : physics::Wall, Label {};

struct StringDraft : Label {
    std::string a;
    std::string b;
    std::optional<double> length;
    double restitution = physics::String{}.restitution;
    Vec2 offset_a;
    Vec2 offset_b;
};

struct ZoneDraft : Label {
    physics::Zone shape;
};

/// The name of the body that it is tied to, or the point where it lies loose.
using RopeEnd = std::variant<std::string, Vec2>;

struct RopeDraft : Label {
    RopeEnd a;
    RopeEnd b;
    std::size_t beads = 0;
    std::optional<double> length;
    std::optional<double> bead_radius;
    double bead_mass = 0.1;
    double restitution = physics::Body{}.restitution;
    double friction = physics::Body{}.friction;
    double drag = physics::Body{}.drag;
};

struct Draft : physics::Settings {
    std::string title;
    std::vector<BodyDraft> bodies;
    std::vector<StringDraft> strings;
    std::vector<WallDraft> walls;
    std::vector<ZoneDraft> zones;
    std::vector<RopeDraft> ropes;
};

/// Reads strict JSON. Throws TextFault or ContentFault.
[[nodiscard]] Draft read_draft(std::string_view text);

/// The same for a piece of a scene, which has parts but no title or settings.
[[nodiscard]] Draft read_piece_draft(std::string_view text);

// Each reads one object in strict JSON, and returns `part` with the keys that it gives. They throw likewise.
[[nodiscard]] BodyDraft read_changes(std::string_view text, BodyDraft part);
[[nodiscard]] StringDraft read_changes(std::string_view text, StringDraft part);
[[nodiscard]] WallDraft read_changes(std::string_view text, WallDraft part);
[[nodiscard]] ZoneDraft read_changes(std::string_view text, const ZoneDraft& part);

}  // namespace tautline::scene
