#include "server/physics/island/impacts.hpp"

namespace tautline::physics {
namespace {

constexpr double same_instant = 1e-11;  // s
constexpr double just_begun = 0.02;     // Of a sub-step: an impact this early counts as being at its start.

// Predictions in a frame, after which each link may bounce only a few times, and after twice as many not at all.
constexpr std::size_t base_budget = 40'000;
constexpr std::size_t budget_per_link = 24;
constexpr std::uint16_t impacts_when_over_budget = 2;

// A light ball rattling between heavy ones rightly needs thousands of elastic impacts. With losses, a few times
// 1 / (1 - e) leave next to nothing, and the rest would be an inelastic collapse.
constexpr double max_impacts = 4096;
constexpr double impacts_per_loss = 8;

// Links solved in a frame for the sake of cuts. The more elastic an impact, the more an error in its energy shows.
constexpr std::size_t cut_budget = 64;
constexpr std::size_t elastic_cut_budget = 2000;
constexpr double elastic = 0.85;

constexpr auto later = [](const auto& a, const auto& b) {
    return a.time != b.time ? a.time > b.time : a.link > b.link;
};

}  // namespace

void Impacts::start() {
    queue_.clear();
    work_ = cut_work_ = 0;
    budget_ = base_budget + budget_per_link * island_.links.size();
    for (std::uint32_t i = 0; i < island_.links.size(); ++i) {
        if (!island_.links[i].watched) predict(i);
    }
}

void Impacts::predict_watched() {
    for (const std::uint32_t index : island_.watched) predict(index);
}

void Impacts::predict(std::uint32_t index) {
    Link& link = island_.links[index];
    ++link.stamp;
    const double horizon = (link.watched ? island_.substep_end : island_.frame().duration) - island_.now;
    const double delay = link.bound ? time_to_jolt(link) : time_to_close(link, horizon);
    if (delay <= horizon) push({island_.now + delay, index, link.stamp});
}

double Impacts::time_to_close(const Link& link, double horizon) const {
    const Parabola line = island_.line_of(link);
    if (link.watched && is_buried(island_, link, line.velocity)) return never;
    const double touch = island_.touch(link);
    if (link.kind == LinkKind::wall) return island_.wall(link).time_of_impact(line, link.span, touch, horizon);
    return time_to_circle(line, link.span, link.is_string() ? -1 : 1, touch, horizon);
}

/// A bound link has an impact only when something has knocked it shut: that is what carries a Newton's cradle.
double Impacts::time_to_jolt(const Link& link) const {
    if ((link.force > 0 && link.restitution == 0) || is_spent(link)) return never;
    const Parabola line = island_.line_of(link);
    const double speed = -dot(link.normal, line.velocity);
    if (speed <= island_.rest_speed(link, island_.pressing(link, link.normal, line))) return never;
    if (link.force > 0) return is_buried(island_, link, line.velocity) ? never : 0;
    return time_to_close(link, island_.substep_end - island_.now);
}

bool Impacts::is_spent(const Link& link) const {
    if (work_ > budget_) return work_ > 2 * budget_ || link.impacts >= impacts_when_over_budget;
    return link.impacts >= max_impacts || link.impacts * (1 - link.restitution) >= impacts_per_loss;
}

void Impacts::push(const Entry& entry) {
    queue_.push_back(entry);
    std::ranges::push_heap(queue_, later);
}

void Impacts::run() {
    while (pop_wave() && !cut_before_wave()) take_wave();
    island_.now = island_.substep_end;
}

/// Moves the clock to the next impact of this sub-step, and collects all that happen at that instant.
bool Impacts::pop_wave() {
    wave_.clear();
    double until = island_.substep_end;
    while (!queue_.empty() && queue_.front().time <= until) {
        std::ranges::pop_heap(queue_, later);
        const Entry entry = queue_.back();
        queue_.pop_back();
        if (entry.stamp != island_.links[entry.link].stamp) continue;
        if (wave_.empty()) {
            island_.now = std::max(island_.now, entry.time);
            until = island_.now + same_instant;
        }
        wave_.push_back(entry);
    }
    return !wave_.empty();
}

bool Impacts::cut_before_wave() {
    if (island_.now - island_.substep_start <= just_begun * island_.substep) return false;
    const auto deserves_cut = [&](const Entry& entry) {
        const Link& link = island_.links[entry.link];
        if (cut_work_ + island_.watched.size() > (link.restitution > elastic ? elastic_cut_budget : cut_budget))
            return false;
        if (link.watched) return true;
        if (link.restitution == 1) return false;
        // A link that is about to come to rest does best to start a sub-step of its own.
        const Parabola line = island_.line_of(link);
        const Vec2 normal = island_.gap_of(link, line.position).normal;
        return -dot(normal, line.velocity) * link.restitution <=
               island_.rest_speed(link, island_.pressing(link, normal, line));
    };
    if (std::ranges::none_of(wave_, deserves_cut)) return false;
    cut_work_ += island_.watched.size() + 1;
    island_.substep_end = island_.now;
    for (const Entry& entry : wave_) push(entry);
    return true;
}

void Impacts::take_wave() {
    hits_.clear();
    for (const Entry& entry : wave_) arrive(entry.link);
    solver_.solve(island_, hits_);

    struck_.clear();
    const std::uint32_t seen = island_.fresh_mark();
    for (const Hit& hit : hits_) {
        if (hit.impulse == 0) continue;
        for (const std::uint32_t mover : {island_.links[hit.link].a, island_.links[hit.link].b}) {
            if (mover != 0 && std::exchange(island_.movers[mover].mark, seen) != seen) struck_.push_back(mover);
        }
        leave(hit);
    }
    for (const std::uint32_t mover : struck_) island_.aim(mover);
    for (const std::uint32_t mover : struck_) {
        island_.for_each_link_of(mover, [&](std::uint32_t link) {
            predict(link);
            ++work_;
        });
    }
    for (const Hit& hit : hits_) {
        if (hit.impulse == 0) predict(hit.link);
    }
    work_ += hits_.size();
}

void Impacts::arrive(std::uint32_t index) {
    Link& link = island_.links[index];
    for (const std::uint32_t end : {link.a, link.b}) {
        if (end == 0) continue;
        Mover& mover = island_.movers[end];
        island_.advance(mover, island_.now);
        if (!mover.held()) continue;
        Vec2& safe = island_.holds[mover.particle].safe_position;
        if (island_.wall_crossed(end, safe) == nullptr) safe = mover.path.position;
    }
    const Vec2 normal = island_.gap_of(link, island_.settled_line_of(link)).normal;
    const double speed = dot(normal, island_.movers[link.a].path.velocity - island_.movers[link.b].path.velocity);
    if (speed > island_.speed_noise(link) && !is_spent(link)) {
        hits_.push_back({index, normal, speed});
    } else {
        bind(link, normal);
    }
}

void Impacts::leave(const Hit& hit) {
    Link& link = island_.links[hit.link];
    ++link.impacts;
    const Parabola line = island_.line_of(link);
    const bool rests =
        dot(hit.normal, line.velocity) <= island_.rest_speed(link, island_.pressing(link, hit.normal, line));
    const bool midway = island_.now - island_.substep_start > just_begun * island_.substep;
    if (rests) {
        bind(link, hit.normal);
    } else if (link.force == 0 || link.is_string() ||
               (!midway && std::max(island_.movers[link.a].loads * (link.a != 0), +island_.movers[link.b].loads) < 2)) {
        // Any other loaded contact stays bound: without it, the forces expected of its neighbours would add energy.
        release(link);
    }
    island_.jolted = island_.jolted || (midway && link.watched);
    island_.anchored = island_.anchored || link.a == 0 || link.b == 0;
    if (link.is_string()) {
        island_.set_taut(link, true, hit.impulse);
        island_.set_taut(link, rests);
    } else if (island_.frame().reports_events) {
        report(link, hit);
    }
}

void Impacts::bind(Link& link, Vec2 normal) {
    if (link.bound) return;
    if (!link.watched) link.floor = std::min(island_.gap_of(link, island_.settled_line_of(link)).distance, 0.0);
    link.bound = true;
    link.normal = normal;
    island_.hold(link.a);
    island_.hold(link.b);
}

void Impacts::release(Link& link) {
    link.bound = false;
    if (link.force == 0) return;
    const Vec2 force = link.normal * link.force + perpendicular(link.normal) * link.side_force;
    island_.holds[island_.movers[link.a].particle].link_acceleration += force * island_.movers[link.a].inverse_mass;
    island_.holds[island_.movers[link.b].particle].link_acceleration -= force * island_.movers[link.b].inverse_mass;
    link.force = link.side_force = 0;
}

void Impacts::report(const Link& link, const Hit& hit) {
    const State& state = island_.frame().state;
    const Mover& mover = island_.movers[link.b];
    Impact impact{state.bodies.ids[mover.body],
                  {},
                  hit.impulse,
                  mover.path.position - hit.normal * island_.traits(mover).radius,
                  hit.normal};
    if (link.kind == LinkKind::wall) {
        impact.other = state.walls.ids[link.source & ~wall_bit];
    } else {
        impact.other = state.bodies.ids[link.source];
    }
    island_.events.push_back({island_.frame().start + island_.now, impact});
}

}  // namespace tautline::physics
