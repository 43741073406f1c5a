// A bundle as the kernels read it. Included once for each instruction set; see simd/wide.hpp.
#if defined(TAUTLINE_WIDE_ROPES_INCLUDED) == defined(HWY_TARGET_TOGGLE)
#ifdef TAUTLINE_WIDE_ROPES_INCLUDED
#undef TAUTLINE_WIDE_ROPES_INCLUDED
#else
#define TAUTLINE_WIDE_ROPES_INCLUDED
#endif

#include <span>

#include "server/physics/rope/rope_bundle.hpp"
#include "server/physics/simd/wide.hpp"

HWY_BEFORE_NAMESPACE();
namespace tautline::physics::HWY_NAMESPACE {

/// As many ropes of a bundle as there are lanes, from `lane_` on. Every test is written so that a NaN fails it.
class WideRopes {
protected:
    using Knot = RopeBundle::Knot;

    HWY_INLINE WideRopes(RopeBundle& bundle, std::size_t lane) : bundle_(bundle), knots_(bundle.knots), lane_(lane) {}

    [[nodiscard]] HWY_INLINE Wide get(const RopeBundle::Numbers& numbers) const { return load(numbers[lane_]); }
    [[nodiscard]] HWY_INLINE Wide2 get(const RopeBundle::Vectors& vectors) const {
        return {get(vectors.x), get(vectors.y)};
    }
    HWY_INLINE void set(RopeBundle::Numbers& numbers, Wide value) const { store(value, numbers[lane_]); }
    HWY_INLINE void set(RopeBundle::Vectors& vectors, Wide2 value) const {
        set(vectors.x, value.x);
        set(vectors.y, value.y);
    }
    HWY_INLINE void require(Mask fit) { bundle_.failed |= bits_of(Not(fit)) << lane_; }

    RopeBundle& bundle_;
    std::span<Knot> knots_;
    std::size_t lane_;
};

}  // namespace tautline::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
