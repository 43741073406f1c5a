#include "server/physics/flight/strip_stepper.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <utility>

#include "server/physics/island/impact_law.hpp"
#include "server/physics/prefetch.hpp"

namespace tautline::physics {
namespace {

constexpr std::size_t many_impacts = 2;  // Predicted for each disc; this bounds the memory.

}  // namespace

void StripStepper::step(const FlightFrame& frame, const Lattice& lattice, const FirstStreaks& streaks, const Cuts& cuts,
                        std::uint32_t strip, std::span<Motion> ends, StripFindings& findings) {
    frame_ = &frame;
    lattice_ = &lattice;
    cuts_ = &cuts;
    strip_ = strip;
    findings_ = &findings;
    findings.events.clear();
    findings.waypoints.clear();
    findings.made.clear();
    findings.received.clear();
    findings.is_plain =
        grid_.build(lattice, streaks, frame.layout.awake_discs, static_cast<float>(cuts.edges[strip] - cuts.halo),
                    static_cast<float>(cuts.edges[strip + 1] + cuts.halo));
    if (!findings.is_plain) return;
    const std::size_t discs = grid_.bodies().size();
    now_ = share_ = 0;
    flyer_numbers_.assign(discs, 0);
    flyers_.assign(1, {});
    findings.is_plain = predict_first();
    for (Meeting entry{}; findings.is_plain && queue_.pop(frame.duration, entry);)
        findings.is_plain = take(entry) && queue_.size() <= many_impacts * discs && !grid_.has_many_strays();
    if (findings.is_plain) store(ends);
}

inline FlyingDisc StripStepper::disc_at(std::uint32_t place) const {
    const Flyer& flyer = flyer_at(place);
    const Traits& traits = traits_at(place);
    // Without a branch to mispredict.
    const std::array choices{&frame_->state.motions[body_at(place)], &flyer.motion};
    const Motion& motion = *choices[flyer_numbers_[place] != 0 ? 1 : 0];
    return {Parabola{motion.position, motion.velocity, traits.acceleration}.from(now_ - flyer.clock), traits};
}

/// Over the rest of the frame.
inline Reach StripStepper::reach_at(std::uint32_t place) const {
    return Reach::of(disc_at(place).path.box_until(frame_->duration - now_), traits_at(place).radius);
}

inline DiscEncounter StripStepper::encounter_of(Pair pair) const { return {disc_at(pair.other), disc_at(pair.place)}; }

/// Returns `ask(encounter)`, for that of a disc with a wall or a fixed body.
inline auto StripStepper::with_dormant(Pair pair, auto ask) const {
    const std::uint32_t thing = pair.thing();
    const FlyingDisc disc = disc_at(pair.place);
    if ((thing & wall_bit) != 0) return ask(WallEncounter(frame_->state, frame_->layout, thing, disc));
    return ask(DiscEncounter({{frame_->state.motions[thing].position, {}, {}}, frame_->layout.traits[thing]}, disc));
}

inline bool StripStepper::is_asleep(std::uint32_t thing) const {
    return (thing & wall_bit) == 0 && frame_->state.naps[thing] != 0;
}

inline bool StripStepper::groups_meet(Pair pair) const {
    return !frame_->layout.has_passes ||
           frame_->state.groups_meet(body_at(pair.place), pair.is_dormant() ? pair.thing() : body_at(pair.other));
}

/// It changes whenever either is struck.
inline std::uint32_t StripStepper::stamp_of(Pair pair) const {
    return flyer_at(pair.place).impacts + (pair.is_dormant() ? 0 : flyer_at(pair.other).impacts);
}

inline void StripStepper::fetch(std::uint32_t place) const {
    prefetch_part<1>(frame_->state.motions[body_at(place)]);
    prefetch(traits_at(place));
}

/// False if two things overlap, or a sleeper must be woken.
[[gnu::flatten]] bool StripStepper::predict_first() {
    const auto discs = static_cast<std::uint32_t>(grid_.bodies().size());
    first_impacts_.clear();
    bool is_plain = true;
    const auto take_pair = [&](std::uint32_t a, std::uint32_t b) {
        spend(25);
        is_plain = is_plain && (!groups_meet({a, b}) || predict_first({a, b}, encounter_of({a, b})));
    };
    for (std::uint32_t first = 0; first < discs && is_plain; first += max_streaks_scanned) {
        pairs_.clear();
        grid_.find_pairs(first, first + max_streaks_scanned, pairs_);
        pairs_.for_each([&](std::uint32_t a, std::uint32_t b) { fetch(a), fetch(b); });
        pairs_.for_each(take_pair);
        require_room(first_impacts_.size(), many_impacts * discs);
    }
    for (const std::uint32_t stray : grid_.strays()) {
        found_.clear();
        grid_.query(stray, stray, 0, found_);
        for (const std::uint32_t other : found_.items()) take_pair(stray, other);
    }
    is_plain = is_plain && predict_first_with_dormant();
    queue_.start(first_impacts_, frame_->duration);
    return is_plain;
}

inline bool StripStepper::predict_first(Pair pair, const auto& met) {
    const double time = met.time_to_close(frame_->duration);
    if (time <= frame_->duration) first_impacts_.push_back({time, pair, 0});
    return !met.overlaps();
}

[[gnu::noinline, gnu::flatten]] bool StripStepper::predict_first_with_dormant() {
    const BoxGrid& dormant = frame_->layout.dormant;
    const auto things = static_cast<std::uint32_t>(dormant.items().size());
    const auto take_pair = [&](Pair pair) {
        spend(30);
        const auto predict_it = [&](const auto& met) { return predict_first(pair, met); };
        return !groups_meet(pair) || (!is_asleep(pair.thing()) && with_dormant(pair, predict_it));
    };
    for (std::uint32_t first = 0, last = 1; first < things; first = last++) {
        // The pieces of a fine wall share a search.
        Box box = dormant.reach(first).box();
        for (; last < things && longer_side(merged(box, dormant.reach(last).box())) <= 2 * lattice_->range; ++last)
            box = merged(box, dormant.reach(last).box());
        found_.clear();
        grid_.query_and_mark(box, found_);
        spend(40 + (10 + 3 * (last - first)) * found_.size());
        for (const std::uint32_t place : found_.items()) {
            const Reach reach = reach_at(place);
            for (std::uint32_t at = first; at < last; ++at) {
                if (overlap(reach, dormant.reach(at)) && !take_pair({place, dormant.items()[at] | dormant_bit}))
                    return false;
            }
        }
    }
    return true;
}

inline void StripStepper::predict(Pair pair, const auto& met) {
    const double horizon = frame_->duration - now_;
    const double delay = met.time_to_close(horizon);
    if (delay <= horizon) queue_.push({now_ + delay, pair, stamp_of(pair)});
}

/// In two stages, the second of which finds its addresses in what the first brought.
inline void StripStepper::fetch_ahead() const {
    const std::span<const Meeting> upcoming = queue_.upcoming();
    if (upcoming.size() <= 4) return;
    const auto ends_of = [](Pair pair) { return std::array{pair.place, pair.is_dormant() ? pair.place : pair.other}; };
    for (const std::uint32_t place : ends_of(upcoming[4].pair)) {
        prefetch_part<1>(grid_.bodies()[place]);
        prefetch_part<1>(flyer_numbers_[place]);
    }
    for (const std::uint32_t place : ends_of(upcoming[2].pair)) fetch(place);
}

/// False unless the entry is void or a lone bounce.
[[gnu::flatten]] bool StripStepper::take(const Meeting& entry) {
    fetch_ahead();
    const Pair pair = entry.pair;
    const bool is_current = entry.stamp == stamp_of(pair);
    // An impact that another has only just made void should have been solved with it, unless it is the same one.
    const auto is_busy = [&](std::uint32_t place, std::uint32_t other) {
        const Flyer& flyer = flyer_at(place);
        return entry.time - flyer.clock <= impact_law::same_instant && flyer.impacts > 0 &&
               (is_current || flyer.last_met != other);
    };
    if (is_busy(pair.place, pair.other) || (!pair.is_dormant() && is_busy(pair.other, pair.place))) return false;
    if (!is_current) return true;

    spend(100);
    assert(entry.time >= now_ && "impacts are taken in time order");
    now_ = entry.time;
    share_ = static_cast<float>(now_ / frame_->duration);
    if (pair.is_dormant()) return bounce_off_dormant(pair);
    if (!bounce(pair, encounter_of(pair))) return false;
    // They have parted, and only a force can bring them together again.
    const bool may_return = traits_at(pair.place).acceleration != traits_at(pair.other).acceleration;
    return look_ahead(pair.place, may_return ? pair.place : pair.other) && look_ahead(pair.other, pair.place);
}

[[gnu::noinline]] bool StripStepper::bounce_off_dormant(Pair pair) {
    return with_dormant(pair, [&](const auto& met) { return bounce(pair, met); }) && look_ahead(pair.place, pair.place);
}

/// False if the link between them would be bound.
inline bool StripStepper::bounce(Pair pair, const auto& met) {
    Flyer ground{.impacts = ~0U};
    flyers_.expect(flyers_.size() + 2);
    Flyer& b = arrive(pair.place, pair.other);
    Flyer& a = pair.is_dormant() ? ground : arrive(pair.other, pair.place);
    const Vec2 normal = met.normal();
    const Material material = met.material();
    const double rest_speed = rest::speed(met.pressing(normal), frame_->duration, material.restitution) +
                              rest::noise_between(a.motion.velocity, b.motion.velocity);
    if (!(material.restitution * -dot(normal, met.line().velocity) > rest_speed) ||
        rest::is_spent(std::min(a.impacts, b.impacts) - 1, material.restitution))
        return false;
    const double inverse_a = pair.is_dormant() ? 0 : traits_at(pair.other).inverse_mass;
    const double inverse_b = traits_at(pair.place).inverse_mass;
    const impact_law::Impulse impulse =
        impact_law::lone_impulse(normal, met.line().velocity, 1 / (inverse_a + inverse_b), material);
    a.motion.velocity -= impulse.whole * inverse_a;
    b.motion.velocity += impulse.whole * inverse_b;
    turn(b);
    if (!pair.is_dormant()) turn(a);
    if (frame_->reports_events) report(pair, impulse.along_normal, normal);
    return true;
}

/// Brings a disc up to now, when it meets `other`.
inline StripStepper::Flyer& StripStepper::arrive(std::uint32_t place, std::uint32_t other) {
    const Parabola path = disc_at(place).path;
    if (flyer_numbers_[place] == 0) {
        flyer_numbers_[place] = static_cast<std::uint32_t>(flyers_.size());
        const Streak first = grid_.streak(place);
        const CoarseBox box = first.box_from(0);
        flyers_.push_back({.first = first, .low = box.min_y, .high = box.max_y, .place = place});
    }
    Flyer& flyer = flyers_[flyer_numbers_[place]];
    if (frame_->traces_paths && now_ > flyer.clock && is_own(flyer))
        findings_->waypoints.add({body_at(place), now_, path.position, path.acceleration});
    flyer.motion = {path.position, path.velocity};
    flyer.clock = now_;
    flyer.last_met = other;
    ++flyer.impacts;
    return flyer;
}

/// Tells the grid of a new path.
inline void StripStepper::turn(Flyer& flyer) {
    const Traits& traits = traits_at(flyer.place);
    const Parabola back = Parabola{flyer.motion.position, flyer.motion.velocity, traits.acceleration}.from(-now_);
    const Streak streak = lattice_->streak_of({back.position, back.velocity}, traits);
    const CoarseBox box = streak.box_from(share_);
    flyer.low = std::min(flyer.low, box.min_y);
    flyer.high = std::max(flyer.high, box.max_y);
    grid_.turn(flyer.place, flyer.first, streak, share_);
}

/// Predicts the impacts on a new path, but for one with the disc at `skipped`. False if a sleeper must be woken.
[[gnu::noinline, gnu::flatten]] bool StripStepper::look_ahead(std::uint32_t place, std::uint32_t skipped) {
    found_.clear();
    grid_.query(place, skipped, share_, found_);
    for (const std::uint32_t other : found_.items()) {
        spend(25);
        if (groups_meet({place, other})) predict({place, other}, encounter_of({place, other}));
    }
    return !grid_.is_marked(place) || look_for_dormant(place);
}

[[gnu::noinline]] bool StripStepper::look_for_dormant(std::uint32_t place) {
    const BoxGrid& dormant = frame_->layout.dormant;
    const Reach reach = reach_at(place);
    if (!encloses(searchable, reach.box())) return false;
    found_.clear();
    dormant.query(reach, found_);
    spend(20 + 30 * found_.size());
    for (const std::uint32_t at : found_.items()) {
        const Pair pair{place, dormant.items()[at] | dormant_bit};
        if (!groups_meet(pair)) continue;
        if (is_asleep(pair.thing())) return false;
        with_dormant(pair, [&](const auto& met) { predict(pair, met); });
    }
    return true;
}

/// As with a Link, the impact belongs to the smaller disc.
[[gnu::noinline]] void StripStepper::report(Pair pair, double impulse, Vec2 normal) {
    const auto rank_of = [&](std::uint32_t place) { return std::pair(traits_at(place).radius, body_at(place)); };
    if (!pair.is_dormant() && rank_of(pair.other) < rank_of(pair.place)) {
        pair = {pair.other, pair.place};
        normal = -normal;
    }
    if (!is_own(flyer_at(pair.place))) return;
    const State& state = frame_->state;
    const std::uint32_t thing = pair.is_dormant() ? pair.thing() : body_at(pair.other);
    const Vec2 point = flyer_at(pair.place).motion.position - normal * traits_at(pair.place).radius;
    Impact impact{state.bodies.ids[body_at(pair.place)], {}, impulse, point, normal};
    if ((thing & wall_bit) != 0) {
        impact.other = state.walls.ids[index_of_thing(thing)];
    } else {
        impact.other = state.bodies.ids[thing];
    }
    findings_->events.add({frame_->start + now_, impact});
}

void StripStepper::store(std::span<Motion> ends) {
    now_ = frame_->duration;
    for (const Flyer& flyer : std::span(flyers_).subspan(1)) {
        const std::uint32_t body = body_at(flyer.place);
        const Parabola path = disc_at(flyer.place).path;
        const Motion end{path.position, path.velocity};
        if (!is_own(flyer)) {
            if (cuts_->touches(strip_, flyer.low, flyer.high)) findings_->received.push_back({strip_, body, end});
            continue;
        }
        ends[body] = end;
        for (std::uint32_t strip = 0; strip < cuts_->count(); ++strip) {
            if (strip != strip_ && cuts_->touches(strip, flyer.low, flyer.high))
                findings_->made.push_back({strip, body, end});
        }
    }
}

}  // namespace tautline::physics
