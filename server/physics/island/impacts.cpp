#include "server/physics/island/impacts.hpp"

#include "server/physics/prefetch.hpp"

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
constexpr std::size_t max_rows_to_cut = 250;
constexpr double elastic = 0.85;
constexpr double sliding = 0.999;  // Of the most friction that a contact can give.

constexpr std::size_t fetching_island = 2000;  // Movers; a smaller one stays in the nearest caches.

}  // namespace

void Impacts::start() {
    wave_.clear();
    work_ = cut_work_ = 0;
    budget_ = base_budget + budget_per_link * island_.links.size();
    for (const Island::Region& region : std::span(island_.regions).first(island_.rows.region_count())) {
        wave_.insert(wave_.end(), region.foreseen.begin(), region.foreseen.end());
        for (const std::uint32_t index : region.close.items()) {
            if (island_.links[index].watched()) continue;
            const Parabola line = island_.settled_line_of(island_.links[index]);
            island_.check_overlap(index, line.position);
            island_.foresee(index, line, wave_);
        }
    }
    for (auto index = static_cast<std::uint32_t>(island_.loaded_links()); index < island_.links.size(); ++index) {
        const Link& link = island_.links[index];
        if (!link.watched()) island_.foresee(index, island_.settled_line_of(link), wave_);
    }
    queue_.start(wave_, island_.frame().duration);
}

void Impacts::predict_watched() {
    Rows& rows = island_.rows;
    double change = never;
    for (Section& section : rows.sections()) {
        for (const std::uint32_t index : section.links) predict(index);
        section.links.clear();
        if (section.kind() == LinkKind::string || cut_work_ + rows.count > cut_budget) continue;
        section.for_each_row([&](const RowRef& row) { change = std::min(change, time_to_change(row)); });
    }
    if (island_.now + change >= island_.substep_end) return;
    island_.substep_end = island_.now + change;
    cut_work_ += rows.count;
}

double Impacts::time_to_change(const RowRef& row) const {
    if (row[&Batch::force] == 0) return never;
    const Link& link = island_.links[row.link()];
    const Parabola line = island_.line_of(link);
    const auto unless_imminent = [&](double time) { return time > just_begun * island_.substep ? time : never; };
    const double slip = cross(row.normal(), line.velocity);
    const double gain = cross(row.normal(), line.acceleration);
    const bool slides = std::abs(row[&Batch::side_force]) >= sliding * row[&Batch::friction] * row[&Batch::force];
    const double stop = row[&Batch::friction] > 0 && slides && slip * gain < 0 ? unless_imminent(-slip / gain) : never;
    return link.kind == LinkKind::wall ? std::min(stop, unless_imminent(island_.wall(link).time_to_pass_an_end(line)))
                                       : stop;
}

[[gnu::flatten]] void Impacts::predict(std::uint32_t index) {
    Link& link = island_.links[index];
    ++link.stamp;
    const double horizon = (link.watched() ? island_.substep_end : island_.frame().duration) - island_.now;
    const double delay = link.watched() && island_.row(link).is_bound()
                             ? time_to_jolt(link, island_.row(link))
                             : island_.time_to_close(link, island_.line_of(link), horizon);
    if (delay <= horizon) queue_.push({island_.now + delay, index, link.stamp, island_.substep_number});
}

/// A new sub-step voids what was predicted for the links that had rows by then.
bool Impacts::is_current(const Entry& entry) const {
    const Link& link = island_.links[entry.link];
    const std::uint16_t number = island_.substep_number;
    if (entry.stamp != link.stamp) return false;
    if (!link.watched() || entry.substep_number == number) return true;
    const RowRef row = island_.row(link);
    return row.batch.since[row.lane] == number;
}

