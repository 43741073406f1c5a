#include "server/physics/island/impact_solver.hpp"

#include <cassert>
#include <utility>

#include "server/physics/budget.hpp"
#include "server/physics/island/impact_law.hpp"
#include "server/physics/prefetch.hpp"

namespace tautline::physics {
namespace {

using impact_law::same_instant;

constexpr double just_begun = 0.02;  // Of a sub-step: an impact this early counts as being at its start.

// Predictions in a frame, after which each link may bounce only a few times, and after twice as many not at all.
constexpr std::size_t base_budget = 40'000;
constexpr std::size_t budget_per_link = 24;
constexpr std::uint16_t impacts_when_over_budget = 2;
constexpr std::size_t route_work = 20;  // What predicting a routed string counts as.
constexpr std::size_t frame_work = 4;   // And each body of a coupled impact.

// Links solved in a frame for the sake of cuts. The more elastic an impact, the more an error in its energy shows.
constexpr std::size_t cut_budget = 64;
constexpr std::size_t elastic_cut_budget = 2000;
constexpr std::size_t max_rows_to_cut = 250;
constexpr double elastic = 0.85;
constexpr double sliding = 0.999;  // Of the most friction that a contact can give.

constexpr std::size_t fetching_island = 2000;  // Movers; a smaller one stays in the nearest caches.

bool is_midway(const FrameClock& clock) { return clock.now - clock.substep_start > just_begun * clock.substep; }

}  // namespace

void ImpactSolver::start(std::span<const Entry> first_impacts, const Ration& ration) {
    work_ = 0;
    cut_work_ = ration.is_rough() ? elastic_cut_budget + 1 : 0;
    is_rough_ = ration.is_rough();
    ran_out_ = false;
    const auto usual = static_cast<double>(base_budget + budget_per_link * links_.size());
    budget_ = static_cast<std::size_t>(std::min(usual, ration.predictions()));
    spend(40 * first_impacts.size());
    queue_.start(first_impacts, movers_.frame().duration);
    if (couplings_.empty()) return;
    if (!coupled_) coupled_.emplace(clock_, movers_, links_, rows_, couplings_.rods);
    coupled_->find_frames();
}

void ImpactSolver::predict_due() {
    double change = never;
    handover_.start_substep();
    for (Section& section : rows_.sections()) {
        for (const std::uint32_t index : section.due) predict(index);
        section.due.clear();
        if (!section.law().touches || cut_work_ + rows_.count > cut_budget) continue;
        section.for_each_row([&](const RowRef& row) { change = std::min(change, time_to_change(row)); });
    }
    if (!couplings_.empty() && cut_work_ + rows_.count <= cut_budget)
        change = std::min(change, couplings_.routes.time_to_change(just_begun * clock_.substep));
    if (clock_.now + change < clock_.substep_end) {
        clock_.substep_end = clock_.now + change;
        cut_work_ += rows_.count;
    }
    if (!couplings_.empty()) couplings_.routes.predict_all();
}

double ImpactSolver::time_to_change(const RowRef& row) const {
    if (row[&RowBlock::force] == 0) return never;
    const Link& link = links_[row.link()];
    const Parabola line = links_.line_of(link, clock_.now);
    const auto unless_imminent = [&](double time) { return time > just_begun * clock_.substep ? time : never; };
    const double slip = cross(row.normal(), line.velocity);
    const double gain = cross(row.normal(), line.acceleration);
    const bool slides =
        std::abs(row[&RowBlock::side_force]) >= sliding * row[&RowBlock::friction] * row[&RowBlock::force];
    const double stop =
        row[&RowBlock::friction] > 0 && slides && slip * gain < 0 ? unless_imminent(-slip / gain) : never;
    const double other = links_.visit(link, [&](const auto& kind) { return kind.time_to_change(link, line); });
    return std::min(stop, unless_imminent(other));
}

[[gnu::flatten]] void ImpactSolver::predict(std::uint32_t index) {
    Link& link = links_[index];
    ++link.stamp;
    spend(35);
    const double horizon = (link.has_row() ? clock_.substep_end : movers_.frame().duration) - clock_.now;
    const bool is_bound = link.has_row() && row_of(link, rows_).is_bound();
    const double impact = is_bound ? time_to_knock(link, row_of(link, rows_))
                                   : links_.time_to_close(link, links_.line_of(link, clock_.now), horizon);
    const double delay = is_bound ? std::min(impact, handover_.time_to_run_off(link)) : impact;
    if (!(delay <= horizon)) return;
    spend(60);
    queue_.push({clock_.now + delay, index, link.stamp, clock_.substep_number, delay < impact});
}

/// A new sub-step voids what was predicted for the links that had rows by then.
bool ImpactSolver::is_current(const Entry& entry) const {
    const Link& link = links_[entry.link];
    const std::uint16_t number = clock_.substep_number;
    if (entry.stamp != link.stamp) return false;
    if (!link.has_row() || entry.substep_number == number) return true;
    const RowRef row = row_of(link, rows_);
    return row.block.since[row.lane] == number;
}

/// A bound link has an impact only when something has knocked it shut: that is what carries a Newton's cradle.
double ImpactSolver::time_to_knock(const Link& link, const RowRef& row) {
    const Parabola line = links_.line_of(link, clock_.now);
    const double speed = -dot(row.normal(), line.velocity);
    if (speed <= row[&RowBlock::rest_speed] + links_.speed_noise(link) || is_spent(link, row[&RowBlock::restitution]))
        return never;
    if (row[&RowBlock::force] > 0) return row[&RowBlock::restitution] > 0 ? 0 : never;
    return links_.time_to_close(link, line, clock_.substep_end - clock_.now);
}

/// A row's rest speed also allows for its load, and for its ends being held up.
double ImpactSolver::rest_speed(const Link& link, double restitution, Vec2 normal, const Parabola& line) const {
    const double own = links_.rest_speed(link, restitution, normal, line, clock_.substep);
    return link.has_row() ? std::max(own, row_of(link, rows_)[&RowBlock::rest_speed]) : own;
}

bool ImpactSolver::is_spent(const Link& link, double restitution) {
    if (work_ <= budget_ && link.impacts < rest::max_impacts) return rest::is_spent(link.impacts, restitution);
    const bool spent = work_ > 2 * budget_ || link.impacts >= impacts_when_over_budget;
    ran_out_ = ran_out_ || spent;
    return spent;
}

ImpactSolver::Result ImpactSolver::run() {
    result_ = {};
    while (pop_instant() && !cut_before_instant()) take_instant();
    clock_.now = clock_.substep_end;
    return result_;
}

/// Moves the clock to the next impact of this sub-step, and collects all that happen at that instant.
bool ImpactSolver::pop_instant() {
    instant_.clear();
    const double snap = couplings_.routes.first_snap();
    double until = std::min(clock_.substep_end, snap + same_instant);
    for (Entry entry{}; queue_.pop(until, entry);) {
        abandon_if_stopped();
        if (!is_current(entry)) continue;
        if (instant_.empty()) {
            clock_.now = std::max(clock_.now, entry.time);
            until = clock_.now + same_instant;
        }
        instant_.push_back(entry);
    }
    fetch_ahead();
    if (instant_.empty() && snap <= clock_.substep_end) clock_.now = std::max(clock_.now, snap);
    is_snapping_ = snap <= clock_.now + same_instant;
    return !instant_.empty() || is_snapping_;
}

/// Impacts fall all over a large island, so each would otherwise wait for memory many times in a row. What an impact
/// will read is asked for in stages, each of which finds its addresses in what the one before brought.
void ImpactSolver::fetch_ahead() const {
    const std::span<const Entry> upcoming = queue_.upcoming();
    constexpr std::size_t stage = 2;  // Impacts.
    if (upcoming.size() <= 4 * stage || movers_.size() < fetching_island) return;
    const auto for_each_end = [&](std::size_t stages, auto visit) {
        const Link& link = links_[upcoming[stages * stage].link];
        visit(link.a);
        visit(link.b);
    };
    const auto fetch_beyond = [&](std::uint32_t end) {
        const Link& link = links_[movers_[end].first_link];
        prefetch(movers_[link.other_than(end)]);
        prefetch(links_[std::min(link.next_of(end), movers_[end].first_link)]);
    };
    prefetch(links_[upcoming[4 * stage].link]);
    const Link& nearer = links_[upcoming[3 * stage].link];
    links_.visit(nearer, [&](const auto& kind) { kind.fetch(nearer); });
    for_each_end(3, [&](std::uint32_t end) { prefetch(movers_[end]); });
    for_each_end(2, [&](std::uint32_t end) { prefetch(links_[movers_[end].first_link]); });
    for_each_end(1, fetch_beyond);
}

bool ImpactSolver::cut_before_instant() {
    if (!is_midway(clock_) || rows_.count > max_rows_to_cut) return false;
    const auto can_afford = [&](double restitution) {
        return cut_work_ + rows_.count <= (restitution > elastic ? elastic_cut_budget : cut_budget);
    };
    const auto deserves_cut = [&](const Entry& entry) {
        const Link& link = links_[entry.link];
        const double restitution = links_.material(link).restitution;
        if (!can_afford(restitution)) return false;
        if (handover_.is_enough(link)) return false;
        if (link.has_row()) return true;
        if (restitution == 1) return false;
        // A link that is about to come to rest does best to start a sub-step of its own.
        const Parabola line = links_.line_of(link, clock_.now);
        const Vec2 normal = links_.gap_of(link, line.position).normal;
        return -dot(normal, line.velocity) * restitution <=
               links_.rest_speed(link, restitution, normal, line, clock_.substep);
    };
    const bool for_snap = is_snapping_ && can_afford(couplings_.routes.restitution_by(clock_.now + same_instant));
    if (!for_snap && std::ranges::none_of(instant_, deserves_cut)) return false;
    cut_work_ += rows_.count + 1;
    clock_.substep_end = clock_.now;
    for (const Entry& entry : instant_) queue_.push(entry);
    return true;
}

void ImpactSolver::take_instant() {
    queue_.tidy([&](const Entry& entry) { return !is_current(entry); });
    hits_.clear();
    hits_.expect(instant_.size());
    handed_over_.clear();
    for (const Entry& entry : instant_) arrive(entry);
    const bool is_coupled = !couplings_.empty() && take_coupled();
    if (!is_coupled) simultaneous_.solve(movers_, links_, hits_);
    list_struck(is_coupled);

    const std::size_t earlier_work = work_;
    for (const std::uint32_t mover : struck_) search_.make_room(mover, holds_.steer(mover, movers_[mover]));
    const std::uint32_t done = movers_.fresh_mark();
    for (const std::uint32_t mover : struck_) {
        links_.for_each_of(mover, [&](std::uint32_t link) {
            if (movers_[links_[link].other_than(mover)].mark != done) predict(link);
            ++work_;
        });
        movers_[mover].mark = done;
    }
    for (const Hit& hit : hits_) {
        if (hit.impulse == 0) predict(hit.link);
    }
    // A fine track has a joint for each of its many links, which is no sign of endless impacts.
    if (!handed_over_.empty() && !is_rough_) work_ = earlier_work;
    work_ += handed_over_.size() + hits_.size();
    if (couplings_.empty()) return;
    if (is_snapping_ || std::ranges::any_of(struck_, [&](std::uint32_t mover) { return movers_[mover].held(); }))
        work_ += route_work * couplings_.routes.predict_marked(done);
    if (work_ <= budget_ || !is_snapping_) return;
    couplings_.routes.limit_snaps(impacts_when_over_budget);
    ran_out_ = true;
}

inline void ImpactSolver::list_struck(bool is_coupled) {
    struck_.clear();
    const std::uint32_t seen = movers_.fresh_mark();
    if (is_coupled) {
        struck_.assign(coupled_->moved().begin(), coupled_->moved().end());
        for (const std::uint32_t mover : struck_) movers_[mover].mark = seen;
    }
    for (const Hit& hit : hits_) {
        assert(!(hit.impulse < 0) && "an impact only pushes");
        abandon_if_stopped();
        if (hit.impulse == 0) continue;
        for (const std::uint32_t mover : {links_[hit.link].a, links_[hit.link].b}) {
            if (mover != 0 && std::exchange(movers_[mover].mark, seen) != seen) struck_.push_back(mover);
        }
        leave(hit);
    }
    for (const std::uint32_t mover : handed_over_) {
        if (std::exchange(movers_[mover].mark, seen) != seen) struck_.push_back(mover);
    }
}

/// False, with the hits still to be solved, unless a routed string snaps or a rod is struck.
bool ImpactSolver::take_coupled() {
    snaps_.clear();
    if (is_snapping_) couplings_.routes.arrive_at_snaps(clock_.now + same_instant, snaps_);
    if (snaps_.empty() && !coupled_->strikes_a_frame(hits_)) return false;
    coupled_->solve(hits_, snaps_);
    work_ += frame_work * coupled_->moved().size();
    for (const Hit& hit : hits_) {
        if (hit.speed == 0) bind(links_[hit.link], hit.normal);
    }
    couplings_.routes.leave_snaps(snaps_, events_);
    result_.struck_midway = result_.struck_midway || is_midway(clock_);
    return true;
}

void ImpactSolver::arrive(const Entry& entry) {
    spend(200);
    Link& link = links_[entry.link];
    for (const std::uint32_t end : {link.a, link.b}) {
        if (end == 0) continue;
        Mover& mover = movers_[end];
        movers_.advance(mover, clock_.now);
        if (mover.role == Role::free) continue;
        Vec2& safe = holds_[end].safe_position;
        if (links_.walls().crossed(end, safe) == nullptr) safe = mover.path.position;
    }
    const Vec2 normal = links_.gap_of(link, links_.settled_line_of(link).position).normal;
    const Material material = links_.material(link);
    const double speed = dot(normal, movers_[link.a].path.velocity - movers_[link.b].path.velocity);
    if (entry.runs_off) {
        handover_.let_go(link, normal);
        handed_over_.push_back(link.b);
    } else if (speed > links_.speed_noise(link) && !is_spent(link, material.restitution)) {
        hits_.push_back({entry.link, normal, material, speed});
    } else if (handover_.applies(link, normal) && !is_spent(link, 0)) {
        ++link.impacts;
        hand_over(link, normal, true);
    } else {
        bind(link, normal);
    }
}

void ImpactSolver::leave(const Hit& hit) {
    Link& link = links_[hit.link];
    ++link.impacts;
    const Parabola line = links_.settled_line_of(link);
    const bool slides = handover_.applies(link, hit.normal);
    const bool rests = dot(hit.normal, line.velocity) <= rest_speed(link, hit.material.restitution, hit.normal, line) *
                                                             (slides ? handover_.stay(link, hit.normal) : 1);
    const bool midway = is_midway(clock_);
    if (slides) {
        hand_over(link, hit.normal, rests);
    } else if (rests) {
        bind(link, hit.normal);
    } else if (link.has_row()) {
        release(link, midway);
    }
    result_.struck_midway = result_.struck_midway || (midway && link.has_row());
    result_.anchored = result_.anchored || link.a == 0 || link.b == 0;
    const Bounce bounce{movers_.frame().start + clock_.now, hit.impulse, hit.normal, rests};
    const std::size_t first_event = events_.size();
    links_.visit(link, [&](auto& kind) { kind.report(link, bounce, events_); });
    if (link.has_row()) impulses_.note_impact(hit.link, hit.impulse, first_event);
}

void ImpactSolver::hand_over(const Link& link, Vec2 normal, bool rests) {
    handover_.let_go(link, normal);
    handed_over_.push_back(link.b);
    if (!rests) return;
    bind(link, normal);
    handover_.take_up(link, normal);
}

void ImpactSolver::bind(const Link& link, Vec2 normal) {
    holds_.hold(link.a);
    holds_.hold(link.b);
    const RowRef row = row_of(link, rows_);
    if (row.is_bound()) return;
    row.set_bound(true);
    row.set_normal(normal);
}

void ImpactSolver::release(const Link& link, bool midway) {
    const RowRef row = row_of(link, rows_);
    if (row[&RowBlock::force] > 0) {
        // Some loaded contacts stay bound: without them, the forces expected of their neighbours would add energy.
        const auto is_lodged = [&](std::uint32_t mover) { return mover != 0 && rows_.supports[mover].x >= 2; };
        if (links_.touches(link) && (midway || is_lodged(link.a) || is_lodged(link.b))) return;
        const Vec2 force =
            row.normal() * row[&RowBlock::force] + perpendicular(row.normal()) * row[&RowBlock::side_force];
        holds_[link.a].link_acceleration += force * movers_[link.a].inverse_mass;
        holds_[link.b].link_acceleration -= force * movers_[link.b].inverse_mass;
        row[&RowBlock::force] = 0;
        row.set(&RowBlock::side_force, 0);
    }
    row.set_bound(false);
}

}  // namespace tautline::physics
