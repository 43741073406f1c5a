#include "server/physics/coupling/routes.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "server/physics/geometry/size_sum.hpp"
#include "server/physics/island/pace.hpp"
#include "server/physics/reel.hpp"

namespace tautline::physics {
namespace {

constexpr double slop = Strings::law.slop;
constexpr double straight_give = 0.4 * slop;  // Of a route's length.
constexpr int samples = 4;                    // Of a sub-step, in looking for a snap.
constexpr double reversed = 0.1;              // Of a unit pull: so much of it now points the other way.
constexpr int max_refinements = 60;
constexpr double resolution = 1e-4;  // Of the gap that counts as none.

}  // namespace

void Routes::clear() {
    strings_.resize(0);
    most_snaps_ = static_cast<std::uint32_t>(rest::max_impacts);
    first_snap_ = never;
}

void Routes::load(std::uint32_t index, const Coupling& coupling) {
    strings_.resize(strings_.all().size() + 1);
    Loaded& string = strings_.all().back();
    const StringMemory& memory = frame().state.string_memories[coupling.part];
    string = {.route = std::move(string.route),
              .settled = std::move(string.settled),
              .part = &frame().state.strings.parts[coupling.part],
              .coupling = index,
              .least_length = memory.least_length,
              .force = memory.tension,
              .taut = memory.taut != 0};
    string.route.load(frame(), index);
    string.route.for_each_mover([&](std::uint32_t mover) { holds().hold(mover); });
    string.row = add_row(string.route.most_terms(), string.part->length);
    row_of(string).only_pulls = true;
}

double Routes::gap_at(const Loaded& string, const Route& route, double time) {
    return std::max<double>(length_after(*string.part, time), string.least_length) - route.length();
}

/// m/s
double Routes::growth_at(const Loaded& string, double time) {
    return length_after(*string.part, time) > string.least_length ? growth_after(*string.part, time) : 0;
}

/// m/s, on the movers' paths.
double Routes::closing_speed(const Loaded& string, const Route& route, double time) const {
    return route.growth([&](std::uint32_t mover) { return movers()[mover].path_from(time).velocity; }) -
           growth_at(string, time);
}

double Routes::speed_noise(const Loaded& string) const {
    double speeds = 0;
    for (const Term& term : coupled().terms_of(row_of(string))) speeds += size_sum(movers()[term.point].path.velocity);
    return rest::least_noise + rest::relative_noise * speeds;
}

/// m: a gap below this is no gap.
double Routes::touch(const Loaded& string) const { return rest::touch * string.part->length + 4 * holds().rounding(); }

bool Routes::is_spent(const Loaded& string) const {
    return string.impacts >= most_snaps_ || rest::is_spent(string.impacts, string.part->restitution);
}

void Routes::follow_points(Loaded& string) const {
    string.route = string.settled;
    string.route.follow(clock().now, [&](std::uint32_t mover) { return rows().positions[mover]; });
}

void Routes::follow_paths(Route& route, double time) const {
    route.follow(time, [&](std::uint32_t mover) { return movers()[mover].path_from(time).position; });
}

/// Turns the row to the route as it lies now, and returns its inverse mass. With none, the row does not act.
double Routes::direct(const Loaded& string) const {
    CoupledRow& row = row_of(string);
    row.count = string.route.write_pulls(std::span(coupled().terms).subspan(row.first));
    const double inverse_mass = coupled().inverse_mass(row, rows().inverse_masses);
    row.acts = inverse_mass > 0;
    return inverse_mass;
}

void Routes::begin(const SubstepSettings& settings) {
    const double h = settings.usual_length;
    for (Loaded& string : strings_.all()) {
        const double inverse_mass = direct(string);
        const CoupledRow& row = row_of(string);
        if (!row.acts) {
            // Dead straight between fixed stops, or too short for them, it would need an endless tension to hold what
            // lands on it.
            string.least_length = static_cast<float>(string.route.length() * (1 + straight_give));
            string.force = 0;
        }
        const double gap = gap_at(string, string.route, clock().now);
        const double speed = coupled().along(row, rows().velocities) + growth_at(string, clock().now);
        const double whirl = swing_of(string).whirl;
        const double pressing = std::max(-coupled().along(row, rows().weights), string.force * inverse_mass + whirl);
        const double rest = pressing * h * rest::share(string.part->restitution) + speed_noise(string);
        const double room = std::max(gap - touch(string), 0.0);
        const bool slow = speed * speed + 2 * pressing * room <= rest * rest;
        string.bound = row.acts && room <= rest * h && (slow || (string.force > 0 && speed <= rest));
        string.floor = std::min(gap, 0.0);
        string.reversal = Reversal::none;
        string.rest_speed = rest;
        string.pressing = holds().top_pull() + whirl;
        if (!string.bound) string.force = 0;
        coupled().add_to(rows().sums, row, string.force);
    }
}

void Routes::arrive(const SubstepSettings& /*settings*/) {
    for (Loaded& string : strings_.all()) std::swap(string.settled, string.route);
}

void Routes::aim(const SubstepSettings& settings, bool first_round, RowReport& report) {
    for (Loaded& string : strings_.all()) {
        CoupledRow& row = row_of(string);
        if (first_round) row.impulse = string.force * settings.length / 2;
        follow_points(string);
        const double room = gap_at(string, string.route, clock().now) - string.floor;
        if (row.impulse == 0 && !string.bound) direct(string);
        if (!row.acts) continue;
        row.target = target_for(string, room / settings.length);
        report.off = std::max(report.off, (row.impulse > 0 ? std::abs(room) : -room) * row.inverse_size);
        if (string.reversal == Reversal::due) report.off = never;
    }
}

/// Newton's method: it pulls along the row's directions, and the route's new ones tell how much that shortens it.
/// `spare` is the mean speed (m/s) at which it could still grow.
double Routes::target_for(Loaded& string, double spare) {
    const CoupledRow& row = row_of(string);
    pulls_.resize(string.route.most_terms());
    spend(std::size_t{row.count} * row.count);
    double effect = 0;
    double new_speed = 0;
    bool is_reversed = false;
    for (const Term& pull : std::span(pulls_).first(string.route.write_pulls(pulls_))) {
        new_speed += dot(pull.direction, rows().velocities[pull.point]);
        const auto old = std::ranges::find(coupled().terms_of(row), pull.point, &Term::point);
        if (old == coupled().terms_of(row).end()) continue;
        const double agreement = dot(old->direction, pull.direction);
        effect += agreement * rows().inverse_masses[pull.point];
        is_reversed = is_reversed || (agreement < -reversed && rows().inverse_masses[pull.point] > 0);
    }
    if (is_reversed && string.reversal == Reversal::none) {
        string.reversal = Reversal::due;
        return new_speed - spare;
    }
    const double own = coupled().inverse_mass(row, rows().inverse_masses);
    const double leverage = is_reversed || effect <= 0 ? 0 : own / std::max(effect, own / 2);
    return coupled().along(row, rows().velocities) - spare * leverage;
}

void Routes::redirect() {
    for (Loaded& string : strings_.all()) {
        if (string.reversal != Reversal::due) continue;
        string.reversal = Reversal::done;
        CoupledRow& row = row_of(string);
        coupled().push(row, -std::exchange(row.impulse, 0), rows().inverse_masses, rows().velocities);
        direct(string);
    }
}

void Routes::turn(const SubstepSettings& settings, RowReport& report) {
    for (Loaded& string : strings_.all()) {
        follow_points(string);
        const double inverse_mass = direct(string);
        CoupledRow& row = row_of(string);
        const double share = gap_at(string, string.route, clock().now) * row.inverse_size;
        const bool pulling = row.acts && row.impulse > 0;
        row.target = -growth_at(string, clock().now);
        report.anchored = report.anchored || string.route.may_pull_on_ground();
        if (row.acts) {
            report += {.depth = -share,
                       .new_error = string.floor * row.inverse_size - share,
                       .turn = string.reversal != Reversal::none ? 1
                               : pulling                         ? swing_of(string).rate * settings.length
                                                                 : 0,
                       .past_slop = -share > slop,
                       .newly_loaded = pulling && !string.bound};
        }
        // One that the solver only grazed keeps its speed, and meets it as a snap in the next sub-step.
        const double speed = row.target - coupled().along(row, rows().velocities);
        const bool grazed = !string.bound && speed > string.rest_speed && 4 * row.impulse * inverse_mass < speed;
        row.acts = row.acts && (pulling || share <= rest::closed) && !grazed;
        if (!row.acts) row.impulse = 0;
        coupled().add_to(rows().sums, row, row.impulse);
    }
}

void Routes::read_forces(const SubstepSettings& settings, Reading reading, RowReport& report) {
    for (Loaded& string : strings_.all()) {
        CoupledRow& row = row_of(string);
        string.force = row.acts ? steady_force(row.impulse, string.force,
                                               string.pressing / coupled().inverse_mass(row, rows().inverse_masses),
                                               settings, reading)
                                : 0;
        row.stiffening = 0;
        if (string.force == 0) continue;
        row.stiffening = string.force / swing_of(string).shortest;
        double lightest = 0;
        for (const Term& term : coupled().terms_of(row))
            lightest = std::max(lightest, rows().inverse_masses[term.point]);
        report +=
            {.turn = pace::swing_turn(row.stiffening * lightest, settings.length), .shake = row.stiffening * lightest};
    }
}

void Routes::measure(double rate, PositionError& error) {
    for (Loaded& string : strings_.all()) {
        follow_points(string);
        direct(string);
        CoupledRow& row = row_of(string);
        row.impulse = 0;
        if (!row.acts) continue;
        const double gap = gap_at(string, string.route, clock().now);
        row.target = (note_error(-gap, string.part->length, slop, error) - std::max(gap, 0.0)) * rate;
    }
}

Route::Swing Routes::swing_of(const Loaded& string) const {
    return string.route.swing([&](std::uint32_t mover) { return rows().velocities[mover]; });
}

/// The same on the movers' paths, whose clocks must agree.
Route::Swing Routes::swing_on_paths(const Loaded& string) const {
    return string.route.swing([&](std::uint32_t mover) { return movers()[mover].path.velocity; });
}

double Routes::fastest_whirl() const {
    constexpr double nearly_taut = 0.01;  // Of its length.
    double fastest = 0;
    for (const Loaded& string : strings_.all()) {
        if (gap_at(string, string.route, 0) < nearly_taut * string.part->length)
            fastest = std::max(fastest, swing_on_paths(string).rate);
    }
    return fastest;
}

void Routes::start_measuring(double moment) {
    for (Loaded& string : strings_.all()) {
        const double stopped_by_load = string.force * direct(string) * moment;
        CoupledRow& row = row_of(string);
        const double closing = closing_speed(string, string.route, clock().now);
        const Route::Swing swing = swing_on_paths(string);
        const double gap = gap_at(string, string.route, clock().now) - holds().rounding();
        row.acts = row.acts &&
                   rest::stays_closed(gap, -closing, swing.rate * swing.shortest, string.part->length, stopped_by_load);
        row.target = swing.whirl - (closing + growth_at(string, clock().now)) / moment;
        row.impulse = row.acts ? string.force : 0;
        coupled().push(row, row.impulse, rows().inverse_masses, rows().velocities);
    }
}

void Routes::finish_measuring() {
    for (Loaded& string : strings_.all()) string.force = row_of(string).impulse;
}

void Routes::follow_correction(Scratch<Event>& events) {
    for (Loaded& string : strings_.all()) {
        string.route = string.settled;
        follow_paths(string.route, clock().now);
        string.route.report(frame(), id_of(string), events);
    }
}

StringId Routes::id_of(const Loaded& string) const {
    return frame().state.strings.ids[frame().layout.couplings[string.coupling].part];
}

void Routes::store(Outcome& outcome) {
    for (const Loaded& string : strings_.all()) {
        CouplingOutcome& own = outcome.couplings[string.coupling];
        own.memory = {string.force, string.taut ? 1U : 0U, string.least_length};
        string.route.store(frame().state, own);
    }
}

void Routes::note_first_impulses() {
    for (Loaded& string : strings_.all()) {
        if (string.blow) string.blow->note_first_impulse(clock(), string.force, row_of(string).impulse);
    }
}

/// As in ImpulseMeter.
void Routes::look_for_landing(Loaded& string) const {
    double pressing = 0;
    for (const Term& term : coupled().terms_of(row_of(string)))
        pressing -= dot(term.direction, movers()[term.point].path.acceleration);
    const double closing = closing_speed(string, string.route, clock().now);
    const double delay =
        falling_root(std::max(gap_at(string, string.route, clock().now), 0.0), -closing, -pressing / 2);
    if (!(delay <= 2 * (clock().substep_end - clock().now))) return;
    const double speed = closing + pressing * delay;
    if (speed <= Blow::least_speed(false, string.part->length, holds().top_pull()) + speed_noise(string)) return;
    string.blow = Blow{};
    string.blow->expect_landing(clock().now + delay,
                                speed / coupled().inverse_mass(row_of(string), rows().inverse_masses));
}

void Routes::report(Scratch<Event>& events) {
    for (Loaded& string : strings_.all()) {
        string.route.report(frame(), id_of(string), events);
        if (clock().now == frame().duration) string.settled = string.route;
        if (std::optional<Blow> blow = std::exchange(string.blow, {})) {
            blow->note_second_impulse(clock(), row_of(string).impulse);
            if (!blow->complete(events) && blow->impulse > blow->least && row_of(string).acts)
                set_taut(string, true, std::min(blow->time, clock().now), blow->impulse, events);
        }
        if (string.force > 0 || !row_of(string).acts) set_taut(string, string.force > 0, clock().now, 0, events);
    }
}

void Routes::set_taut(Loaded& string, bool taut, double time, double impulse, Scratch<Event>& events) const {
    if (std::exchange(string.taut, taut) == taut || !frame().wants_more(events)) return;
    const StringId id = id_of(string);
    events.add(taut ? Event{frame().start + time, StringTaut{id, impulse}}
                    : Event{frame().start + time, StringSlack{id}});
}

double Routes::reel_speed() const {
    double speed = 0;
    for (const Loaded& string : strings_.all()) speed = std::max(speed, std::abs(growth_after(*string.part, 0)));
    return speed;
}

bool Routes::overflowed() const {
    return std::ranges::any_of(strings_.all(), [](const Loaded& string) { return string.route.overflowed(); });
}

/// m/s: no less than any of its movers has in the rest of this sub-step.
double Routes::top_speed(const Loaded& string) const {
    double speed = 0;
    string.route.for_each_mover([&](std::uint32_t mover) {
        const Parabola path = movers()[mover].path_from(clock().now);
        speed = std::max(speed,
                         size_sum(path.velocity) + size_sum(path.acceleration) * (clock().substep_end - clock().now));
    });
    return speed;
}

double Routes::time_to_change(double least) {
    const double end = clock().substep_end;
    const auto at_end = [&](std::uint32_t mover) { return movers()[mover].path_from(end).position; };
    double soonest = never;
    for (const Loaded& string : strings_.all()) {
        if (string.force == 0) continue;
        const double delay =
            string.route.time_of_change(end, at_end, 2 * top_speed(string) * (end - clock().now), trial_) - clock().now;
        if (delay > least) soonest = std::min(soonest, delay);
    }
    return soonest;
}

void Routes::predict_all() {
    first_snap_ = never;
    for (Loaded& string : strings_.all()) {
        if (frame().reports_events && string.bound && string.force == 0) look_for_landing(string);
        predict(string);
        first_snap_ = std::min(first_snap_, string.snap_time);
    }
}

std::size_t Routes::predict_marked(std::uint32_t mark) {
    std::size_t count = 0;
    first_snap_ = never;
    for (Loaded& string : strings_.all()) {
        bool is_stale = string.snap_time < 0;
        string.route.for_each_mover(
            [&](std::uint32_t mover) { is_stale |= mover != 0 && movers()[mover].mark == mark; });
        spend(3 * string.route.most_terms());
        if (is_stale) {
            follow_paths(string.route, clock().now);
            predict(string);
            ++count;
        }
        first_snap_ = std::min(first_snap_, string.snap_time);
    }
    return count;
}

/// A bound string snaps only when something has knocked it tight, as in `ImpactSolver::time_to_knock`.
void Routes::predict(Loaded& string) {
    string.snap_time = never;
    if (is_spent(string)) return;
    if (string.bound) {
        if (string.force > 0 && string.part->restitution == 0) return;
        if (closing_speed(string, string.route, clock().now) <= string.rest_speed + speed_noise(string)) return;
    }
    string.snap_time = string.force > 0 ? clock().now : time_to_close(string);
}

/// s into the frame.
double Routes::time_to_close(const Loaded& string) {
    const double now = clock().now;
    const double horizon = clock().substep_end - now;
    const double gap = gap_at(string, string.route, now);
    const bool touches = gap <= touch(string);
    if (touches && closing_speed(string, string.route, now) > speed_noise(string)) return now;
    const auto most_stops = static_cast<double>(string.route.span_count() * (string.route.most_terms() - 1));
    if (gap > (2 * most_stops * top_speed(string) + std::abs(growth_after(*string.part, now))) * horizon) return never;
    const double base = touches ? gap : 0;
    before_ = string.route;
    for (int sample = 1; sample <= samples; ++sample) {
        const double time = sample == samples ? clock().substep_end : now + horizon * sample / samples;
        trial_ = before_;
        follow_paths(trial_, time);
        if (gap_at(string, trial_, time) < base - resolution * touch(string))
            return refine(string, base, now + horizon * (sample - 1) / samples, time);
        std::swap(before_, trial_);
    }
    return never;
}

/// Newton's method for the time at which the gap falls to `base`, kept inside a bracket. `trial_` is at its end.
double Routes::refine(const Loaded& string, double base, double low, double high) {
    double time = high;
    for (int i = 0; i < max_refinements; ++i) {
        const double gap = gap_at(string, trial_, time) - base;
        const double speed = closing_speed(string, trial_, time);
        if (std::abs(gap) <= resolution * touch(string) && speed > 0) break;
        (gap < 0 ? high : low) = time;
        const double next = time + gap / speed;
        time = next > low && next < high ? next : (low + high) / 2;
        trial_ = before_;
        follow_paths(trial_, time);
    }
    return time;
}

double Routes::restitution_by(double time) const {
    double most = 0;
    for (const Loaded& string : strings_.all()) {
        if (string.snap_time <= time) most = std::max(most, string.part->restitution);
    }
    return most;
}

void Routes::arrive_at_snaps(double time, Scratch<Hit>& snaps) {
    spend(5 * strings_.all().size());
    for (Loaded& string : strings_.all()) {
        if (string.snap_time > time) continue;
        spend(200);
        string.snap_time = -1;  // To be predicted again.
        ++string.impacts;
        follow_paths(string.route, clock().now);
        if (string.force == 0) direct(string);
        double speed = -growth_at(string, clock().now);
        for (const Term& term : coupled().terms_of(row_of(string)))
            speed -= dot(term.direction, movers()[term.point].path_from(clock().now).velocity);
        if (row_of(string).acts && speed > speed_noise(string)) {
            snaps.push_back({.link = string.row, .material = {string.part->restitution, 0}, .speed = speed});
        } else {
            string.bound = true;
        }
    }
}

void Routes::leave_snaps(std::span<const Hit> snaps, Scratch<Event>& events) {
    for (const Hit& snap : snaps) {
        Loaded& string = strings_[snap.link - strings_[0].row];
        string.bound = string.bound || snap.speed == 0;
        if (snap.impulse == 0) continue;
        const CoupledRow& row = row_of(string);
        double speed = growth_at(string, clock().now);
        double pressing = 0;
        for (const Term& term : coupled().terms_of(row)) {
            speed += dot(term.direction, movers()[term.point].path.velocity);
            pressing -= dot(term.direction, movers()[term.point].path.acceleration);
        }
        const double rest = pressing * clock().substep * rest::share(string.part->restitution) + speed_noise(string);
        string.bound = speed <= std::max(string.rest_speed, rest);
        if (!string.bound) {
            for (const Term& term : coupled().terms_of(row))
                holds()[term.point].link_acceleration -=
                    term.direction * (string.force * movers()[term.point].inverse_mass);
            string.force = 0;
        }
        const std::size_t first_event = events.size();
        for (const bool taut : {true, string.bound}) set_taut(string, taut, clock().now, snap.impulse, events);
        if (!frame().reports_events) continue;
        if (!string.blow) string.blow = Blow{};
        string.blow->note_impact(clock().now, snap.impulse, events, first_event);
    }
}

}  // namespace tautline::physics