/// A bound link has an impact only when something has knocked it shut: that is what carries a Newton's cradle.
double Impacts::time_to_jolt(const Link& link, const RowRef& row) const {
    const Parabola line = island_.line_of(link);
    const double speed = -dot(row.normal(), line.velocity);
    if (speed <= row[&Batch::rest_speed] + island_.speed_noise(link) || is_spent(link, row[&Batch::restitution]))
        return never;
    if (row[&Batch::force] > 0) return row[&Batch::restitution] > 0 ? 0 : never;
    return island_.time_to_close(link, line, island_.substep_end - island_.now);
}

/// A row's rest speed also allows for its load, and for its ends being held up.
double Impacts::rest_speed(const Link& link, double restitution, Vec2 normal, const Parabola& line) const {
    const double own = island_.rest_speed(link, restitution, normal, line);
    return link.watched() ? std::max(own, island_.row(link)[&Batch::rest_speed]) : own;
}

bool Impacts::is_spent(const Link& link, double restitution) const {
    if (work_ > budget_) return work_ > 2 * budget_ || link.impacts >= impacts_when_over_budget;
    return link.impacts >= max_impacts || link.impacts * (1 - restitution) >= impacts_per_loss;
}

void Impacts::run() {
    while (pop_wave() && !cut_before_wave()) take_wave();
    island_.now = island_.substep_end;
}

/// Moves the clock to the next impact of this sub-step, and collects all that happen at that instant.
bool Impacts::pop_wave() {
    wave_.clear();
    double until = island_.substep_end;
    for (Entry entry{}; queue_.pop(until, entry);) {
        if (!is_current(entry)) continue;
        if (wave_.empty()) {
            island_.now = std::max(island_.now, entry.time);
            until = island_.now + same_instant;
        }
        wave_.push_back(entry);
    }
    fetch_ahead();
    return !wave_.empty();
}

/// Impacts fall all over a large island, so each would otherwise wait for memory many times in a row. What an impact
/// will read is asked for in stages, each of which finds its addresses in what the one before brought.
void Impacts::fetch_ahead() const {
    const std::span<const Entry> upcoming = queue_.upcoming();
    constexpr std::size_t stage = 2;  // Impacts.
    if (upcoming.size() <= 4 * stage || island_.movers.size() < fetching_island) return;
    const auto for_each_end = [&](std::size_t stages, auto visit) {
        const Link& link = island_.links[upcoming[stages * stage].link];
        visit(link.a);
        visit(link.b);
    };
    const auto fetch_beyond = [&](std::uint32_t end) {
        const Link& link = island_.links[island_.movers[end].first_link];
        prefetch(island_.movers[link.other_than(end)]);
        prefetch(island_.links[std::min(link.next_of(end), island_.movers[end].first_link)]);
    };
    prefetch(island_.links[upcoming[4 * stage].link]);
    if (const Link& link = island_.links[upcoming[3 * stage].link]; link.kind == LinkKind::wall) {
        prefetch(island_.wall(link));
        prefetch(island_.frame().state.walls.parts[link.source & ~wall_bit]);
    }
    for_each_end(3, [&](std::uint32_t end) { prefetch(island_.movers[end]); });
    for_each_end(2, [&](std::uint32_t end) { prefetch(island_.links[island_.movers[end].first_link]); });
    for_each_end(1, fetch_beyond);
}

