#pragma once

#include <array>
#include <bit>
#include <cassert>
#include <cstdint>

#include "server/physics/scratch.hpp"
#include "server/physics/solver/section.hpp"

namespace tautline::physics {

/// Gives many links their rows at once, by greedy graph colouring. No two links of one colour share a point, and each
/// colour gets a run of blocks. So a block seldom has to wait for the one before it, as it does after `Section::add`.
class Colouring {
public:
    static constexpr std::uint32_t no_colour = 64;

    /// For links among the points from `first` up to `last`.
    void reset(std::uint32_t first, std::uint32_t last) {
        first_ = first;
        taken_.assign(last - first, 0);
        for (; used_ != 0; used_ >>= 1U) counts_[static_cast<std::size_t>(std::bit_width(used_)) - 1] = 0;
    }

    /// Returns the colour of a new link, or `no_colour` if its ends have none left.
    std::uint32_t add(std::uint32_t a, std::uint32_t b) {
        assert(a - first_ < taken_.size() && b - first_ < taken_.size() && "both ends are among its points");
        const std::uint64_t taken = taken_[a - first_] | taken_[b - first_];
        const std::uint64_t bit = ~taken & (taken + 1);
        if (bit == 0) return no_colour;
        taken_[a - first_] |= bit;
        taken_[b - first_] |= bit;
        used_ |= bit;
        const auto colour = static_cast<std::uint32_t>(std::countr_zero(bit));
        ++counts_[colour];
        return colour;
    }

    [[nodiscard]] bool empty() const { return used_ == 0; }

    /// Call once every link has been added.
    void make_rows(Section& section) {
        const auto colours = static_cast<std::size_t>(std::bit_width(used_));
        for (std::size_t colour = 0; colour < colours; ++colour) next_rows_[colour] = section.add_run(counts_[colour]);
    }

    /// Returns the number of a row for a link that `add` gave this colour, and gives that row its points.
    std::uint32_t take_row(Section& section, std::uint32_t colour, std::uint32_t a, std::uint32_t b) {
        if (colour == no_colour) [[unlikely]]
            return section.add(a, b);
        section[next_rows_[colour]].set_points(a, b);
        return next_rows_[colour]++;
    }

private:
    std::uint32_t first_ = 0;
    Scratch<std::uint64_t> taken_;                   ///< By point: a bit for each colour that it has a link of.
    std::uint64_t used_ = 0;                         ///< The colours that any point has, which are the lowest.
    std::array<std::uint32_t, no_colour> counts_{};  ///< By colour, as is the next.
    std::array<std::uint32_t, no_colour> next_rows_{};
};

}  // namespace tautline::physics
