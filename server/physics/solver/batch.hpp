#pragma once

#include <array>
#include <cstdint>

#include "server/physics/geometry/wall_shape.hpp"

namespace tautline::physics {

enum class LinkKind : std::uint8_t { contact, wall, string };

/// The share of a link's size by which its gap may be negative before bodies are moved to mend it.
constexpr double slop_of(LinkKind kind) { return kind == LinkKind::string ? 5e-5 : 3e-3; }

/// A gap or a speed that nothing reaches, yet finite, so that it can be multiplied by zero.
constexpr double out_of_reach = 1e30;

/// Eight *rows*, which are links as the solver sees them, by field so that a kernel takes several at once.
///
/// A row demands that normal . (velocity of b - velocity of a) >= target. It meets that with an impulse that only
/// pushes b along the normal and a against it, and resists sliding with at most `friction` times that impulse.
/// Rows past `count` are wide open and between two grounds, so a kernel may run over them.
struct alignas(64) Batch {
    static constexpr std::size_t width = 8;
    using Numbers = std::array<double, width>;
    using Indices = std::array<std::uint32_t, width>;

    Indices link;
    std::uint32_t count;
    std::uint32_t bound;  ///< A bit for each row that is left to the solver, rather than met as an impact.
    std::uint32_t near;   ///< A bit for each row that could act in this sub-step.

    // What a sweep reads, side by side.
    alignas(64) Indices a;
    Indices b;
    Numbers normal_x;
    Numbers normal_y;
    Numbers inverse_mass_a;
    Numbers inverse_mass_b;
    Numbers target;   ///< m/s
    Numbers impulse;  ///< N s, already part of the velocities, as is `side_impulse`.
    Numbers side_impulse;
    Numbers friction;
    Numbers weight;  ///< 1/m: one over the link's size.

    Numbers force;  ///< N, at the end of the latest sub-step.
    Numbers side_force;
    /// As in Link. The kernels cannot measure a wall, so they find its normal here and its gap in `span`.
    Numbers offset_x;
    Numbers offset_y;
    Numbers span;
    Numbers floor;  ///< m, at most 0: the gap that it began the sub-step with, which is not the solver's to mend.
    Numbers restitution;
    Numbers rest_speed;  ///< m/s; see `Island::rest_speed`.
    Numbers hub;         ///< For a string: how many times harder than in a rope its ends can be shaken.
    Numbers pressing;    ///< m/s^2 that weight and whirling could press it shut with.
};

/// One row of a batch.
struct RowRef {
    Batch& batch;
    std::uint32_t lane;

    [[nodiscard]] double& operator[](Batch::Numbers Batch::* field) const { return (batch.*field)[lane]; }
    [[nodiscard]] std::uint32_t a() const { return batch.a[lane]; }
    [[nodiscard]] std::uint32_t b() const { return batch.b[lane]; }
    [[nodiscard]] std::uint32_t link() const { return batch.link[lane]; }
    [[nodiscard]] Vec2 normal() const { return {batch.normal_x[lane], batch.normal_y[lane]}; }
    [[nodiscard]] bool is_near() const { return ((batch.near >> lane) & 1U) != 0; }
    [[nodiscard]] bool is_bound() const { return ((batch.bound >> lane) & 1U) != 0; }

    void set_bound(bool bound) const {
        batch.bound = (batch.bound & ~(1U << lane)) | (static_cast<unsigned>(bound) << lane);
    }
    void set_normal(Vec2 normal) const {
        batch.normal_x[lane] = normal.x;
        batch.normal_y[lane] = normal.y;
    }
    void set_wall_gap(const Gap& gap) const {
        batch.span[lane] = std::min(gap.distance, out_of_reach);
        set_offset(gap.normal);
    }
    void set_offset(Vec2 offset) const {
        batch.offset_x[lane] = offset.x;
        batch.offset_y[lane] = offset.y;
    }
};

}  // namespace tautline::physics
