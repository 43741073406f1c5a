#include "server/physics/solver/block_cholesky.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

namespace tautline::physics {

void BlockCholesky::analyse(std::uint32_t point_count, std::span<const Edge> edges) {
    if (point_count == ranks_.size() && std::ranges::equal(edges, edges_)) return;
    edges_.assign(edges.begin(), edges.end());
    work_ = edges.size();
    order_points(point_count);
    if (work_ > max_work) return;

    for (std::uint32_t& row : block_rows_) row = ranks_[row];
    const auto column = [&](std::uint32_t rank) {
        return std::span(block_rows_).subspan(column_starts_[rank], column_starts_[rank + 1] - column_starts_[rank]);
    };
    for (std::uint32_t rank = 0; rank < point_count; ++rank) std::ranges::sort(column(rank));
    edge_blocks_.resize(edges.size());
    for (std::size_t i = 0; i < edges.size(); ++i) {
        if (edges[i].first == fixed) continue;
        const auto [low, high] = std::minmax(ranks_[edges[i].first], ranks_[edges[i].second]);
        const auto rows = column(low);
        edge_blocks_[i] =
            column_starts_[low] + static_cast<std::uint32_t>(std::ranges::lower_bound(rows, high) - rows.begin());
    }
}

void BlockCholesky::order_points(std::uint32_t point_count) {
    const std::size_t words = (point_count + 63) / 64;
    neighbours_.assign(point_count * words, 0);
    const auto bits_of = [&](std::uint32_t point) { return std::span(neighbours_).subspan(point * words, words); };
    const auto bit = [](std::uint32_t point) { return std::uint64_t{1} << (point % 64); };
    degrees_.assign(point_count, 0);
    const auto connect = [&](std::uint32_t from, std::uint32_t to) {
        std::uint64_t& word = bits_of(from)[to / 64];
        degrees_[from] += (word & bit(to)) == 0 ? 1 : 0;
        word |= bit(to);
    };
    for (const auto& [a, b] : edges_) {
        if (a == fixed) continue;
        connect(a, b);
        connect(b, a);
    }

    ranks_.resize(point_count);
    block_rows_.clear();
    column_starts_.assign(1, 0);
    for (std::uint32_t rank = 0; rank < point_count && work_ <= max_work; ++rank) {
        const auto point =
            static_cast<std::uint32_t>(std::ranges::find(degrees_, std::ranges::min(degrees_)) - degrees_.begin());
        ranks_[point] = rank;
        degrees_[point] = ~0U;
        for (std::uint32_t word = 0; word < words; ++word) {
            for (std::uint64_t rest = bits_of(point)[word]; rest != 0; rest &= rest - 1) {
                block_rows_.add(word * 64 + static_cast<std::uint32_t>(std::countr_zero(rest)));
            }
        }
        // Eliminating a point ties its neighbours to each other.
        const auto tied = std::span(block_rows_).subspan(column_starts_.back());
        work_ += (tied.size() + 2) * (tied.size() + 3) / 2;
        for (const std::uint32_t neighbour : tied) {
            bits_of(neighbour)[point / 64] &= ~bit(point);
            --degrees_[neighbour];
            for (const std::uint32_t other : tied) {
                if (other != neighbour) connect(neighbour, other);
            }
        }
        column_starts_.push_back(static_cast<std::uint32_t>(block_rows_.size()));
    }
}

void BlockCholesky::start(std::span<const double> masses) {
    blocks_.assign(block_rows_.size(), {});
    diagonal_.resize(masses.size());
    masses_.resize(masses.size());
    for (std::size_t point = 0; point < masses.size(); ++point) {
        masses_[ranks_[point]] = masses[point];
        diagonal_[ranks_[point]] = {{masses[point], 0}, {0, masses[point]}};
    }
}

void BlockCholesky::add_spring(std::size_t edge, Vec2 direction, double stiffness) {
    const auto [a, b] = edges_[edge];
    diagonal_[ranks_[b]].add_outer(direction, stiffness);
    if (a == fixed) return;
    diagonal_[ranks_[a]].add_outer(direction, stiffness);
    blocks_[edge_blocks_[edge]].add_outer(direction, -stiffness);
}

void BlockCholesky::add_mutual(std::size_t edge, Vec2 on_first, Vec2 on_second, double stiffness) {
    if (ranks_[edges_[edge].first] > ranks_[edges_[edge].second]) std::swap(on_first, on_second);
    Block& block = blocks_[edge_blocks_[edge]];
    block.top += on_first * (on_second.x * stiffness);
    block.bottom += on_first * (on_second.y * stiffness);
}

void BlockCholesky::factorise() {
    pivots_.resize(diagonal_.size());
    for (std::size_t rank = 0; rank < diagonal_.size(); ++rank) {
        // In exact arithmetic neither pivot falls below the point's own mass.
        const Block& block = diagonal_[rank];
        Pivot& pivot = pivots_[rank];
        pivot.first = 1 / std::max(block.top.x, masses_[rank]);
        pivot.slope = block.top.y * pivot.first;
        pivot.second = 1 / std::max(block.bottom.y - pivot.slope * block.top.y, masses_[rank]);

        const std::uint32_t end = column_starts_[rank + 1];
        for (std::uint32_t j = column_starts_[rank]; j < end; ++j) {
            const Block scaled{pivot.divide(blocks_[j].top), pivot.divide(blocks_[j].bottom)};
            diagonal_[block_rows_[j]].subtract_product(blocks_[j], scaled);
            std::uint32_t target = column_starts_[block_rows_[j]];
            for (std::uint32_t i = j + 1; i < end; ++i) {
                while (block_rows_[target] != block_rows_[i]) ++target;
                assert(target < column_starts_[block_rows_[j] + 1] && "the layout has room for all that fills in");
                blocks_[target].subtract_product(blocks_[i], scaled);
            }
            blocks_[j] = scaled;
        }
    }
}

void BlockCholesky::solve(std::span<Vec2> values) {
    ordered_.resize(values.size());
    for (std::size_t point = 0; point < values.size(); ++point) ordered_[ranks_[point]] = values[point];
    for (std::size_t rank = 0; rank < values.size(); ++rank) {
        for (std::uint32_t i = column_starts_[rank]; i < column_starts_[rank + 1]; ++i) {
            ordered_[block_rows_[i]] -= blocks_[i] * ordered_[rank];
        }
    }
    for (std::size_t rank = values.size(); rank-- > 0;) {
        Vec2 value = pivots_[rank].divide(ordered_[rank]);
        for (std::uint32_t i = column_starts_[rank]; i < column_starts_[rank + 1]; ++i) {
            value -= blocks_[i].transposed_times(ordered_[block_rows_[i]]);
        }
        ordered_[rank] = value;
    }
    for (std::size_t point = 0; point < values.size(); ++point) values[point] = ordered_[ranks_[point]];
}

}  // namespace tautline::physics