bool Impacts::cut_before_wave() {
    if (island_.now - island_.substep_start <= just_begun * island_.substep || island_.rows.count > max_rows_to_cut)
        return false;
    const auto deserves_cut = [&](const Entry& entry) {
        const Link& link = island_.links[entry.link];
        const double restitution = island_.material(link).restitution;
        if (cut_work_ + island_.rows.count > (restitution > elastic ? elastic_cut_budget : cut_budget)) return false;
        if (link.watched()) return true;
        if (restitution == 1) return false;
        // A link that is about to come to rest does best to start a sub-step of its own.
        const Parabola line = island_.line_of(link);
        const Vec2 normal = island_.gap_of(link, line.position).normal;
        return -dot(normal, line.velocity) * restitution <= island_.rest_speed(link, restitution, normal, line);
    };
    if (std::ranges::none_of(wave_, deserves_cut)) return false;
    cut_work_ += island_.rows.count + 1;
    island_.substep_end = island_.now;
    for (const Entry& entry : wave_) queue_.push(entry);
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
    for (const std::uint32_t mover : struck_) island_.make_room(mover, island_.steer(mover));
    const std::uint32_t done = island_.fresh_mark();
    for (const std::uint32_t mover : struck_) {
        island_.for_each_link_of(mover, [&](std::uint32_t link) {
            if (island_.movers[island_.links[link].other_than(mover)].mark != done) predict(link);
            ++work_;
        });
        island_.movers[mover].mark = done;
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
        if (mover.role == Role::free) continue;
        Vec2& safe = island_.holds[end].safe_position;
        if (island_.wall_crossed(end, safe) == nullptr) safe = mover.path.position;
    }
    const Vec2 normal = island_.gap_of(link, island_.settled_line_of(link).position).normal;
    const Material material = island_.material(link);
    const double speed = dot(normal, island_.movers[link.a].path.velocity - island_.movers[link.b].path.velocity);
    if (speed > island_.speed_noise(link) && !is_spent(link, material.restitution)) {
        hits_.push_back({index, normal, material, speed});
    } else {
        bind(link, normal);
    }
}

void Impacts::leave(const Hit& hit) {
    Link& link = island_.links[hit.link];
    ++link.impacts;
    const Parabola line = island_.settled_line_of(link);
    const bool rests = dot(hit.normal, line.velocity) <= rest_speed(link, hit.material.restitution, hit.normal, line);
    const bool midway = island_.now - island_.substep_start > just_begun * island_.substep;
    if (rests) {
        bind(link, hit.normal);
    } else if (link.watched()) {
        release(link, midway);
    }
    island_.jolted = island_.jolted || (midway && link.watched());
    island_.anchored = island_.anchored || link.a == 0 || link.b == 0;
    if (link.is_string()) {
        island_.set_taut(link, true, hit.impulse);
        island_.set_taut(link, rests);
    } else if (island_.frame().reports_events) {
        report(link, hit);
    }
}

void Impacts::bind(const Link& link, Vec2 normal) {
    island_.hold(link.a);
    island_.hold(link.b);
    const RowRef row = island_.row(link);
    if (row.is_bound()) return;
    row.set_bound(true);
    row.set_normal(normal);
}

void Impacts::release(const Link& link, bool midway) {
    const RowRef row = island_.row(link);
    if (row[&Batch::force] > 0) {
        // Some loaded contacts stay bound: without them, the forces expected of their neighbours would add energy.
        const auto is_lodged = [&](std::uint32_t mover) { return mover != 0 && island_.rows.standings[mover].x >= 2; };
        if (!link.is_string() && (midway || is_lodged(link.a) || is_lodged(link.b))) return;
        const Vec2 force = row.normal() * row[&Batch::force] + perpendicular(row.normal()) * row[&Batch::side_force];
        island_.holds[link.a].link_acceleration += force * island_.movers[link.a].inverse_mass;
        island_.holds[link.b].link_acceleration -= force * island_.movers[link.b].inverse_mass;
        row[&Batch::force] = 0;
        row.set(&Batch::side_force, 0);
    }
    row.set_bound(false);
}

void Impacts::report(const Link& link, const Hit& hit) {
    const State& state = island_.frame().state;
    const Mover& mover = island_.movers[link.b];
    Impact impact{
        state.bodies.ids[mover.body], {}, hit.impulse, mover.path.position - hit.normal * mover.radius, hit.normal};
    if (link.kind == LinkKind::wall) {
        impact.other = state.walls.ids[link.source & ~wall_bit];
    } else {
        impact.other = state.bodies.ids[link.source];
    }
    island_.events.push_back({island_.frame().start + island_.now, impact});
}

}  // namespace tautline::physics
