#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "server/physics/island/links/links.hpp"

namespace tautline::physics {

/// Sweeps give a snap to the first of several strings that pull the same bodies the same way. This shares it among
/// them. A `Snap` has a `link`, its `normal` and an `impulse`.
template <class Snap>
void share_among_twins(const Links& links, std::span<Snap> snaps) {
    constexpr std::size_t most = 32;   // Each is compared with every other.
    constexpr double parallel = 1e-6;  // rad
    if (snaps.size() > most) return;
    for (const Snap& snap : snaps) {
        const Link& link = links[snap.link];
        if (links.touches(link)) continue;
        const auto is_twin = [&](const Snap& other) {
            const Link& twin = links[other.link];
            return twin.kind == link.kind && std::minmax(twin.a, twin.b) == std::minmax(link.a, link.b) &&
                   length(snap.normal - (twin.a == link.a ? other.normal : -other.normal)) < parallel;
        };
        double sum = 0;
        for (const Snap& other : snaps) sum += is_twin(other) ? other.impulse : 0;
        const double share = sum / static_cast<double>(std::ranges::count_if(snaps, is_twin));
        for (Snap& other : snaps) other.impulse = is_twin(other) ? share : other.impulse;
    }
}

}  // namespace tautline::physics
