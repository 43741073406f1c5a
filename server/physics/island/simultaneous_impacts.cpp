#include "server/physics/island/simultaneous_impacts.hpp"

#include <algorithm>
#include <utility>

#include "server/physics/island/impact_law.hpp"
#include "server/physics/island/twins.hpp"

namespace tautline::physics {
namespace {

/// What `impact_law` works on.
struct PairHits {
    Problem& problem;
    std::span<const Hit> hits;

    [[nodiscard]] const Hit& hit(const Row& row) const { return hits[row.source]; }
    [[nodiscard]] double shortfall(const Row& row) const { return problem.shortfall(row); }
    [[nodiscard]] double slip(const Row& row) const { return cross(row.normal, problem.relative_velocity(row)); }
    static double side_mass(const Row& row) { return row.mass; }
    void set_impulses(Row& row, double impulse, double side) const { problem.set_impulses(row, impulse, side); }
};

/// The law of impact for one link.
void strike(Movers& movers, const Links& links, Hit& hit) {
    const Link& link = links[hit.link];
    Mover& a = movers[link.a];
    Mover& b = movers[link.b];
    const impact_law::Impulse impulse = impact_law::lone_impulse(hit.normal, b.path.velocity - a.path.velocity,
                                                                 1 / (a.inverse_mass + b.inverse_mass), hit.material);
    hit.impulse = impulse.along_normal;
    a.path.velocity -= impulse.whole * a.inverse_mass;
    b.path.velocity += impulse.whole * b.inverse_mass;
}

}  // namespace

void SimultaneousImpacts::solve(Movers& movers, const Links& links, std::span<Hit> hits) {
    if (hits.size() <= 1) {
        for (Hit& hit : hits) strike(movers, links, hit);
        return;
    }
    spend(200 * hits.size());
    gather(movers, links, hits);
    std::vector<Row>& rows = problem_.rows;
    const auto cluster_of = [&](const Row& row) { return clusters_.root(std::max(row.a, row.b)); };
    std::ranges::sort(rows, stoppable(), [&](const Row& row) { return std::pair(cluster_of(row), row.source); });
    for (std::size_t first = 0, last = 1; first < rows.size(); first = last++) {
        while (last < rows.size() && cluster_of(rows[last]) == cluster_of(rows[first])) ++last;
        const PairHits cluster{problem_, hits};
        impact_law::resolve(cluster, std::span(rows).subspan(first, last - first));
    }
    for (const Row& row : rows) hits[row.source].impulse = row.impulse;
    share_among_twins(links, hits);
    for (std::size_t i = 1; i < mover_of_.size(); ++i)
        movers[mover_of_[i]].path.velocity = problem_.particles[i].velocity;
}

void SimultaneousImpacts::gather(Movers& movers, const Links& links, std::span<const Hit> hits) {
    problem_.particles.assign(1, {});
    problem_.rows.clear();
    problem_.rows.expect(hits.size());
    mover_of_.assign(1, 0);
    fastest_.assign(1, 0);
    const std::uint32_t ground_mark = movers.fresh_mark();  // Each particle takes the next.
    const auto particle_for = [&](std::uint32_t index, double speed) {
        if (index == 0) return 0U;
        Mover& mover = movers[index];
        if (mover.mark < ground_mark) {
            mover.mark = movers.fresh_mark();
            mover_of_.push_back(index);
            fastest_.push_back(0);
            problem_.particles.push_back({mover.path.velocity, mover.inverse_mass});
        }
        const std::uint32_t particle = mover.mark - ground_mark;
        fastest_[particle] = std::max(fastest_[particle], speed);
        return particle;
    };
    for (std::uint32_t i = 0; i < hits.size(); ++i) {
        abandon_if_stopped();
        const Link& link = links[hits[i].link];
        problem_.rows.push_back({.a = particle_for(link.a, hits[i].speed),
                                 .b = particle_for(link.b, hits[i].speed),
                                 .normal = hits[i].normal,
                                 .mass = 1 / (movers[link.a].inverse_mass + movers[link.b].inverse_mass),
                                 .friction = hits[i].material.friction,
                                 .weight = 1 / hits[i].speed,
                                 .source = i});
    }
    std::erase_if(problem_.rows, [&](const Row& row) {
        return hits[row.source].speed < impact_law::slow_share * std::max(fastest_[row.a], fastest_[row.b]);
    });
    clusters_.reset(mover_of_.size());
    for (const Row& row : problem_.rows) {
        if (row.a != 0 && row.b != 0) clusters_.join(row.a, row.b);
    }
}

}  // namespace tautline::physics
