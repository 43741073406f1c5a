#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "server/physics/geometry/arc_shape.hpp"
#include "server/physics/geometry/wall_shape.hpp"
#include "server/physics/state.hpp"

namespace tautline::physics {

/// Empty if the wall is straight.
inline std::optional<Arc> arc_of(const Wall& wall) {
    return wall.through ? Arc::through(wall.a, *wall.through, wall.b) : std::nullopt;
}

/// The cosine of the widest angle at which a joint is *gentle*, 30 degrees.
constexpr double gentle_cosine = 0.866;

/// The shapes of a world's walls, with their joints found. Each shape is a thing; see `wall_bit`.
///
/// Walls that meet at gentle joints make one surface. It is a *track* unless it is straight from end to end.
class WallShapes {
public:
    /// What a disc that slides along a wall needs to know of it.
    struct Course {
        double length = 0;  ///< m; of an arc, roughly.
        double bend = 0;    ///< The sine of the widest of its gentle joints.
        bool is_track = false;
    };

    WallShapes() = default;

    /// `passed` has the groups that any body passes through.
    explicit WallShapes(std::span<const Wall> walls, Groups passed = {});

    [[nodiscard]] std::size_t size() const { return lines_.size(); }  ///< Walls.
    [[nodiscard]] bool has_arcs() const { return !arcs_.empty(); }
    [[nodiscard]] bool has_tracks() const { return has_tracks_; }
    [[nodiscard]] const Course& course(std::uint32_t thing) const { return courses_[index_of_thing(thing)]; }

    static bool is_straight(std::uint32_t thing) { return (thing & piece_bits) == 0; }
    static bool is_arc_face(std::uint32_t thing) { return (thing & piece_bits) == faces_piece; }

    /// Returns `visit(shape)`, for a WallShape, ArcFaces or ArcEnd.
    template <class Visit>
    [[gnu::always_inline]] auto visit(std::uint32_t thing, Visit visit) const {
        if (is_straight(thing)) [[likely]]
            return visit(lines_[thing & ~wall_bit]);
        const ArcPieces& arc = arcs_[arc_numbers_[index_of_thing(thing)]];
        return is_arc_face(thing) ? visit(arc.faces) : visit(arc.ends[(thing & piece_bits) == end_pieces[0] ? 0 : 1]);
    }

    [[nodiscard]] bool may_touch(std::uint32_t thing, const Reach& reach) const {
        return visit(thing, [&](const auto& shape) { return shape.may_touch(reach); });
    }
    [[nodiscard]] bool stays_clear(std::uint32_t thing, const Parabola& path, double distance, double end) const {
        return visit(thing, [&](const auto& shape) { return shape.stays_clear(path, distance, end); });
    }

    /// Calls `take(thing, box)` for each shape.
    template <class Take>
    void for_each_box(Take take) const {
        const auto take_box = [&](std::uint32_t thing) {
            take(thing, visit(thing, [](const auto& shape) { return shape.box(); }));
        };
        for (std::uint32_t wall = 0; wall < size(); ++wall) {
            take_box(faces_of(wall));
            if (arc_numbers_[wall] == no_arc) continue;
            for (const std::uint32_t piece : end_pieces) take_box(wall | wall_bit | piece);
        }
    }

private:
    static constexpr std::uint32_t no_arc = ~0U;
    static constexpr std::uint32_t faces_piece = 1U << piece_shift;
    static constexpr std::array<std::uint32_t, 2> end_pieces{2U << piece_shift, 3U << piece_shift};

    struct ArcPieces {
        ArcFaces faces;
        std::array<ArcEnd, 2> ends;
    };

    [[nodiscard]] std::uint32_t faces_of(std::uint32_t wall) const {
        return wall | wall_bit | (arc_numbers_[wall] == no_arc ? 0 : faces_piece);
    }

    template <class Meet>
    void for_each_joint(std::span<const Wall> walls, Meet meet) const;
    void join(std::span<const Wall> walls, Groups passed);

    // By wall.
    std::vector<WallShape> lines_;  ///< An arc's is never read.
    std::vector<std::uint32_t> arc_numbers_;
    std::vector<Course> courses_;

    std::vector<ArcPieces> arcs_;
    bool has_tracks_ = false;
};

}  // namespace tautline::physics
