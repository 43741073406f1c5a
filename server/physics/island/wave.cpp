#include "server/physics/island/wave.hpp"

namespace tautline::physics {
namespace {

/// A hit this much slower than another on the same body waits its turn. Lumped in, it would ruin a Newton's cradle.
constexpr double slow_share = 0.1;

constexpr double precision = 1e-13;  // Of a hit's speed.

std::size_t sweeps_for(std::size_t rows) { return std::clamp<std::size_t>(2000 / rows, 4, 400); }

/// The law of impact for one link.
void strike(Island& island, Hit& hit) {
    const Link& link = island.links[hit.link];
    Mover& a = island.movers[link.a];
    Mover& b = island.movers[link.b];
    const double mass = 1 / (a.inverse_mass + b.inverse_mass);
    hit.impulse = (1 + hit.material.restitution) * hit.speed * mass;
    const double grip = hit.material.friction * hit.impulse;
    const double side = std::clamp(-cross(hit.normal, b.path.velocity - a.path.velocity) * mass, -grip, grip);
    const Vec2 impulse = hit.normal * hit.impulse + perpendicular(hit.normal) * side;
    a.path.velocity -= impulse * a.inverse_mass;
    b.path.velocity += impulse * b.inverse_mass;
}

}  // namespace

void WaveSolver::solve(Island& island, std::span<Hit> hits) {
    if (hits.size() <= 1) {
        for (Hit& hit : hits) strike(island, hit);
        return;
    }
    gather(island, hits);
    std::vector<Row>& rows = problem_.rows;
    const auto cluster_of = [&](const Row& row) { return clusters_.root(std::max(row.a, row.b)); };
    std::ranges::sort(rows, {}, [&](const Row& row) { return std::pair(cluster_of(row), row.source); });
    for (std::size_t first = 0, last = 1; first < rows.size(); first = last++) {
        while (last < rows.size() && cluster_of(rows[last]) == cluster_of(rows[first])) ++last;
        const std::span<Row> cluster = std::span(rows).subspan(first, last - first);
        stop(cluster);
        bounce(hits, cluster);
        rub(cluster);
    }
    for (const Row& row : rows) hits[row.source].impulse = row.impulse;
    for (std::size_t i = 1; i < movers_.size(); ++i)
        island.movers[movers_[i]].path.velocity = problem_.particles[i].velocity;
}

void WaveSolver::gather(Island& island, std::span<const Hit> hits) {
    problem_.particles.assign(1, {});
    problem_.rows.clear();
    movers_.assign(1, 0);
    fastest_.assign(1, 0);
    const std::uint32_t ground_mark = island.fresh_mark();  // Each particle takes the next.
    const auto enlist = [&](std::uint32_t index, double speed) {
        if (index == 0) return 0U;
        Mover& mover = island.movers[index];
        if (mover.mark < ground_mark) {
            mover.mark = island.fresh_mark();
            movers_.push_back(index);
            fastest_.push_back(0);
            problem_.particles.push_back({mover.path.velocity, mover.inverse_mass});
        }
        const std::uint32_t particle = mover.mark - ground_mark;
        fastest_[particle] = std::max(fastest_[particle], speed);
        return particle;
    };
    for (std::uint32_t i = 0; i < hits.size(); ++i) {
        const Link& link = island.links[hits[i].link];
        problem_.rows.push_back({.a = enlist(link.a, hits[i].speed),
                                 .b = enlist(link.b, hits[i].speed),
                                 .normal = hits[i].normal,
                                 .mass = 1 / (island.movers[link.a].inverse_mass + island.movers[link.b].inverse_mass),
                                 .friction = hits[i].material.friction,
                                 .weight = 1 / hits[i].speed,
                                 .source = i});
    }
    std::erase_if(problem_.rows, [&](const Row& row) {
        return hits[row.source].speed < slow_share * std::max(fastest_[row.a], fastest_[row.b]);
    });
    clusters_.reset(movers_.size());
    for (const Row& row : problem_.rows) {
        if (row.a != 0 && row.b != 0) clusters_.join(row.a, row.b);
    }
}

void WaveSolver::stop(std::span<Row> rows) {
    double change = 1;
    for (std::size_t sweep = 0; sweep < sweeps_for(rows.size()) && change > precision; ++sweep) {
        change = 0;
        for (Row& row : rows) {
            const double impulse = std::max(row.impulse + problem_.shortfall(row) * row.mass, 0.0);
            change = std::max(change, std::abs(impulse - row.impulse) / row.mass * row.weight);
            problem_.set_impulses(row, impulse, 0);
        }
    }
}

/// Impulses J that change the closing speeds from u to u' change the energy by -J (u + u') / 2. That sum is used to
/// keep the energy right where the sweeps fell short, and to catch unlike restitutions adding some.
void WaveSolver::bounce(std::span<const Hit> hits, std::span<Row> rows) {
    const auto scale_by = [&](auto factor) {
        for (Row& row : rows) problem_.set_impulses(row, row.impulse * factor(row), 0);
    };
    const auto share_that_stops = [&] {
        double before = 0;
        double after = 0;
        for (const Row& row : rows) {
            before += row.impulse * hits[row.source].speed;
            after += row.impulse * problem_.shortfall(row);
        }
        return before > after ? before / (before - after) : 1;
    };
    const double share = share_that_stops();
    scale_by([&](const Row& row) { return share * (1 + hits[row.source].material.restitution); });
    const double most = 2 * share_that_stops();
    if (most < 1) scale_by([&](const Row&) { return most; });
}

void WaveSolver::rub(std::span<Row> rows) {
    double change = 1;
    for (std::size_t sweep = 0; sweep < sweeps_for(rows.size()) && change > precision; ++sweep) {
        change = 0;
        for (Row& row : rows) {
            const double grip = row.friction * row.impulse;
            const double slip = cross(row.normal, problem_.relative_velocity(row));
            const double side = std::clamp(row.side_impulse - slip * row.mass, -grip, grip);
            change = std::max(change, std::abs(side - row.side_impulse) / row.mass * row.weight);
            problem_.set_impulses(row, row.impulse, side);
        }
    }
}

}  // namespace tautline::physics
