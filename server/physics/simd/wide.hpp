// What the kernels are written in: numbers and vectors several abreast. Highway includes this file once for each
// instruction set, hence its unusual guard.
//
// Every operation here is exactly rounded and stays within its lane, so results do not depend on the width.
#if defined(TAUTLINE_WIDE_INCLUDED) == defined(HWY_TARGET_TOGGLE)
#ifdef TAUTLINE_WIDE_INCLUDED
#undef TAUTLINE_WIDE_INCLUDED
#else
#define TAUTLINE_WIDE_INCLUDED
#endif

#include <array>
#include <cstdint>

#include <hwy/highway.h>
#include <tautline/vec2.hpp>

HWY_BEFORE_NAMESPACE();
namespace tautline::physics::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, 4>;
using NarrowTag = hn::Rebind<float, Tag>;
using Wide = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
constexpr std::size_t lanes = hn::MaxLanes(Tag{});

HWY_INLINE Wide all(double value) { return hn::Set(Tag{}, value); }
HWY_INLINE Wide zero() { return hn::Zero(Tag{}); }
HWY_INLINE Wide load(const double& first) { return hn::LoadU(Tag{}, &first); }
HWY_INLINE void store(Wide value, double& first) { hn::StoreU(value, Tag{}, &first); }
HWY_INLINE Wide load(const float& first) { return hn::PromoteTo(Tag{}, hn::LoadU(NarrowTag{}, &first)); }
HWY_INLINE void store(Wide value, float& first) { hn::StoreU(hn::DemoteTo(NarrowTag{}, value), NarrowTag{}, &first); }
HWY_INLINE double greatest(Wide value) { return hn::GetLane(hn::MaxOfLanes(Tag{}, value)); }
HWY_INLINE double least(Wide value) {
    // Highway 1.0's portable fallback starts from the largest finite number, so it would never give infinity.
    if (HWY_TARGET == HWY_EMU128 && hn::AllTrue(Tag{}, value == all(hn::GetLane(value)))) return hn::GetLane(value);
    return hn::GetLane(hn::MinOfLanes(Tag{}, value));
}
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(Tag{}, mask); }

HWY_INLINE unsigned bits_of(Mask mask) {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(Tag{}, mask, bytes.data());
    return bytes[0];
}

HWY_INLINE Mask mask_of(unsigned bits) {
    const std::array<std::uint8_t, 8> bytes{static_cast<std::uint8_t>(bits & ((1U << lanes) - 1))};
    return hn::LoadMaskBits(Tag{}, bytes.data());
}

struct Wide2 {
    Wide x;
    Wide y;
};

HWY_INLINE Wide2 operator+(Wide2 a, Wide2 b) { return {a.x + b.x, a.y + b.y}; }
HWY_INLINE Wide2 operator-(Wide2 a, Wide2 b) { return {a.x - b.x, a.y - b.y}; }
HWY_INLINE Wide2 operator*(Wide2 a, Wide k) { return {a.x * k, a.y * k}; }
HWY_INLINE Wide dot(Wide2 a, Wide2 b) { return a.x * b.x + a.y * b.y; }
HWY_INLINE Wide cross(Wide2 a, Wide2 b) { return a.x * b.y - a.y * b.x; }
HWY_INLINE Wide size_sum(Wide2 a) { return Abs(a.x) + Abs(a.y); }
HWY_INLINE Wide2 choose(Mask mask, Wide2 a, Wide2 b) {
    return {IfThenElse(mask, a.x, b.x), IfThenElse(mask, a.y, b.y)};
}

/// `along` times the unit vector, plus `across` times that vector turned anticlockwise.
HWY_INLINE Wide2 in_frame(Wide2 unit, Wide along, Wide across) {
    return {unit.x * along - unit.y * across, unit.y * along + unit.x * across};
}

/// A point for each lane. They are found before the first is written to, since a load may wait for a store whose
/// address is not yet known.
using Ends = std::array<Vec2*, lanes>;

HWY_INLINE Ends ends_in(Vec2* points, const std::uint32_t& first) {
    Ends ends{};
    HWY_UNROLL(4)
    for (std::size_t lane = 0; lane < lanes; ++lane) ends[lane] = points + (&first)[lane];
    return ends;
}

