#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <tautline/vec2.hpp>

#include "server/physics/prefetch.hpp"

namespace tautline::physics {

/// A gap or a speed that nothing reaches, yet finite, so that it can be multiplied by zero.
constexpr double out_of_reach = 1e30;

/// Eight *rows*, which are links as the solver sees them, by field so that a kernel takes several at once.
///
/// A row demands that normal . (velocity of b - velocity of a) >= target. It meets that with an impulse that only
/// pushes b along the normal and a against it, and resists sliding with at most `friction` times that impulse.
/// Rows past `count` are wide open and between two grounds, so a kernel may run over them.
struct alignas(64) RowBlock {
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
    Estimates inverse_size;                  ///< 1/m; see LinkShape.
    Indices a;
    Indices b;
    Numbers normal_x;
    Numbers normal_y;
    Numbers target;   ///< m/s
    Numbers impulse;  ///< N s, already part of the velocities, as is `side_impulse`.
    Numbers side_impulse;
    Numbers friction;

    Numbers span;   ///< As in LinkShape. With Boundary::measured, the gap instead.
    Numbers floor;  ///< m, at most 0: the gap that it began the sub-step with, which is not the solver's to mend.
    Numbers force;  ///< N, at the end of the latest sub-step.
    Estimates side_force;
    Estimates rest_speed;  ///< m/s; see `Links::rest_speed`.
    Estimates pressing;    ///< m/s^2 that weight and whirling could press it shut with.
    Estimates restitution;
    Estimates hub;  ///< For a string: how many times harder than in a rope its ends can be shaken.
    Indices link;

    /// A large island's rows outgrow the caches, and the processor does not read far enough ahead by itself. So this
    /// asks for a later one of `blocks`: for its ends and these fields, or for all of it if none are named.
    template <class... Columns>
    void fetch_next(std::span<const RowBlock> blocks, Columns RowBlock::*... fields) const {
        constexpr std::ptrdiff_t lead = sizeof...(fields) == 0 ? 8 : 12;
        if (blocks.data() + blocks.size() - this <= lead) return;
        const RowBlock& later = this[lead];
        prefetch_part<sizeof...(fields) == 0 ? sizeof(RowBlock) : offsetof(RowBlock, normal_x)>(later);
        (prefetch_part<1>(later.*fields), ...);
    }
};

/// A block's offsets, as in LinkShape, or its measured normals. Contacts between free bodies need none.
struct alignas(64) Offsets {
    RowBlock::Numbers x;
    RowBlock::Numbers y;
};

/// One row of a block.
struct RowRef {
    RowBlock& block;
    std::uint32_t lane;

    [[nodiscard]] double& operator[](RowBlock::Numbers RowBlock::* field) const { return (block.*field)[lane]; }
    [[nodiscard]] double operator[](RowBlock::Estimates RowBlock::* field) const { return (block.*field)[lane]; }
    void set(RowBlock::Estimates RowBlock::* field, double value) const {
        (block.*field)[lane] = static_cast<float>(value);
    }

    [[nodiscard]] std::uint32_t a() const { return block.a[lane]; }
    [[nodiscard]] std::uint32_t b() const { return block.b[lane]; }
    [[nodiscard]] std::uint32_t link() const { return block.link[lane]; }
    [[nodiscard]] Vec2 normal() const { return {block.normal_x[lane], block.normal_y[lane]}; }
    [[nodiscard]] bool is_near() const { return ((block.near >> lane) & 1U) != 0; }
    [[nodiscard]] bool is_bound() const { return ((block.bound >> lane) & 1U) != 0; }

    void set_points(std::uint32_t a, std::uint32_t b) const {
        block.a[lane] = a;
        block.b[lane] = b;
    }
    void set_bound(bool bound) const {
        block.bound = (block.bound & ~(1U << lane)) | (static_cast<unsigned>(bound) << lane);
    }
    void set_normal(Vec2 normal) const {
        block.normal_x[lane] = normal.x;
        block.normal_y[lane] = normal.y;
    }
};

}  // namespace tautline::physics
