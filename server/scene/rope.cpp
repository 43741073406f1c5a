#include "server/scene/rope.hpp"

namespace tautline::scene {

RopeLayout lay_out_rope(const RopeTip& a, const RopeTip& b, std::size_t bead_count, double length) {
    const double radius_a = a.body_radius.value_or(0);
    const double radius_b = b.body_radius.value_or(0);
    const std::size_t links_before_first_bead = a.body_radius ? 1 : 0;
    const std::size_t link_count = links_before_first_bead + bead_count - (b.body_radius ? 0 : 1);

    RopeLayout layout;
    layout.spacing = (length - radius_a - radius_b) / static_cast<double>(link_count);
    layout.link_lengths.assign(link_count, layout.spacing);
    layout.link_lengths.front() += radius_a;
    layout.link_lengths.back() += radius_b;

    // A rope longer than the gap is gathered between the rims, so that no bead starts inside a body.
    const Vec2 span = b.position - a.position;
    const double distance = tautline::length(span);
    const bool rims_are_apart = distance > radius_a + radius_b;
    const Vec2 start = rims_are_apart ? a.position + span * (radius_a / distance) : a.position;
    const Vec2 end = rims_are_apart ? b.position - span * (radius_b / distance) : b.position;
    for (std::size_t bead = 0; bead < bead_count; ++bead) {
        const double share = static_cast<double>(links_before_first_bead + bead) / static_cast<double>(link_count);
        layout.beads.push_back(start + (end - start) * share);
    }
    return layout;
}

}  // namespace tautline::scene
