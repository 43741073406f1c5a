// Rows as the kernels read them. Included once for each instruction set; see wide.hpp.
#if defined(TAUTLINE_WIDE_ROWS_INCLUDED) == defined(HWY_TARGET_TOGGLE)
#ifdef TAUTLINE_WIDE_ROWS_INCLUDED
#undef TAUTLINE_WIDE_ROWS_INCLUDED
#else
#define TAUTLINE_WIDE_ROWS_INCLUDED
#endif

#include "server/physics/simd/wide.hpp"
#include "server/physics/solver/section.hpp"

HWY_BEFORE_NAMESPACE();
namespace tautline::physics::HWY_NAMESPACE {

struct WideGap {
    Wide distance;
    Wide2 normal;
};

/// Of the ends of rows.
struct InverseMasses {
    Wide a;
    Wide b;

    /// Never zero, not even for the spare rows between two grounds.
    [[nodiscard]] HWY_INLINE Wide sum() const { return Max(a + b, all(1 / out_of_reach)); }
};

/// As many rows of a block as there are lanes.
struct WideRow {
    RowBlock& block;
    std::size_t first;

    template <class Column>
    HWY_INLINE Wide operator[](Column RowBlock::* field) const {
        return load((block.*field)[first]);
    }
    template <class Column>
    HWY_INLINE void set(Column RowBlock::* field, Wide value) const {
        store(value, (block.*field)[first]);
    }

    [[nodiscard]] HWY_INLINE Wide2 normal() const {
        return {(*this)[&RowBlock::normal_x], (*this)[&RowBlock::normal_y]};
    }
    HWY_INLINE void set_normal(Wide2 normal) const {
        set(&RowBlock::normal_x, normal.x);
        set(&RowBlock::normal_y, normal.y);
    }

    [[nodiscard]] HWY_INLINE InverseMasses inverse_masses(const double* by_point) const {
        return {gather(by_point, block.a[first]), gather(by_point, block.b[first])};
    }
    [[nodiscard]] HWY_INLINE Mask bound() const { return mask_of(block.bound >> first); }
    [[nodiscard]] HWY_INLINE unsigned bits(Mask mask) const { return bits_of(mask) << first; }

    HWY_INLINE Wide2 at_a(const Vec2* points) const { return gather(points, block.a[first]); }
    HWY_INLINE Wide2 at_b(const Vec2* points) const { return gather(points, block.b[first]); }
    HWY_INLINE Wide2 across(const Vec2* points) const { return at_b(points) - at_a(points); }
    HWY_INLINE void add_to_sums(Wide2 on_b, Vec2* sums) const {
        transfer(on_b, ends_in(sums, block.a[first]), ends_in(sums, block.b[first]));
    }

    /// Writes back the ends' positions or velocities.
    HWY_INLINE void put(Wide2 a, Wide2 b, Vec2* points) const {
        const Ends as = ends_in(points, block.a[first]);
        const Ends bs = ends_in(points, block.b[first]);
        scatter(a, as);
        scatter(b, bs);
    }

    /// The line that a circle's row measures, from the one between its points.
    [[nodiscard]] HWY_INLINE Wide2 with_offset(const Section& section, Wide2 line) const {
        const Offsets* offsets = section.offsets_of(block);
        return offsets != nullptr ? line + Wide2{load(offsets->x[first]), load(offsets->y[first])} : line;
    }

    /// Ends on one spot keep the normal that they had.
    [[nodiscard]] HWY_INLINE WideGap gap(const Section& section, Wide2 line) const {
        const Boundary boundary = section.law().boundary;
        if (const Offsets* offsets = section.offsets_of(block)) {
            const Wide2 offset{load(offsets->x[first]), load(offsets->y[first])};
            if (boundary == Boundary::measured) return {(*this)[&RowBlock::span], offset};
            line = line + offset;
        }
        const Wide side = all(side_of(boundary));
        const Wide distance = Sqrt(dot(line, line));
        return {side * (distance - (*this)[&RowBlock::span]),
                choose(distance > zero(), line * (side / Max(distance, all(1e-200))), normal())};
    }
};

}  // namespace tautline::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
