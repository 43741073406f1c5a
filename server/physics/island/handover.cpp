#include "server/physics/island/handover.hpp"

#include <cassert>

namespace tautline::physics {
namespace {

constexpr double overrun = 1e-6;     // Of its radius: how far past an end a disc has surely left the face.
constexpr double least_way = 0.05;   // Of a wall's length.
constexpr double widest_hop = 0.02;  // rad of an arc; see `Handover::stay`.

}  // namespace

void Handover::start_substep() {
    if (!movers_.frame().layout.walls.has_tracks()) return;
    rows_.for_each_wall_row([&](const RowRef& row) {
        const Link& link = links_[row.link()];
        if (!row.is_bound() || !is_track(link) || !is_sliding(link, row.normal())) return;
        // On the way round a joint, the last force may be that of the face, and no end lies ahead to take it off.
        Mover& disc = movers_[link.b];
        if (WallShapes::is_straight(link.source) && links_.walls().curvature(link, disc.path.position) != 0) {
            set_force(link, 0, 0);
            holds_.steer(link.b, disc);
        }
        if (row[&RowBlock::force] == 0) row.set_bound(false);
        rows_.sections()[link.section].due.push_back(row.link());
    });
}

bool Handover::is_passing(const Link& link) const {
    return applies(link, links_.gap_of(link, links_.line_of(link, clock_.now).position).normal);
}

/// A disc that is about to turn back, or is lodged in a heap, is left to the solver.
bool Handover::is_sliding(const Link& link, Vec2 normal) const {
    const Mover& disc = movers_[link.b];
    if (disc.held() && holds_.is_heap() && rows_.supports[link.b].x >= 2) return false;
    const Parabola path = disc.path_from(clock_.now);
    return std::abs(cross(normal, path.velocity)) >
           std::abs(cross(normal, path.acceleration)) * (clock_.substep / 2) + links_.speed_noise(link);
}

double Handover::time_on_track(const Link& link) const {
    const Mover& disc = movers_[link.b];
    const Parabola path = disc.path_from(clock_.now);
    const Vec2 normal = links_.gap_of(link, path.position).normal;
    if (!is_sliding(link, normal)) return never;
    // One that is knocked off the inside of an arc may cross it and strike it again, which a bound link would miss.
    const double leaving = dot(normal, path.velocity);
    const double whirl = links_.walls().curvature(link, path.position) * length_squared(path.velocity);
    if (leaving > row_of(link, rows_)[&RowBlock::rest_speed] + links_.speed_noise(link) &&
        2 * leaving < whirl * (clock_.substep_end - clock_.now)) {
        return 0;
    }
    return links_.walls().time_to_pass_an_end(link, path, overrun * disc.radius + 4 * rest::noise_in(path.position));
}

double Handover::stay(const Link& link, Vec2 normal) const {
    const Mover& disc = movers_[link.b];
    const WallShapes::Course& course = links_.walls().course(link);
    // In a hollow, a disc's centre has less far to go from joint to joint than the wall is long.
    double way = std::max(course.length - course.bend * disc.radius, least_way * course.length);
    if (WallShapes::is_arc_face(link.source))
        way = std::min(way, widest_hop / std::abs(links_.walls().curvature(link, disc.path.position)));
    return std::min(way / (std::abs(cross(normal, disc.path.velocity)) * clock_.substep), 1.0);
}

void Handover::let_go(const Link& link, Vec2 normal) {
    const Mover& disc = movers_[link.b];
    if (!disc.held()) return;
    const double noise = links_.speed_noise(link);
    links_.for_each_of(link.b, [&](std::uint32_t index) {
        const Link& other = links_[index];
        spend(4);
        if (other.kind != LinkKind::wall) return;
        const RowRef row = row_of(other, rows_);
        if (!row.is_bound() || (&other != &link && dot(row.normal(), normal) < gentle_cosine)) return;
        set_force(other, 0, 0);
        // Both walls of a joint have its end. Were one of them unbound, the disc would strike that straight away.
        if (&other == &link || dot(row.normal(), disc.path.velocity) > noise) row.set_bound(false);
    });
}

void Handover::take_up(const Link& link, Vec2 normal) {
    Mover& disc = movers_[link.b];
    assert(disc.clock == clock_.now && row_of(link, rows_).is_bound() && "a wall takes up a disc that has met it");
    const double slip = cross(normal, disc.path.velocity);
    const double way = slip < 0 ? -1 : 1;
    // The hop that a joint gives is too small to follow here, but it is not lost: it would speed the disc up on
    // landing.
    const double hop = std::clamp(dot(normal, disc.path.velocity), 0.0, way * slip * links_.walls().course(link).bend);
    disc.path.velocity = perpendicular(normal) * (way * std::sqrt(slip * slip + hop * hop));

    const double pressing = links_.walls().curvature(link, disc.path.position) * slip * slip -
                            dot(normal, rows_.weights[link.b] + holds_[link.b].link_acceleration);
    const double force = std::max(pressing, 0.0) / disc.inverse_mass;
    set_force(link, force, -way * row_of(link, rows_)[&RowBlock::friction] * force);
}

void Handover::set_force(const Link& link, double force, double side_force) {
    const RowRef row = row_of(link, rows_);
    const auto whole = [&] {
        return row.normal() * row[&RowBlock::force] + perpendicular(row.normal()) * row[&RowBlock::side_force];
    };
    const Vec2 before = whole();
    row[&RowBlock::force] = force;
    row.set(&RowBlock::side_force, side_force);
    holds_[link.b].link_acceleration += (whole() - before) * movers_[link.b].inverse_mass;
}

}  // namespace tautline::physics
