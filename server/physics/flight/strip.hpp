#pragma once

#include <cstdint>

#include "server/physics/island/frame.hpp"
#include "server/physics/scratch.hpp"

namespace tautline::physics {

/// A frame in which every awake body is a disc in free flight, as each of its strips sees it.
struct FlightFrame {
    const State& state;
    const Layout& layout;
    double start;     ///< World time, s.
    double duration;  ///< s
    bool reports_events;
    bool traces_paths;  ///< As in Frame.
};

/// A disc that was struck, and that reached into a strip which it did not start in.
struct Visit {
    std::uint32_t strip = 0;
    std::uint32_t body = 0;
    Motion end;

    bool operator==(const Visit&) const = default;
};

/// Cuts the plane into strips along a Lattice's lines. All are in m on its y.
struct Cuts {
    double halo = 0;        ///< Beyond its edges, within which a strip steps its neighbours' discs too.
    Scratch<double> edges;  ///< Rising from `-never` to `never`.

    [[nodiscard]] std::size_t count() const { return edges.size() - 1; }
    [[nodiscard]] bool holds(std::size_t strip, float y) const { return y >= edges[strip] && y < edges[strip + 1]; }
    [[nodiscard]] bool touches(std::size_t strip, float low, float high) const {
        return high >= edges[strip] && low <= edges[strip + 1];
    }
};

/// What stepping a strip turned up, besides the motions of the discs that start in it.
struct alignas(64) StripFindings {
    bool is_plain = false;  ///< Every impact was a lone bounce. If not, the rest means nothing.
    RareScratch<Event> events;
    RareScratch<Waypoint> waypoints;
    RareScratch<Visit> made;      ///< By its own discs.
    RareScratch<Visit> received;  ///< From the discs of its halo.
};

}  // namespace tautline::physics
