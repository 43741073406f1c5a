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
    Wide2 line;
};

/// Of the ends of rows.
struct InverseMasses {
    Wide a;
    Wide b;

    /// Never zero, not even for the spare rows between two grounds.
    [[nodiscard]] HWY_INLINE Wide sum() const { return Max(a + b, all(1 / out_of_reach)); }
};

/// As many rows of a batch as there are lanes.
struct WideRow {
    Batch& batch;
    std::size_t first;

    template <class Column>
    HWY_INLINE Wide operator[](Column Batch::* field) const {
        return load((batch.*field)[first]);
    }
    template <class Column>
    HWY_INLINE void set(Column Batch::* field, Wide value) const {
        store(value, (batch.*field)[first]);
    }

    [[nodiscard]] HWY_INLINE Wide2 normal() const { return {(*this)[&Batch::normal_x], (*this)[&Batch::normal_y]}; }
    HWY_INLINE void set_normal(Wide2 normal) const {
        set(&Batch::normal_x, normal.x);
        set(&Batch::normal_y, normal.y);
    }

    [[nodiscard]] HWY_INLINE InverseMasses inverse_masses(const double* by_point) const {
        return {gather(by_point, batch.a[first]), gather(by_point, batch.b[first])};
    }
    [[nodiscard]] HWY_INLINE Mask bound() const { return mask_of(batch.bound >> first); }
    [[nodiscard]] HWY_INLINE unsigned bits(Mask mask) const { return bits_of(mask) << first; }

    HWY_INLINE Wide2 at_a(const Vec2* points) const { return gather(points, batch.a[first]); }
    HWY_INLINE Wide2 at_b(const Vec2* points) const { return gather(points, batch.b[first]); }
    HWY_INLINE Wide2 across(const Vec2* points) const { return at_b(points) - at_a(points); }
    HWY_INLINE void add_to_sums(Wide2 on_b, Vec2* sums) const {
        transfer(on_b, ends_in(sums, batch.a[first]), ends_in(sums, batch.b[first]));
    }

    /// Writes back the ends' positions or velocities.
    HWY_INLINE void put(Wide2 a, Wide2 b, Vec2* points) const {
        const Ends as = ends_in(points, batch.a[first]);
        const Ends bs = ends_in(points, batch.b[first]);
        scatter(a, as);
        scatter(b, bs);
    }

    /// Ends on one spot keep the normal that they had.
    [[nodiscard]] HWY_INLINE WideGap gap(const Section& section, Wide2 line) const {
        if (const Offsets* offsets = section.offsets_of(batch)) {
            const Wide2 offset{load(offsets->x[first]), load(offsets->y[first])};
            if (section.kind() == LinkKind::wall) return {(*this)[&Batch::span], offset, offset};
            line = line + offset;
        }
        const Wide side = all(section.kind() == LinkKind::string ? -1 : 1);
        const Wide distance = Sqrt(dot(line, line));
        return {side * (distance - (*this)[&Batch::span]),
                choose(distance > zero(), line * (side / Max(distance, all(1e-200))), normal()), line};
    }
};

}  // namespace tautline::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
