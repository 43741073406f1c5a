#include "server/physics/geometry/polynomial.hpp"

namespace tautline::physics {
namespace {

constexpr int max_refinements = 80;  // Enough for bisection alone to reach the last bit.

double value_at(const Quartic& f, double t) { return f[0] + t * (f[1] + t * (f[2] + t * (f[3] + t * f[4]))); }

Quartic derivative(const Quartic& f) { return {f[1], 2 * f[2], 3 * f[3], 4 * f[4], 0}; }

/// Newton's method, kept inside a bracket over which `f` is monotonic.
double root_between(const Quartic& f, const Quartic& slope, double low, double high) {
    const double first = value_at(f, low);
    if (first == 0) return low;
    const double resolution = 4 * std::numeric_limits<double>::epsilon() * high;
    double t = low + (high - low) * first / (first - value_at(f, high));
    for (int i = 0; i < max_refinements && high - low > resolution; ++i) {
        const double value = value_at(f, t);
        ((value < 0) == (first < 0) ? low : high) = t;
        const double next = t - value / value_at(slope, t);
        if (std::abs(next - t) <= resolution) break;
        t = next > low && next < high ? next : (low + high) / 2;
    }
    return t;
}

/// A function changes sign at most once between two of its turning points.
Roots between_turns(const Quartic& f, const Quartic& slope, const Roots& turns, double end) {
    Roots roots;
    double low = 0;
    bool negative = f[0] < 0;
    for (std::size_t i = 0; i <= turns.count; ++i) {
        const double high = i < turns.count ? turns.times[i] : end;
        if ((value_at(f, high) < 0) != negative) {
            roots.times[roots.count++] = root_between(f, slope, low, high);
            negative = !negative;
        }
        low = high;
    }
    return roots;
}

}  // namespace

Roots sign_changes(const Quartic& f, double end) {
    std::array<Quartic, 5> derivatives{f};
    for (std::size_t order = 1; order < derivatives.size(); ++order) {
        derivatives[order] = derivative(derivatives[order - 1]);
    }
    Roots roots;
    for (std::size_t order = derivatives.size() - 1; order > 0; --order) {
        roots = between_turns(derivatives[order - 1], derivatives[order], roots, end);
    }
    return roots;
}

}  // namespace tautline::physics
