#include "server/physics/flight/flight_stepper.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>

namespace tautline::physics {
namespace {

constexpr std::size_t fewest_discs = 200;  // Fewer cost little as an island, and some would pay for both.
constexpr std::size_t most_things = 2;     // That stay put, for each disc; a frame reads them all.
constexpr std::size_t sample_size = 128;
constexpr double outliers = 0.02;     // Of the sample, at either end.
constexpr double spare_travel = 1.6;  // An impact may speed a disc up.
constexpr double cells_per_disc = 2;  // At the most, roughly.
constexpr double most_cover = 2;      // Times that the boxes of things may cover the discs, which each one searches.

// Before the middle two strips are halved.
constexpr std::size_t discs_per_strip = 2000;  // At the least, as is the next.
constexpr double halos_per_strip = 18;
constexpr std::size_t max_strips = 32;

// An error crosses the halo by a chain of impacts, each of which carries it up to a diameter and a frame's travel.
constexpr double ranges_in_a_halo = 2;
constexpr double radii_in_a_halo = 2;  // Of the largest disc, besides.

double quantile(std::span<double> values, double share) {
    const auto nth = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
    std::ranges::nth_element(values, nth);
    return *nth;
}

/// m^2 of `box`, counted once for each thing. A long slanted wall covers much.
double area_covered(const Box& box, const BoxGrid& things) {
    double area = 0;
    for (std::uint32_t place = 0; place < things.items().size(); ++place) {
        const Box own = things.reach(place).box();
        area += std::max(std::min(own.max.x, box.max.x) - std::max(own.min.x, box.min.x), 0.0) *
                std::max(std::min(own.max.y, box.max.y) - std::max(own.min.y, box.min.y), 0.0);
    }
    return area;
}

}  // namespace

bool FlightStepper::suits(const State& state, const Layout& layout) {
    if (layout.awake_discs.size() < fewest_discs || !layout.awake_points.empty() || !layout.awake_paths.empty() ||
        !layout.couplings.empty() || layout.dormant.items().size() > most_things * layout.awake_discs.size())
        return false;
    const auto is_held = [&](std::uint32_t body) { return state.remembered[body] != 0; };
    const auto is_still = [&](std::uint32_t body) {
        return state.motions[body].velocity == Vec2{} && layout.traits[body].pull == 0;
    };
    // Quick, since it reads the list in order; but sleepers count too.
    const bool may_be_held =
        std::reduce(state.remembered.begin(), state.remembered.end(), std::uint8_t{0}, std::bit_or{}) != 0;
    return !(may_be_held && std::ranges::any_of(layout.awake_discs, is_held)) &&
           !std::ranges::all_of(layout.awake_discs, is_still);
}

bool FlightStepper::step(const FlightFrame& frame, Workers& workers, Outcome& outcome, Findings& findings) {
    if (!lay_out(frame)) return false;
    start(frame, workers, outcome);
    double largest_radius = 0;
    streaks_.strays.clear();
    for (const Census& share : shares_.all()) {
        if (share.resisted) return false;
        largest_radius = std::max(largest_radius, share.largest_radius);
        streaks_.strays.insert(streaks_.strays.end(), share.strays.begin(), share.strays.end());
    }
    cut(largest_radius);
    if (!step_strips(frame, workers, outcome)) return false;
    if (!strips_agree()) {
        start(frame, workers, outcome);
        cuts_.edges.erase(cuts_.edges.begin() + 1, cuts_.edges.end() - 1);
        if (!step_strips(frame, workers, outcome)) return false;
    }
    gather(frame, outcome, findings);
    return true;
}

/// Fits the lattice to a sample of the discs. False if that shows already that islands would do better.
bool FlightStepper::lay_out(const FlightFrame& frame) {
    const std::span<const std::uint32_t> discs = frame.layout.awake_discs;
    for (Scratch<double>* values : {&xs_, &ys_, &ranges_}) values->clear();
    // The stride is odd, so that it does not keep step with a scene laid out in an even number of columns.
    for (std::size_t i = 0; i < discs.size(); i += (discs.size() / sample_size) | 1U) {
        if (frame.layout.traits[discs[i]].resisted) return false;
        const auto [position, velocity] = frame.state.motions[discs[i]];
        const double travel = std::max(std::abs(velocity.x), std::abs(velocity.y)) * frame.duration;
        xs_.push_back(position.x);
        ys_.push_back(position.y);
        ranges_.push_back(1.05 * frame.layout.traits[discs[i]].radius + spare_travel * travel);
    }
    const Box bulk{{quantile(xs_, outliers), quantile(ys_, outliers)},
                   {quantile(xs_, 1 - outliers), quantile(ys_, 1 - outliers)}};
    const Box box = widened(bulk, 2 * outliers * longer_side(bulk));
    const Vec2 extent = box.max - box.min;
    const double cells = cells_per_disc * static_cast<double>(discs.size());
    const double range = std::max(quantile(ranges_, 1 - outliers), std::sqrt(extent.x * extent.y / (2 * cells)));
    lattice_ = {.gravity = frame.state.settings.gravity,
                .duration = frame.duration,
                .is_swapped = extent.x > 1.5 * extent.y,  // Scenes are mostly written row by row, so prefer that.
                .origin = box.min,
                .range = range,
                .columns_per_metre = 0.999 / range};
    lattice_.columns = static_cast<std::uint32_t>(lattice_.turned(extent).x / range) + Lattice::min_columns;
    lattice_.lines = static_cast<std::uint32_t>(lattice_.turned(extent).y / (2 * range)) + 1;
    return area_covered(box, frame.layout.dormant) <= most_cover * extent.x * extent.y;
}

/// Finds each disc's streak, and where it ends if nothing strikes it.
void FlightStepper::start(const FlightFrame& frame, Workers& workers, Outcome& outcome) {
    const std::span<const std::uint32_t> discs = frame.layout.awake_discs;
    streaks_.streaks.resize(discs.size());
    streaks_.cells.resize(discs.size() + scan_overrun);
    shares_.resize(Workers::large_shares_of(discs.size()));
    in_shares(
        &workers, discs.size(), shares_.all().size(), [&](std::size_t share, std::size_t first, std::size_t last) {
            fly_freely(frame.state, frame.layout, lattice_, first, last, streaks_, outcome.motions, shares_[share]);
        });
    std::ranges::fill(outcome.remembered, 0);
}

/// Into strips of about as many discs each. Threads take them from both ends, so the middle two are halved, and a
/// thread on a slower core is not waited for as long.
void FlightStepper::cut(double largest_radius) {
    cuts_.halo = ranges_in_a_halo * lattice_.range + radii_in_a_halo * largest_radius;
    const double height = 2.0 * lattice_.lines * lattice_.range;
    const auto most = static_cast<double>(std::min(streaks_.streaks.size() / discs_per_strip, max_strips));
    const auto count =
        std::bit_floor(static_cast<std::size_t>(std::min(height / (halos_per_strip * cuts_.halo), most)));
    cuts_.edges.assign(1, -never);
    for (std::size_t half = 1; half < 2 * count; ++half) {
        if (half % 2 != 0 && (count < 4 || (half != count - 1 && half != count + 1))) continue;
        const double share = static_cast<double>(half) / static_cast<double>(2 * count);
        cuts_.edges.push_back(quantile(lattice_.is_swapped ? xs_ : ys_, share) - lattice_.turned(lattice_.origin).y);
    }
    cuts_.edges.push_back(never);
}

bool FlightStepper::step_strips(const FlightFrame& frame, Workers& workers, Outcome& outcome) {
    strips_.resize(cuts_.count());
    if (steppers_.size() < workers.count()) steppers_.resize(workers.count());
    workers.run(cuts_.count(), [&](std::size_t strip, std::size_t worker) {
        if (!steppers_[worker]) steppers_[worker] = std::make_unique<StripStepper>();
        steppers_[worker]->step(frame, lattice_, streaks_, cuts_, static_cast<std::uint32_t>(strip), outcome.motions,
                                strips_[strip]);
    });
    return std::ranges::all_of(strips_.all(), &StripFindings::is_plain);
}

/// A disc that neither strip saw struck has the same path in both.
bool FlightStepper::strips_agree() {
    const auto list = [&](Scratch<Visit>& all, RareScratch<Visit> StripFindings::* which) {
        all.clear();
        for (const StripFindings& strip : strips_.all())
            all.insert(all.end(), (strip.*which).begin(), (strip.*which).end());
        std::ranges::sort(all, stoppable(), [](const Visit& visit) { return std::pair(visit.strip, visit.body); });
    };
    list(made_, &StripFindings::made);
    list(received_, &StripFindings::received);
    return std::ranges::equal(made_, received_);
}

void FlightStepper::gather(const FlightFrame& frame, const Outcome& outcome, Findings& findings) const {
    for (const StripFindings& strip : strips_.all()) {
        findings.events.insert(findings.events.end(), strip.events.begin(), strip.events.end());
        findings.waypoints.insert(findings.waypoints.end(), strip.waypoints.begin(), strip.waypoints.end());
    }
    if (!frame.traces_paths) return;
    // Without a waypoint at its end, a path's last leg counts as straight.
    for (const std::uint32_t body : frame.layout.awake_discs) {
        const Vec2 acceleration = frame.layout.traits[body].acceleration;
        if (acceleration != Vec2{})
            findings.waypoints.add({body, frame.duration, outcome.motions[body].position, acceleration});
    }
}

}  // namespace tautline::physics
