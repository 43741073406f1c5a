// Paths and their boxes, several abreast. Included once for each instruction set; see wide.hpp.
#if defined(TAUTLINE_WIDE_PATHS_INCLUDED) == defined(HWY_TARGET_TOGGLE)
#ifdef TAUTLINE_WIDE_PATHS_INCLUDED
#undef TAUTLINE_WIDE_PATHS_INCLUDED
#else
#define TAUTLINE_WIDE_PATHS_INCLUDED
#endif

#include "server/physics/island/frame.hpp"
#include "server/physics/simd/wide.hpp"

HWY_BEFORE_NAMESPACE();
namespace tautline::physics::HWY_NAMESPACE {

/// As Box.
struct WideBox {
    Wide2 min;
    Wide2 max;

    HWY_INLINE static WideBox at(Wide2 point) { return {point, point}; }

    [[nodiscard]] HWY_INLINE WideBox with(Wide2 point) const {
        return {{Min(min.x, point.x), Min(min.y, point.y)}, {Max(max.x, point.x), Max(max.y, point.y)}};
    }
    [[nodiscard]] HWY_INLINE WideBox widened(Wide margin) const {
        return {min - Wide2{margin, margin}, max + Wide2{margin, margin}};
    }
    [[nodiscard]] HWY_INLINE Mask encloses(const WideBox& inner) const {
        return And(And(min.x <= inner.min.x, min.y <= inner.min.y), And(inner.max.x <= max.x, inner.max.y <= max.y));
    }
    [[nodiscard]] HWY_INLINE Wide longer_side() const { return Max(max.x - min.x, max.y - min.y); }
};

/// As Parabola.
struct WidePath {
    Wide2 position;
    Wide2 velocity;
    Wide2 acceleration;

    [[nodiscard]] HWY_INLINE Wide2 position_at(double t) const {
        return position + (velocity + acceleration * all(t / 2)) * all(t);
    }
    [[nodiscard]] HWY_INLINE Wide2 velocity_at(double t) const { return velocity + acceleration * all(t); }

    /// The room of a body that sets out on it, as in `reach_of`, before that is rounded outwards.
    [[nodiscard]] HWY_INLINE WideBox room_until(double t, Wide radius, Wide skin) const {
        const Wide travel = size_sum(velocity) * all(t);
        const Wide fall = size_sum(acceleration) * all(t) * all(t);
        return WideBox::at(position)
            .with(position_at(t))
            .with(position + velocity * all(t / 2))
            .widened(skin * radius + Min(all(room::turn) * travel + fall, all(room::most_radii) * radius));
    }
};

/// Bodies on their own paths, from the start of a frame.
struct WideBodies {
    using Indices = std::array<std::uint32_t, lanes>;

    Indices indices;
    WidePath path;
    Wide radius;
    Wide inverse_mass;

    HWY_INLINE WideBodies(const Indices& bodies, const Motion* motions, const Traits* traits)
        : indices(bodies),
          path{points_abreast([&](std::size_t lane) { return &motions[bodies[lane]].position; }),
               points_abreast([&](std::size_t lane) { return &motions[bodies[lane]].velocity; }),
               points_abreast([&](std::size_t lane) { return &traits[bodies[lane]].acceleration; })},
          radius(numbers_abreast([&](std::size_t lane) { return traits[bodies[lane]].radius; })),
          inverse_mass(numbers_abreast([&](std::size_t lane) { return traits[bodies[lane]].inverse_mass; })) {}

    /// Those of a list from `first` on. Lanes past `last` repeat the one before that.
    HWY_INLINE static Indices listed(const std::uint32_t* list, std::size_t first, std::size_t last) {
        Indices picked{};
        HWY_UNROLL(4)
        for (std::size_t lane = 0; lane < lanes; ++lane) picked[lane] = list[std::min(first + lane, last - 1)];
        return picked;
    }
};

}  // namespace tautline::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
