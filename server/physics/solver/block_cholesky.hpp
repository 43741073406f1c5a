#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include <tautline/vec2.hpp>

#include "server/physics/scratch.hpp"

namespace tautline::physics {

/// Solves A x = b for points in the plane, by a sparse factorisation A = L D L^T in 2 by 2 blocks. A point's mass (kg)
/// lies on the diagonal, and a spring of stiffness k (kg) in the direction e adds k e e^T to A_aa and A_bb, and takes
/// it from A_ab. Eliminating point j gives, for all later points i and l that are tied to it,
///
///     D_j = A_jj,    L_ij = A_ij D_j^-1,    A_il -= A_ij L_lj^T
///
/// Points go fewest neighbours first (minimum degree), so ropes, trees and hubs fill nothing in.
/// Unlike a general library's, it allocates nothing once warm and rounds alike on every processor.
class BlockCholesky {
public:
    using Edge = std::pair<std::uint32_t, std::uint32_t>;

    /// Stands for a fixed point at the first end of an edge.
    static constexpr std::uint32_t fixed = ~0U;

    static constexpr std::size_t max_work = 1'100'000;

    /// Lays the factor out for springs along `edges`. Costs little if they are the same as last time. It gives up once
    /// `work` is past `max_work`, and then nothing else may be called.
    void analyse(std::uint32_t point_count, std::span<const Edge> edges);

    /// The block products that `factorise` takes.
    [[nodiscard]] std::size_t work() const { return work_; }

    void start(std::span<const double> masses);
    void add_spring(std::size_t edge, Vec2 direction, double stiffness);

    /// For a spring that pushes any number of points, each its own way e: this adds k e e^T for one of them, and the
    /// next k e_a e_b^T for an edge between two.
    void add_own(std::uint32_t point, Vec2 direction, double stiffness) {
        diagonal_[ranks_[point]].add_outer(direction, stiffness);
    }
    void add_mutual(std::size_t edge, Vec2 on_first, Vec2 on_second, double stiffness);

    void factorise();
    void solve(std::span<Vec2> values);

private:
    struct Block {
        Vec2 top;
        Vec2 bottom;

        Vec2 operator*(Vec2 v) const { return {dot(top, v), dot(bottom, v)}; }
        [[nodiscard]] Vec2 transposed_times(Vec2 v) const { return top * v.x + bottom * v.y; }
        void add_outer(Vec2 direction, double scale) {
            top += direction * (direction.x * scale);
            bottom += direction * (direction.y * scale);
        }
        /// Subtracts a b^T.
        void subtract_product(const Block& a, const Block& b) {
            top -= b * a.top;
            bottom -= b * a.bottom;
        }
    };

    /// A block of the diagonal, itself factorised, which loses fewer digits than its inverse would.
    struct Pivot {
        double first;
        double slope;
        double second;

        [[nodiscard]] Vec2 divide(Vec2 v) const {
            const double y = (v.y - slope * v.x) * second;
            return {v.x * first - slope * y, y};
        }
    };

    void order_points(std::uint32_t point_count);

    Scratch<Edge> edges_;
    Scratch<std::uint32_t> ranks_;  ///< Each point's place in the order of elimination.
    Scratch<std::uint32_t> column_starts_;
    Scratch<std::uint32_t> block_rows_;
    Scratch<std::uint32_t> edge_blocks_;
    std::size_t work_ = 0;

    Scratch<Block> diagonal_;
    Scratch<Pivot> pivots_;
    Scratch<Block> blocks_;
    Scratch<double> masses_;

    Scratch<std::uint64_t> neighbours_;  ///< A row of bits for each point.
    Scratch<std::uint32_t> degrees_;
    Scratch<Vec2> ordered_;
};

}  // namespace tautline::physics
