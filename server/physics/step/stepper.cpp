#include "server/physics/step/stepper.hpp"

#include <cassert>
#include <functional>

#include "server/physics/island/stillness.hpp"
#include "server/physics/prefetch.hpp"
#include "server/physics/ranges.hpp"

namespace tautline::physics {
namespace {

constexpr std::size_t max_bodies_to_halve = 100'000;  // Times the frames that a tick has by then.
constexpr int max_halvings = 8;                       // Of a frame in which bodies pass too many others.
constexpr int max_needed_halvings = 14;               // Of one that could not be stepped otherwise.
constexpr int max_wakings = 4;                        // In a frame; then everything is woken.
constexpr int max_mergings = 6;                       // Rounds in a frame; then everything is merged.
constexpr std::size_t bodies_per_task = 1024;
constexpr std::size_t few_reaches = 1024;
constexpr std::uint32_t reaches_per_batch = 1024;

/// Of sorting the world by sleep again. Layout does not spend it, since a world that was just restored has more to do.
std::uint64_t layout_work(const State& state) {
    return 80 * std::uint64_t{state.bodies.size() + state.walls.size()} + 5 * std::uint64_t{state.strings.size()};
}

[[maybe_unused]] bool tables_agree(const State& state, const Layout& layout) {
    const std::initializer_list<std::size_t> by_body{state.motions.size(),
                                                     state.remembered.size(),
                                                     state.memories.size(),
                                                     state.loads.size(),
                                                     state.naps.size(),
                                                     layout.traits.size(),
                                                     layout.awake_bodies.size() + layout.dormant_bodies.size()};
    return std::ranges::all_of(by_body, [&](std::size_t size) { return size == state.bodies.size(); }) &&
           state.string_memories.size() == state.strings.size() && layout.walls.size() == state.walls.size();
}

}  // namespace

void Stepper::start_tick(Workers& workers, Budget& budget) {
    budget_ = &budget;
    workers_ = &workers;
    if (workspaces_.size() <= workers.count()) workspaces_.resize(workers.count() + 1);
    inexact_ = false;
}

std::span<const std::uint32_t> Stepper::step(double start, double duration, Scratch<Event>* events) {
    assert(duration > 0 && duration * min_frame_rate < 1 + 1e-9 && "a frame is no longer than the laws allow for");
    events_ = events;
    lost_.clear();
    layout_->refresh(*state_);
    if (try_pendulum(start, duration)) return {};
    limits_ = Limits(*state_, duration * min_frame_rate);
    share_done_ = 0;
    is_wary_ = false;
    bool done = try_flight(start, duration) || try_frame(start, duration, limits_.work);
    is_wary_ = !done && share_done_ == 0 && neighbours_.any_travels();
    if (is_wary_) done = try_frame(start, duration, limits_.wary_work);
    if (!done) finish_roughly(start, duration);
    budget_->allow(Budget::unlimited);
    std::ranges::sort(lost_);
    lost_.erase(std::ranges::unique(lost_).begin(), lost_.end());
    return lost_;
}

/// False, with the State as it was, unless the frame is one that PendulumStepper can take.
bool Stepper::try_pendulum(double start, double duration) {
    const bool traces = traces_paths();
    if (!pendulum_.swing(*state_, *layout_, start, duration, traces)) return false;
    if (traces) {
        limits_ = Limits(*state_);
        waypoints_.clear();
        for (const Waypoint& waypoint : pendulum_.waypoints()) waypoints_.push_back(&waypoint);
        outcome_.motions.resize(state_->motions.size());
        outcome_.motions[layout_->awake_bodies.front()] = pendulum_.motion();
        report_crossings(start, duration);
    }
    pendulum_.commit(*state_, *layout_, duration);
    return true;
}

/// False, with the State as it was, if the frame needs islands.
bool Stepper::try_flight(double start, double duration) {
    if (!FlightStepper::suits(*state_, *layout_)) return false;
    if (!flight_) flight_ = std::make_unique<FlightStepper>();
    begin_outcome();
    Findings& findings = workspace_at(rough_workspace()).findings;
    const FlightFrame frame{*state_, *layout_, start, duration, events_ != nullptr, traces_paths()};
    budget_->allow(limits_.flight_work);
    try {
        if (!flight_->step(frame, *workers_, outcome_, findings)) return false;
        Budget::settle();
    } catch (const OverBudget&) {
        return false;
    }
    runs_.push_back({rough_workspace(), {}, findings.counts()});
    end_islands(start, duration);
    return true;
}

bool Stepper::try_frame(double start, double duration, std::uint64_t work) {
    budget_->allow(work);
    try {
        step_frame(start, duration, 0);
        return true;
    } catch (const OverBudget&) {
        return false;
    }
}

// NOLINTNEXTLINE(misc-no-recursion): at most `max_needed_halvings` deep.
void Stepper::step_frame(double start, double duration, int halvings) {
    const double share = 1.0 / (1U << static_cast<unsigned>(halvings));
    for (int attempt = 0;; ++attempt) {
        layout_->refresh(*state_);
        assert(tables_agree(*state_, *layout_) && "each body and string has one entry in each of its tables");
        if (layout_->awake_bodies.empty()) return wind_reels(duration);
        share_tried_ = share;
        neighbours_.find(*state_, *layout_, duration, limits_, *workers_);
        Budget::settle();
        if (should_halve(halvings)) {
            step_frame(start, duration / 2, halvings + 1);
            step_frame(start + duration / 2, duration / 2, halvings + 1);
            return;
        }
        if (neighbours_.too_many) throw OverBudget();
        if (neighbours_.disturbed.empty()) rigging_.find(*state_, *layout_, limits_, duration, neighbours_);
        if (neighbours_.disturbed.empty() && step_islands(begin_islands(start, duration))) break;
        Budget::settle();
        if (attempt < max_wakings) {
            wake_disturbed();
        } else {
            layout_->wake_all(*state_);
        }
        spend(layout_work(*state_));
        Budget::settle();
    }
    Budget::settle();
    inexact_ = inexact_ || (neighbours_.is_crowded() && neighbours_.any_travels());
    const std::uint64_t last_nap = state_->last_nap;
    end_islands(start, duration);
    share_done_ += share;
    if (state_->last_nap != last_nap && share_done_ < 1) spend(layout_work(*state_));
}

bool Stepper::should_halve(int halvings) const {
    if (!neighbours_.disturbed.empty()) return false;
    if (is_wary_ || neighbours_.too_many) return halvings < max_needed_halvings && neighbours_.any_travels();
    return neighbours_.too_fast && halvings < max_halvings &&
           (layout_->awake_bodies.size() << halvings) <= max_bodies_to_halve;
}

void Stepper::wake_disturbed() {
    std::vector<std::uint64_t>& naps = neighbours_.disturbed;
    std::ranges::sort(naps, stoppable());
    assert(!naps.empty() && naps.front() != 0 && "only a sleeper is disturbed");
    layout_->wake(*state_, naps);
}

void Stepper::begin_outcome() {
    outcome_.motions.resize(state_->motions.size());
    outcome_.remembered.resize(state_->motions.size());
    outcome_.memories.resize(state_->motions.size());
    outcome_.string_memories.resize(state_->string_memories.size());
    outcome_.couplings.resize(layout_->couplings.size());
    for (const std::unique_ptr<Workspace>& workspace : workspaces_) {
        if (workspace) workspace->findings.go_back_to({});
    }
    runs_.clear();
}

Frame Stepper::begin_islands(double start, double duration) {
    partition_.build(*state_, *layout_, neighbours_, rigging_, *workers_);
    begin_outcome();
    return {*state_,
            *layout_,
            limits_,
            start,
            duration,
            neighbours_.grid,
            neighbours_.bodies,
            partition_.locations(),
            partition_.places(),
            rigging_.rigs(),
            events_ != nullptr,
            traces_paths()};
}

void Stepper::end_islands(double start, double duration) {
    note_lost();
    if (events_ != nullptr) report(start, duration);
    const auto has_moved = [&](std::uint32_t body) {
        return stillness::has_moved(state_->motions[body], outcome_.motions[body], duration);
    };
    state_->moved_since_rest = state_->moved_since_rest || std::ranges::any_of(layout_->awake_bodies, has_moved);
    commit();
    commit_couplings(duration);
    wind_reels(duration);
}

/// False if a body was thrown within reach of a sleeper.
bool Stepper::step_islands(const Frame& frame) {
    for (int round = 0; runs_.size() < partition_.count(); ++round) {
        const auto first = static_cast<std::uint32_t>(runs_.size());
        run_from(first, frame);
        find_clashes(first);
        if (!neighbours_.disturbed.empty()) return false;
        if (round >= max_mergings && !clashing_.empty()) {
            clashing_.clear();
            for (std::uint32_t island = 0; island < runs_.size(); ++island) {
                if (runs_[island].merged_away) continue;
                clashing_.push_back(island);
                clashes_.join(island, clashing_.front());
            }
        }
        merge_clashing();
    }
    return true;
}

Stepper::Workspace& Stepper::workspace_at(std::size_t workspace) {
    if (!workspaces_[workspace]) workspaces_[workspace] = std::make_unique<Workspace>();
    return *workspaces_[workspace];
}

void Stepper::run_island(const Members& members, std::size_t workspace, const Frame& frame, Workers* workers) {
    Workspace& own = workspace_at(workspace);
    const Counts before = own.findings.counts();
    const IslandStepper::Result result = own.stepper.step(frame, members, outcome_, workers);
    runs_[members.island] = {workspace, before, own.findings.counts(), result};
}

void Stepper::run_from(std::uint32_t first, const Frame& frame) {
    runs_.resize(partition_.count());
    small_islands_.clear();
    std::size_t small_bodies = 0;
    for (std::uint32_t island = first; island < runs_.size(); ++island) {
        const Members members = partition_.members(island);
        if (members.places.size() >= large_island) {
            run_island(members, 0, frame, workers_);
        } else {
            small_islands_.push_back(members);
            small_bodies += members.places.size();
        }
    }
    const std::size_t count = small_islands_.size();
    const std::size_t tasks = std::min(count, small_bodies / bodies_per_task + 1);
    workers_->run(tasks, [&](std::size_t task, std::size_t worker) {
        const std::size_t start = count * task / tasks;
        run_small(std::span(small_islands_).subspan(start, count * (task + 1) / tasks - start), frame, 1 + worker);
    });
}

void Stepper::run_small(std::span<const Members> islands, const Frame& frame, std::size_t workspace) {
    Workspace& own = workspace_at(workspace);
    own.ropes.step(frame, islands, outcome_);
    for (std::size_t i = 0; i < islands.size(); ++i) {
        IslandRun& run = runs_[islands[i].island];
        run.first = own.findings.counts();
        std::optional<bool> may_sleep = own.ropes.finish(frame, i, islands[i], outcome_, own.findings);
        if (!may_sleep) may_sleep = own.tethers.step(frame, islands[i], outcome_, own.findings);
        if (!may_sleep) {
            run_island(islands[i], workspace, frame, nullptr);
            continue;
        }
        run.workspace = workspace;
        run.last = own.findings.counts();
        run.result.may_sleep = *may_sleep;
    }
}

/// Lists in `clashing_` the islands that came within reach of another, and joins them in `clashes_`.
void Stepper::find_clashes(std::uint32_t first_new) {
    spend(20 * runs_.size());
    clashes_.reset(runs_.size());
    clashing_.clear();
    const std::span<const Location> locations = partition_.locations();
    later_reaches_.clear();
    std::size_t islands_that_strayed = 0;
    for (std::uint32_t island = 0; island < runs_.size(); ++island) {
        const IslandRun& run = runs_[island];
        if (run.merged_away || run.first.reaches == run.last.reaches) continue;
        const auto reaches = found(run, &Findings::reaches, &Counts::reaches);
        later_reaches_.insert(later_reaches_.end(), reaches.begin(), reaches.end());
        ++islands_that_strayed;
        if (island < first_new) continue;
        for (const std::uint32_t other : found(run, &Findings::outsiders, &Counts::outsiders)) {
            if ((other & dormant_bit) != 0) {
                neighbours_.note_disturbed(state_->naps[other & ~dormant_bit]);
            } else {
                clash(island, locations[other].island);
            }
        }
    }
    // A lone heap needs no grid until a body breaks away, and a step that has become steady should not allocate then.
    if (!later_reaches_.empty()) later_grid_.expect(std::min(later_reaches_.size(), few_reaches));
    if (islands_that_strayed >= 2 || (islands_that_strayed > 0 && rigging_.has_wrapping())) {
        require_room(later_reaches_.size(), limits_.later_reaches);
        spend(80 * later_reaches_.size());
        later_grid_.build(later_reaches_);
    }
    if (islands_that_strayed >= 2) find_later_clashes();
    if (rigging_.has_wrapping()) find_missed_catches();
}

void Stepper::clash(std::uint32_t island, std::uint32_t other) {
    if (clashes_.root(island) == clashes_.root(other)) return;
    clashes_.join(island, other);
    clashing_.insert(clashing_.end(), {island, other});
}

/// A string's island is stepped again for a disc that it did not know of, even if the disc is its own.
void Stepper::find_missed_catches() {
    const auto missed = [this](std::uint32_t body, std::uint32_t other) {
        clashing_.push_back(partition_.island_of(body));
        clash(partition_.island_of(body), partition_.island_of(other));
    };
    rigging_.find_missed(outcome_.couplings, later_reaches_.empty() ? nullptr : &later_grid_, missed);
}

/// Between the reaches that bodies of different islands took on.
void Stepper::find_later_clashes() {
    const std::span<const Location> locations = partition_.locations();
    const auto island_at = [&](std::uint32_t place) { return locations[later_grid_.items()[place]].island; };
    const auto take = [&](const PairList& batch) {
        batch.for_each([&](std::uint32_t a, std::uint32_t b) { clash(island_at(a), island_at(b)); });
        return true;
    };
    const auto count = static_cast<std::uint32_t>(later_reaches_.size());
    for (std::uint32_t first = 0; first < count; first += reaches_per_batch) {
        later_pairs_.clear();
        later_grid_.find_like_pairs(first, std::min(first + reaches_per_batch, count), later_pairs_);
        take(later_pairs_);
    }
    later_grid_.find_unlike_pairs(later_pairs_, std::cref(take));
}

void Stepper::merge_clashing() {
    if (clashing_.empty()) return;
    std::ranges::sort(clashing_, stoppable(),
                      [&](std::uint32_t island) { return std::pair(clashes_.root(island), island); });
    clashing_.erase(std::ranges::unique(clashing_).begin(), clashing_.end());
    for (const std::uint32_t island : clashing_) discard(runs_[island]);
    for (std::size_t first = 0, last = 1; first < clashing_.size(); first = last++) {
        while (last < clashing_.size() && clashes_.root(clashing_[last]) == clashes_.root(clashing_[first])) ++last;
        partition_.merge(std::span(clashing_).subspan(first, last - first));
    }
    partition_.regroup(*layout_, neighbours_);
}

/// A large island's findings would otherwise be held once for each time that it is stepped.
void Stepper::discard(IslandRun& run) {
    assert(!run.merged_away && "an island is merged once");
    run.merged_away = true;
    Findings& findings = workspaces_[run.workspace]->findings;
    const auto drop = [&](auto& list, std::size_t Counts::* count) {
        if (run.last.*count == list.size()) list.resize(run.first.*count);
    };
    drop(findings.loads, &Counts::loads);
    drop(findings.reaches, &Counts::reaches);
    drop(findings.outsiders, &Counts::outsiders);
    // What a thread's own lists hold depends on the threads, so there these go on counting against their limits.
    if (run.workspace != 0) return;
    if (run.last.events <= limits_.events) drop(findings.events, &Counts::events);
    if (run.last.waypoints <= limits_.waypoints) drop(findings.waypoints, &Counts::waypoints);
}

/// Which islands' findings were cut off at a limit depends on the threads, so past one none of that sort are used.
void Stepper::report(double start, double duration) {
    Counts all;
    for (const std::unique_ptr<Workspace>& workspace : workspaces_) {
        all.events += workspace ? workspace->findings.events.size() : 0;
        all.waypoints += workspace ? workspace->findings.waypoints.size() : 0;
    }
    const std::size_t known = events_->size();
    waypoints_.clear();
    if (all.events <= limits_.events) events_->expect(known + all.events);
    for (const IslandRun& run : runs_) {
        if (run.merged_away) continue;
        if (all.events <= limits_.events)
            std::ranges::copy(found(run, &Findings::events, &Counts::events), std::back_inserter(*events_));
        if (all.waypoints > limits_.waypoints) continue;
        for (const Waypoint& waypoint : found(run, &Findings::waypoints, &Counts::waypoints))
            waypoints_.push_back(&waypoint);
    }
    inexact_ = inexact_ || all.events > limits_.events;
    limits_.events -= events_->size() - known;
    if (state_->zones.size() > 0) report_crossings(start, duration);
}

/// Of the paths through `waypoints_` to the outcome.
void Stepper::report_crossings(double start, double duration) {
    const ZoneWatcher::Paths paths{start, duration, layout_->awake_bodies, waypoints_, outcome_.motions};
    if (!zones_.report(*state_, paths, limits_, *events_)) inexact_ = true;
}

void Stepper::commit() {
    const std::span<const std::uint32_t> bodies = layout_->awake_bodies;

    const auto copy = [](const auto& from, auto& to, std::span<const std::uint32_t> which) {
        for (const std::uint32_t body : which) {
            to.motions[body] = from.motions[body];
            to.remembered[body] = from.remembered[body];
            if (from.remembered[body] != 0) to.memories[body] = from.memories[body];
        }
    };
    if (bodies.size() < layout_->dormant_bodies.size()) {
        copy(outcome_, *state_, bodies);
    } else {
        copy(*state_, outcome_, layout_->dormant_bodies);
        state_->motions.swap(outcome_.motions);
        state_->remembered.swap(outcome_.remembered);
        state_->memories.swap(outcome_.memories);
    }
    if (layout_->awake_paths.size() == layout_->paths.size() && layout_->ties.size() == state_->strings.size()) {
        state_->string_memories.swap(outcome_.string_memories);
    } else {
        for (const std::uint32_t path : layout_->awake_paths) {
            for (const Tie& tie : layout_->ties_of(layout_->paths[path]))
                state_->string_memories[tie.string] = outcome_.string_memories[tie.string];
        }
    }
    for (const IslandRun& run : runs_) {
        if (!run.merged_away && run.first.loads < run.last.loads)
            commit_loads(found(run, &Findings::loads, &Counts::loads));
    }
    for (std::uint32_t island = 0; island < runs_.size(); ++island) {
        if (runs_[island].merged_away) continue;
        inexact_ = inexact_ || runs_[island].result.inexact;
        if (!runs_[island].result.may_sleep) continue;
        ++state_->last_nap;
        for (const std::uint32_t place : partition_.members(island).places) {
            const std::uint32_t body = neighbours_.bodies[place];
            state_->naps[body] = state_->last_nap;
            state_->motions[body].velocity = {};
        }
        layout_->note_sleep_changed();
    }
}

void Stepper::commit_loads(std::span<const NewLoad> loads) {
    constexpr std::size_t lead = 32;  // Loads by which the loop asks for memory ahead.
    in_shares(workers_, loads.size(), [&](std::size_t, std::size_t first, std::size_t last) {
        for (std::size_t i = first; i < last; ++i) {
            if (i + lead < last) prefetch(state_->loads[loads[i + lead].body]);
            Loads& own = state_->loads[loads[i].body];
            if (loads[i].slot < own.size()) own[loads[i].slot] = loads[i].load;
        }
    });
}

void Stepper::note_lost() {
    const Box bounds = state_->settings.bounds.value_or(widened({}, ranges::max_coordinate));
    const auto is_lost = [bounds, motions = outcome_.motions.data()](std::uint32_t body) {
        const Motion& motion = motions[body];
        return !(encloses(bounds, motion.position) &&
                 length_squared(motion.velocity) <= ranges::max_speed * ranges::max_speed);
    };
    const std::span<const std::uint32_t> bodies = layout_->awake_bodies;
    std::atomic<bool> any_lost = false;
    const std::size_t shares = Workers::large_shares_of(bodies.size());
    in_shares(workers_, bodies.size(), shares, [&](std::size_t, std::size_t first, std::size_t last) {
        if (std::ranges::any_of(bodies.subspan(first, last - first), is_lost)) any_lost = true;
    });
    if (!any_lost) return;
    for (const std::uint32_t body : bodies) {
        if (!is_lost(body) || layout_->traits[body].driven) continue;
        lost_.push_back(body);
        // It stays for the rest of a halved frame, whose searches could not take it if the solver has failed.
        Motion& motion = outcome_.motions[body];
        if (!encloses(searchable, motion.position) || !encloses(searchable, motion.velocity))
            motion = {state_->motions[body].position, {}};
    }
}

}  // namespace tautline::physics