/// `number_of(lane)` for each lane, which may be a double or a float.
template <class NumberOf>
HWY_INLINE Wide numbers_abreast(NumberOf number_of) {
    std::array<decltype(number_of(0)), lanes> picked{};
    HWY_UNROLL(4)
    for (std::size_t lane = 0; lane < lanes; ++lane) picked[lane] = number_of(lane);
    return load(picked[0]);
}

HWY_INLINE Wide gather(const double* numbers, const std::uint32_t& first) {
    return numbers_abreast([&](std::size_t lane) { return numbers[(&first)[lane]]; });
}

#if HWY_TARGET == HWY_SCALAR

template <class PointOf>
HWY_INLINE Wide2 points_abreast(PointOf point_of) {
    return {all(point_of(0)->x), all(point_of(0)->y)};
}

HWY_INLINE void scatter(Wide2 value, const Ends& ends) { *ends[0] = {GetLane(value.x), GetLane(value.y)}; }

HWY_INLINE void transfer(Wide2 value, const Ends& as, const Ends& bs) {
    *as[0] -= {GetLane(value.x), GetLane(value.y)};
    *bs[0] += {GetLane(value.x), GetLane(value.y)};
}

#else

/// Every second point from `lane` on, end to end. This beats the processors' own gathers.
template <class AnyTag, class PointOf>
HWY_INLINE hn::Vec<AnyTag> alternate_points(AnyTag tag, PointOf point_of, std::size_t lane) {
    if constexpr (hn::MaxLanes(AnyTag{}) == 2) {
        return hn::LoadU(tag, &point_of(lane)->x);
    } else {
        const hn::Half<AnyTag> half;
        return hn::Combine(tag, alternate_points(half, point_of, lane + hn::MaxLanes(half)),
                           alternate_points(half, point_of, lane));
    }
}

/// The Vec2 that `point_of(lane)` points to, for each lane.
template <class PointOf>
HWY_INLINE Wide2 points_abreast(PointOf point_of) {
    const Wide even = alternate_points(Tag{}, point_of, 0);
    const Wide odd = alternate_points(Tag{}, point_of, 1);
    return {hn::InterleaveLower(Tag{}, even, odd), hn::InterleaveUpper(Tag{}, even, odd)};
}

using PointTag = hn::CappedTag<double, 2>;

/// Calls `visit(lane, its x and y)` for each lane in turn.
template <class Visit>
HWY_INLINE void for_each_point(Wide2 value, Visit visit) {
    const auto from = [&](auto tag, auto even, auto odd) HWY_ATTR {
        if constexpr (hn::MaxLanes(decltype(tag){}) == 2) {
            visit(0, even);
            visit(1, odd);
        } else {
            const hn::Half<decltype(tag)> half;
            visit(0, hn::LowerHalf(half, even));
            visit(1, hn::LowerHalf(half, odd));
            visit(2, hn::UpperHalf(half, even));
            visit(3, hn::UpperHalf(half, odd));
        }
    };
    from(Tag{}, hn::InterleaveLower(Tag{}, value.x, value.y), hn::InterleaveUpper(Tag{}, value.x, value.y));
}

/// No two lanes may name the same point, unless they write the same value.
HWY_INLINE void scatter(Wide2 value, const Ends& ends) {
    for_each_point(value,
                   [&](std::size_t lane, auto point) HWY_ATTR { hn::StoreU(point, PointTag{}, &ends[lane]->x); });
}

/// Takes `value` from each a and gives it to each b, lane by lane, so that lanes may share a point.
HWY_INLINE void transfer(Wide2 value, const Ends& as, const Ends& bs) {
    for_each_point(value, [&](std::size_t lane, auto point) HWY_ATTR {
        double* const a = &as[lane]->x;
        double* const b = &bs[lane]->x;
        hn::StoreU(hn::LoadU(PointTag{}, a) - point, PointTag{}, a);
        hn::StoreU(hn::LoadU(PointTag{}, b) + point, PointTag{}, b);
    });
}

#endif

HWY_INLINE Wide2 gather(const Vec2* points, const std::uint32_t& first) {
    return points_abreast([&](std::size_t lane) { return points + (&first)[lane]; });
}

}  // namespace tautline::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
