#include "server/physics/coupling/coupled_impacts.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "server/physics/island/impact_law.hpp"
#include "server/physics/solver/direct_solver.hpp"

namespace tautline::physics {
namespace {

constexpr int refinements = 3;    // Each leaves a ten-thousandth of the rods' give.
constexpr double blocked = 1e-7;  // Of the response of a hit's bodies if they were loose: rods hold them fast.

}  // namespace

void CoupledImpacts::find_frames() {
    frame_of_ = {};
    if (rods_.all().empty()) return;
    spend(10 * movers_.size() + 20 * rods_.all().size());
    const auto is_free = [&](const Hook& end) { return movers_[end.mover].inverse_mass > 0; };
    sets_.reset(movers_.size());
    for (const Rods::Loaded& rod : rods_.all()) {
        if (is_free(rod.ends.a) && is_free(rod.ends.b)) sets_.join(rod.ends.a.mover, rod.ends.b.mover);
    }
    frame_of_ = sets_.flatten();
    // A counting sort, as in Partition. Rods with no free end go to the ground's frame, which nothing strikes.
    const auto frame_of = [&](const Rods::Loaded& rod) {
        return is_free(rod.ends.a) ? frame_of_[rod.ends.a.mover]
                                   : frame_of_[is_free(rod.ends.b) ? rod.ends.b.mover : 0];
    };
    frame_starts_.assign(movers_.size() + 2, 0);
    for (const Rods::Loaded& rod : rods_.all()) ++frame_starts_[frame_of(rod) + 2];
    std::partial_sum(frame_starts_.begin(), frame_starts_.end(), frame_starts_.begin());
    rods_by_frame_.resize(rods_.all().size());
    for (std::uint32_t rod = 0; rod < rods_.all().size(); ++rod)
        rods_by_frame_[frame_starts_[frame_of(rods_.all()[rod]) + 1]++] = rod;
}

std::span<const std::uint32_t> CoupledImpacts::rods_of_frame(std::uint32_t mover) const {
    if (frame_of_.empty() || mover == 0) return {};
    const std::uint32_t frame = frame_of_[mover];
    return std::span(rods_by_frame_).subspan(frame_starts_[frame], frame_starts_[frame + 1] - frame_starts_[frame]);
}

bool CoupledImpacts::strikes_a_frame(std::span<const Hit> hits) const {
    return !frame_of_.empty() && std::ranges::any_of(hits, [&](const Hit& hit) {
        return !rods_of_frame(links_[hit.link].a).empty() || !rods_of_frame(links_[hit.link].b).empty();
    });
}

void CoupledImpacts::solve(std::span<Hit> hits, std::span<Hit> snaps) {
    first_mark_ = movers_.fresh_mark() + 1;  // Each particle takes the next.
    mover_of_.clear();
    blows_.clear();
    terms_.clear();
    double fastest = 0;
    for (const std::span<Hit> some : {hits, snaps}) {
        for (const Hit& hit : some) fastest = std::max(fastest, hit.speed);
    }
    for (Hit& hit : hits) {
        const Link& link = links_[hit.link];
        const double slip = cross(hit.normal, movers_[link.b].path.velocity - movers_[link.a].path.velocity);
        if (hit.speed >= impact_law::slow_share * fastest)
            add_blow(hit, std::array{Term{link.a, -hit.normal}, Term{link.b, hit.normal}}, slip);
    }
    for (Hit& snap : snaps) {
        if (snap.speed >= impact_law::slow_share * fastest)
            add_blow(snap, rows_.coupled.terms_of(rows_.coupled.rows[snap.link]), 0);
    }
    take_in_frames();
    factorise();
    make_frames_rigid();
    for (Blow& blow : blows_) {
        blow.mass = respond(blow.pushes, false, blow.response);
        if (blow.friction > 0) blow.side_mass = respond(blow.pushes, true, blow.side_response);
        if (blow.side_mass == never)
            blow = {.hit = blow.hit, .pushes = blow.pushes, .response = blow.response, .mass = blow.mass};
        blow.first_slip = slip(blow);
        blow.hit->speed = blow.mass < never && shortfall(blow) > blocked * blow.hit->speed ? shortfall(blow) : 0;
        blow.weight = 1 / blow.hit->speed;
    }
    take_changes();
    std::erase_if(blows_, [](const Blow& blow) { return blow.hit->speed == 0; });
    if (blows_.empty()) return;
    impact_law::resolve(*this, std::span<Blow>(blows_));
    for (const Blow& blow : blows_) blow.hit->impulse = blow.impulse;
    take_changes();
}

void CoupledImpacts::take_changes() {
    for (std::size_t i = 0; i < mover_of_.size(); ++i)
        movers_[mover_of_[i]].path.velocity += std::exchange(changes_[i], {});
}

/// The paths only come near to keeping the rods' lengths, and a body that has just been pushed may not at all. A blow
/// that answered such a speed would make energy, so the rods take it away first.
void CoupledImpacts::make_frames_rigid() {
    changes_.assign(mover_of_.size(), {});
    if (edges_.empty()) return;
    solve_frames({}, false, stretching_);
    changes_.assign(answer_.begin(), answer_.end());
}

/// Leaves in `answer_` the changes of velocity for a unit impulse, with which the rods also stop `stretching` (m/s), if
/// that is given.
void CoupledImpacts::solve_frames(std::span<const Term> pushes, bool sideways, std::span<const double> stretching) {
    const auto stretching_of = [&](std::size_t rod) { return stretching.empty() ? 0 : stretching[rod]; };
    rod_impulses_.assign(edges_.size(), 0);
    for (int i = 0; i < refinements; ++i) {
        spend(matrix_.work() + 20 * edges_.size() + 10 * mover_of_.size());
        answer_.assign(mover_of_.size(), {});
        for (const Term& push : pushes)
            answer_[push.point] += sideways ? perpendicular(push.direction) : push.direction;
        for (std::size_t rod = 0; rod < edges_.size(); ++rod) {
            rod_impulses_[rod] += stiffness_ * stretching_of(rod);
            answer_[edges_[rod].second] -= directions_[rod] * rod_impulses_[rod];
            if (edges_[rod].first != BlockCholesky::fixed)
                answer_[edges_[rod].first] += directions_[rod] * rod_impulses_[rod];
        }
        matrix_.solve(answer_);
        for (std::size_t rod = 0; rod < edges_.size(); ++rod) {
            const auto [first, second] = edges_[rod];
            const Vec2 across = answer_[second] - (first == BlockCholesky::fixed ? Vec2{} : answer_[first]);
            rod_impulses_[rod] += stiffness_ * dot(directions_[rod], across);
        }
    }
}

void CoupledImpacts::add_blow(Hit& hit, std::span<const Term> pushes, double slip) {
    spend(200 + 20 * pushes.size());
    const std::size_t first = terms_.size();
    for (const Term& push : pushes) {
        if (movers_[push.point].inverse_mass > 0) terms_.add({particle_for(push.point), push.direction});
    }
    blows_.add(
        {.hit = &hit, .pushes = {first, terms_.size() - first}, .first_slip = slip, .friction = hit.material.friction});
}

std::uint32_t CoupledImpacts::particle_for(std::uint32_t mover) {
    Mover& own = movers_[mover];
    if (own.inverse_mass == 0) return BlockCholesky::fixed;
    if (own.mark < first_mark_) {
        own.mark = movers_.fresh_mark();
        mover_of_.push_back(mover);
        movers_.advance(own, clock_.now);
    }
    return own.mark - first_mark_;
}

/// Those that are too large are left out, and their rods take up the blow when the sub-step is solved.
void CoupledImpacts::take_in_frames() {
    frames_.clear();
    edges_.clear();
    directions_.clear();
    stretching_.clear();
    for (const std::uint32_t mover : mover_of_) {
        if (!rods_of_frame(mover).empty()) frames_.push_back(frame_of_[mover]);
    }
    std::ranges::sort(frames_, stoppable());
    frames_.erase(std::ranges::unique(frames_).begin(), frames_.end());
    for (const std::uint32_t frame : frames_) {
        if (mover_of_.size() + rods_of_frame(frame).size() / 2 > DirectSolver::max_particles) continue;
        for (const std::uint32_t index : rods_of_frame(frame)) {
            const Rods::Loaded& rod = rods_.all()[index];
            const std::uint32_t a = particle_for(rod.ends.a.mover);
            const std::uint32_t b = particle_for(rod.ends.b.mover);
            const Parabola line =
                line_between(movers_[rod.ends.a.mover].path_from(clock_.now),
                             movers_[rod.ends.b.mover].path_from(clock_.now), rod.ends.b.offset - rod.ends.a.offset);
            const Vec2 direction = line.position == Vec2{} ? rod.direction : line.position / length(line.position);
            const bool is_turned = b == BlockCholesky::fixed;
            edges_.push_back(is_turned ? std::pair(b, a) : std::pair(a, b));
            directions_.push_back(is_turned ? -direction : direction);
            stretching_.push_back(dot(direction, line.velocity));
        }
    }
}

void CoupledImpacts::factorise() {
    if (edges_.empty()) return;
    masses_.clear();
    for (const std::uint32_t mover : mover_of_) masses_.push_back(1 / movers_[mover].inverse_mass);
    matrix_.analyse(static_cast<std::uint32_t>(masses_.size()), edges_);
    spend(5 * matrix_.work() + masses_.size() * masses_.size() / 8 + 30 * edges_.size());
    if (matrix_.work() > BlockCholesky::max_work) return edges_.clear();
    stiffness_ = DirectSolver::stiffness_among(masses_);
    matrix_.start(masses_);
    for (std::size_t rod = 0; rod < edges_.size(); ++rod) matrix_.add_spring(rod, directions_[rod], stiffness_);
    matrix_.factorise();
}

/// Lists the response to a unit impulse, along a hit or across it. Returns the mass (kg) that the impulse meets, which
/// is `never` if the rods hold it fast.
double CoupledImpacts::respond(const Run& pushes, bool sideways, Run& response) {
    const auto way_of = [&](const Term& push) { return sideways ? perpendicular(push.direction) : push.direction; };
    const auto loose = [&](const Term& push) { return way_of(push) * movers_[mover_of_[push.point]].inverse_mass; };
    response.first = terms_.size();
    double free = 0;
    for (const Term& push : terms_of(pushes)) free += dot(way_of(push), loose(push));
    double held = free;
    if (edges_.empty()) {
        for (std::size_t i = pushes.first; i < pushes.first + pushes.count; ++i)
            terms_.add(Term{terms_[i].point, loose(terms_[i])});
    } else {
        solve_frames(terms_of(pushes), sideways, {});
        held = 0;
        for (const Term& push : terms_of(pushes)) held += dot(way_of(push), answer_[push.point]);
        for (std::uint32_t particle = 0; particle < answer_.size(); ++particle) {
            if (answer_[particle] != Vec2{}) terms_.add({particle, answer_[particle]});
        }
        require_room(terms_.size(), movers_.frame().limits.outsiders);
    }
    response.count = terms_.size() - response.first;
    return held > blocked * free ? 1 / held : never;
}

double CoupledImpacts::shortfall(const Blow& blow) const {
    double speed = blow.hit->speed;
    for (const Term& push : terms_of(blow.pushes)) speed -= dot(push.direction, changes_[push.point]);
    return speed;
}

double CoupledImpacts::slip(const Blow& blow) const {
    double speed = blow.first_slip;
    for (const Term& push : terms_of(blow.pushes)) speed += cross(push.direction, changes_[push.point]);
    return speed;
}

void CoupledImpacts::set_impulses(Blow& blow, double impulse, double side_impulse) {
    spend(blow.response.count + blow.side_response.count);
    for (const Term& term : terms_of(blow.response)) changes_[term.point] += term.direction * (impulse - blow.impulse);
    for (const Term& term : terms_of(blow.side_response))
        changes_[term.point] += term.direction * (side_impulse - blow.side_impulse);
    blow.impulse = impulse;
    blow.side_impulse = side_impulse;
}

}  // namespace tautline::physics
