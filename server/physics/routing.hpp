#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "server/physics/parts.hpp"

// A string's route while the world stands still: for files and edits. The step has its own, in coupling/route.hpp.
namespace tautline::physics {

/// Where a body is, and its radius.
using CircleOf = std::function<Circle(BodyId)>;

/// An entry of `over` as a file gives it.
struct WrittenWrap {
    BodyId body{};
    std::optional<Turn> turn;
    std::uint32_t laps = 0;

    bool operator==(const WrittenWrap&) const = default;
};

/// What a string's `over` becomes if a file gives it so. The turns that are left open make the shortest route.
[[nodiscard]] std::vector<Wrap> read_wraps(const String& string, std::span<const WrittenWrap> written,
                                           const CircleOf& circle_of);

/// The reverse, less the bodies that edits have taken the string away from.
[[nodiscard]] std::vector<WrittenWrap> write_wraps(const String& string, const CircleOf& circle_of);

/// m, arcs included.
[[nodiscard]] double route_length(const String& string, const CircleOf& circle_of);

/// Mends the angles that the bodies' places do not bear out, keeping the nearest count of laps.
void refresh_angles(String& string, const CircleOf& circle_of);

/// The string once a body that it runs round is gone.
[[nodiscard]] String without(String string, BodyId body, const CircleOf& circle_of);

/// Turns a string's angles as a body on its route goes from `old` to what `circle_of` says. An angle may go negative,
/// and the string leaves that body only when the world runs. So a machine can be moved one part at a time.
void follow_move(String& string, BodyId body, const Circle& old, const CircleOf& circle_of);

}  // namespace tautline::physics
