#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "server/physics/geometry/wall_shape.hpp"
#include "server/physics/prefetch.hpp"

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
    using Estimates = std::array<float, width>;  ///< For thresholds and first guesses, whose last digits do not count.
    using Indices = std::array<std::uint32_t, width>;

    // What a sweep reads, side by side.
    std::uint32_t count;
    std::uint32_t bound;   ///< A bit for each row that is left to the solver, rather than met as an impact.
    std::uint32_t near;    ///< A bit for each row that could act in this sub-step.
    std::uint32_t loaded;  ///< A bit for each row that carried force at the end of the latest sub-step.
    std::array<std::uint16_t, width> since;  ///< The sub-step in which each row was made.
    Estimates weight;                        ///< 1/m: one over the link's size.
    Indices a;
    Indices b;
    Numbers normal_x;
    Numbers normal_y;
    Numbers target;   ///< m/s
    Numbers impulse;  ///< N s, already part of the velocities, as is `side_impulse`.
    Numbers side_impulse;
    Numbers friction;

    Numbers span;   ///< As in LinkShape. The kernels cannot measure a wall, so they find its gap here.
    Numbers floor;  ///< m, at most 0: the gap that it began the sub-step with, which is not the solver's to mend.
    Numbers force;  ///< N, at the end of the latest sub-step.
    Estimates side_force;
    Estimates rest_speed;  ///< m/s; see `Island::rest_speed`.
    Estimates pressing;    ///< m/s^2 that weight and whirling could press it shut with.
    Estimates restitution;
    Estimates hub;  ///< For a string: how many times harder than in a rope its ends can be shaken.
    Indices link;

    /// A large island's rows outgrow the caches, and the processor does not read far enough ahead by itself.
    void fetch_next() const { prefetch(*this, 4); }
    void fetch_next_for_sweep() const { prefetch_part<offsetof(Batch, span)>(*this, 4); }
};

/// A batch's offsets, as in LinkShape, or its walls' normals. Contacts between free bodies need none.
struct alignas(64) Offsets {
    Batch::Numbers x;
    Batch::Numbers y;
};

/// One row of a batch.
struct RowRef {
    Batch& batch;
    std::uint32_t lane;

    [[nodiscard]] double& operator[](Batch::Numbers Batch::* field) const { return (batch.*field)[lane]; }
    [[nodiscard]] double operator[](Batch::Estimates Batch::* field) const { return (batch.*field)[lane]; }
    void set(Batch::Estimates Batch::* field, double value) const { (batch.*field)[lane] = static_cast<float>(value); }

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
};

}  // namespace tautline::physics
