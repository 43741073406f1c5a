#include "server/physics/world.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "server/physics/budget.hpp"
#include "server/physics/editor.hpp"
#include "server/physics/ranges.hpp"
#include "server/physics/solver_block.hpp"
#include "server/physics/spring_law.hpp"
#include "server/physics/step/stepper.hpp"
#include "server/physics/validate.hpp"

namespace tautline::physics {
namespace {

using Reason = WorldError::Reason;

constexpr std::size_t usual_events = 128;  // In a tick, at the most.

/// From a spring's `a` to its `b`.
Motion line_of(const State& state, const Spring& spring) {
    const Motion& a = state.motions[state.bodies.find(spring.a).value()];
    const Motion& b = state.motions[state.bodies.find(spring.b).value()];
    return {b.position + spring.offset_b - a.position - spring.offset_a, b.velocity - a.velocity};
}

/// The sum of `term(body, motion)` over the free bodies.
template <class Term>
auto sum_over_free(const State& state, Term term) {
    decltype(term(Body{}, Motion{})) sum{};
    for (std::uint32_t i = 0; i < state.bodies.size(); ++i) {
        if (!state.bodies.parts[i].fixed) sum += term(state.bodies.parts[i], state.motions[i]);
    }
    return sum;
}

}  // namespace

struct World::Inside {
    State state;
    Layout layout;
    Editor editor{state, layout};
    Workers workers;
    std::unique_ptr<Stepper> own_stepper;  ///< Made at its first use.
    Stepper* shared_stepper = nullptr;
    RareScratch<Event> events;
    std::vector<Event> edit_events;
    RareScratch<std::pair<double, std::size_t>> event_order;
    TiedIds lost_ties;
    bool inexact = false;
    Tensions tensions;
    bool has_tensions = false;  ///< They are measured when first read, after each step or edit.

    Stepper& stepper() {
        if (shared_stepper == nullptr && !own_stepper) own_stepper = std::make_unique<Stepper>();
        Stepper& chosen = shared_stepper != nullptr ? *shared_stepper : *own_stepper;
        chosen.turn_to(state, layout);
        return chosen;
    }

    /// With no gaps, and with all that edits have disturbed awake.
    State& whole_state() {
        editor.flush();
        return state;
    }

    /// This changes indices, as `whole_state` does.
    const Tensions& measured_tensions() {
        if (!has_tensions) {
            editor.flush();
            stepper().measure_tensions(workers, tensions);
            has_tensions = true;
        }
        return tensions;
    }

    template <class Id>
    std::uint32_t index_of(Id id, const char* field = "") {
        if (const auto index = state.table<Id>().find(id)) return *index;
        throw WorldError(Reason::unknown_id, field,
                         std::string("no ") + Kind<Id>::name + " has the id " + std::to_string(number(id)));
    }

    template <class Part>
    void check(const Part& part) {
        if constexpr (Tied<Part>) {
            index_of(part.a, "a");
            index_of(part.b, "b");
        }
        if constexpr (std::is_same_v<Part, String>) {
            for (const Wrap& wrap : part.over) index_of(wrap.body, "over");
        }
        validate(part);
    }

    template <class Id>
    void add(Id id, const PartOf<Id>& part, std::size_t present) {
        validate_count<Id>(present + 1);
        check(part);
        has_tensions = false;
        editor.add(id, part);
    }

    void step_frame(double start, double duration) {
        Scratch<Event>* reported = editor.events != nullptr ? &events : nullptr;
        const std::span<const std::uint32_t> lost = stepper().step(start, duration, reported);
        inexact = inexact || stepper().inexact();
        editor.attachments.note_stepped();
        for (const std::uint32_t body : lost) {
            events.push_back({start + duration, BodyLost{state.bodies.ids[body]}});
            for_each_tied_kind([&]<class Id>(Id) {
                std::ranges::copy(editor.attachments.tied_to<Id>(body),
                                  std::back_inserter(std::get<std::vector<Id>>(lost_ties)));
            });
            abandon_if_stopped();
            editor.remove(body, state.bodies.ids[body]);
        }
        if (!lost.empty()) editor.flush();
    }

    /// Stable, yet without the memory that std::stable_sort would ask for in every tick.
    void sort_events() {
        event_order.clear();
        event_order.expect(events.size());
        for (std::size_t i = 0; i < events.size(); ++i) event_order.emplace_back(events[i].time, i);
        std::ranges::sort(event_order, stoppable());
        for (std::size_t first = 0; first < events.size(); ++first) {
            std::size_t to = first;
            while (event_order[to].second != first) {
                abandon_if_stopped();
                const std::size_t from = std::exchange(event_order[to].second, to);
                std::swap(events[to], events[from]);
                to = from;
            }
            event_order[to].second = to;
        }
    }
};

World::World(const Settings& settings) : inside_(std::make_unique<Inside>()) {
    validate(settings);
    inside_->state.settings = settings;
}

World::World(const Checkpoint& checkpoint) : World(checkpoint.settings) {
    State& state = inside_->state;
    const auto restore = [&]<class Id>(const Inventory<Id>& inventory) {
        for (const auto& [id, part] : inventory.parts) add(id, part);
        state.table<Id>().last_id = std::max(state.table<Id>().last_id, inventory.last_id);
    };
    restore(checkpoint.bodies);
    restore(checkpoint.strings);
    restore(checkpoint.walls);
    restore(checkpoint.zones);
    restore(checkpoint.rods);
    restore(checkpoint.springs);
    restore(checkpoint.labels);
    // Adding a string brings its angles up to date, where the step's running totals must carry on as they were.
    for (std::size_t i = 0; i < checkpoint.strings.parts.size(); ++i)
        state.strings.parts[i].over = checkpoint.strings.parts[i].second.over;
    state.tick = checkpoint.tick;
    read_solver_block(checkpoint.solver, state);
    inside_->editor.waker.note_stepped();
}

World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

Checkpoint World::save() const {
    const State& state = inside_->whole_state();
    const auto inventory_of = [this]<class Id>(const Table<Id>& table) {
        Inventory<Id> inventory{{}, table.last_id};
        inventory.parts.reserve(table.size());
        for (const Id id : table.ids) inventory.parts.emplace_back(id, get(id));
        return inventory;
    };
    return {state.settings,
            state.tick,
            inventory_of(state.bodies),
            inventory_of(state.strings),
            inventory_of(state.walls),
            inventory_of(state.zones),
            inventory_of(state.rods),
            inventory_of(state.springs),
            inventory_of(state.labels),
            write_solver_block(state)};
}

void World::step(const StepOptions& options) {
    Budget budget(options.stop);
    const Budget::Scope scope(&budget);
    abandon_if_stopped();
    Inside& in = *inside_;
    in.stepper().start_tick(options.workers != nullptr ? *options.workers : in.workers, budget);
    in.inexact = std::exchange(in.editor.lost_events, false);
    in.editor.flush();
    in.editor.waker.note_stepped();
    in.events.assign(in.edit_events.begin(), in.edit_events.end());
    in.edit_events.clear();
    std::apply([](auto&... ids) { (ids.clear(), ...); }, in.lost_ties);
    in.has_tensions = false;
    const double rate = settings().tick_rate;
    const int frames = static_cast<int>(std::ceil(Stepper::min_frame_rate / rate));
    const double duration = 1 / (rate * frames);
    for (int i = 0; i < frames; ++i) in.step_frame(time() + i * duration, duration);
    ++in.state.tick;
    for (Event& event : in.events)
        event.time = std::min(event.time, time());  // The frames may add up to a rounding more.
    in.sort_events();
    in.layout.refresh(in.state);
    if (in.layout.awake_bodies.empty() && std::exchange(in.state.moved_since_rest, false) &&
        in.editor.events != nullptr) {
        in.events.push_back({time(), CameToRest{}});
    }
}

bool World::inexact() const { return inside_->inexact; }
std::uint64_t World::tick() const { return inside_->state.tick; }
double World::time() const { return static_cast<double>(tick()) / settings().tick_rate; }
const Settings& World::settings() const { return inside_->state.settings; }
std::span<const Event> World::events() const { return inside_->events; }
void World::use_stepper(Stepper* shared) { inside_->shared_stepper = shared; }
void World::set_coarse_waking(bool on) { inside_->editor.waker.is_coarse = on; }

void World::report_events(bool wanted) {
    inside_->editor.events = wanted ? &inside_->edit_events : nullptr;
    if (!wanted) return;
    inside_->events.expect(usual_events);
    inside_->event_order.expect(usual_events);
}

void World::set_threads(int count) {
    inside_->workers.set_count(static_cast<std::size_t>(std::clamp(count, 1, ranges::max_threads)));
}

template <class Id>
Id World::add(Id id, const PartOf<Id>& part) {
    if (id < next_id<Id>() || id == Id{}) {
        throw WorldError(Reason::out_of_range, "",
                         "the ids of the " + std::string(Kind<Id>::list.name) + " must rise from 1");
    }
    inside_->add(id, part, count<Id>());
    return id;
}

template <class Id>
void World::bring_back(Id id, const PartOf<Id>& part) {
    if (id >= next_id<Id>() || id == Id{} || contains(id)) {
        throw WorldError(Reason::out_of_range, "",
                         std::string("no removed ") + Kind<Id>::name + " had the id " + std::to_string(number(id)));
    }
    inside_->add(id, part, count<Id>());
}

template <class Id>
void World::set(Id id, const PartOf<Id>& part) {
    const std::uint32_t index = inside_->index_of(id);
    inside_->check(part);
    inside_->has_tensions = false;
    inside_->editor.set(index, part);
    inside_->editor.flush_if_behind();
}

template <class Id>
void World::remove(Id id) {
    inside_->has_tensions = false;
    inside_->editor.remove(inside_->index_of(id), id);
    inside_->editor.flush_if_behind();
}

void World::apply_impulse(BodyId id, Vec2 impulse) {
    const Vec2 velocity = velocity_after(impulse, body(id));
    inside_->has_tensions = false;
    inside_->editor.set_velocity(inside_->index_of(id), velocity);
    inside_->editor.flush_if_behind();
}

void World::set_force(BodyId id, Vec2 force) {
    Body changed = body(id);
    changed.force = force;
    set(id, changed);
}

void World::set_length(StringId id, double length) {
    String changed = string(id);
    changed.length = length;
    set(id, changed);
}

void World::set_gravity(Vec2 gravity) {
    validate(Settings{gravity});
    inside_->has_tensions = false;
    inside_->editor.set_gravity(gravity);
}

template <class Id>
bool World::contains(Id id) const {
    return inside_->state.table<Id>().find(id).has_value();
}

template <class Id>
PartOf<Id> World::get(Id id) const {
    const std::uint32_t index = inside_->index_of(id);
    PartOf<Id> part = inside_->state.table<Id>().parts[index];
    if constexpr (std::is_same_v<Id, BodyId>) {
        part.position = inside_->state.motions[index].position;
        part.velocity = inside_->state.motions[index].velocity;
    }
    return part;
}

template <class Id>
std::span<const Id> World::tied_to(BodyId id) const {
    return inside_->editor.attachments.tied_to<Id>(inside_->index_of(id));
}

template <class Id>
std::span<const Id> World::lost() const {
    return std::get<std::vector<Id>>(inside_->lost_ties);
}

std::vector<StringId> World::strings_over(BodyId id) const {
    inside_->index_of(id);
    return inside_->editor.attachments.strings_over(id);
}

std::vector<StringId> World::routed_strings() const { return inside_->editor.attachments.routed(); }

double World::tension(RodId id) const {
    const Tensions& tensions = inside_->measured_tensions();
    return tensions.rods[inside_->index_of(id)];
}

double World::tension(SpringId id) const {
    const Spring own = spring(id);
    return spring_tension(own, line_of(inside_->state, own));
}

double World::tension(StringId id) const {
    const Tensions& tensions = inside_->measured_tensions();
    return tensions.strings[inside_->index_of(id)];
}

template <class Id>
std::size_t World::count() const {
    return inside_->state.table<Id>().size() - inside_->state.table<Id>().gaps.size();
}

template <class Id>
Id World::next_id() const {
    return Id{inside_->state.table<Id>().last_id + 1};
}

template <class Id>
std::span<const Id> World::ids() const {
    return inside_->whole_state().table<Id>().ids;
}

std::span<const Motion> World::motions() const { return inside_->whole_state().motions; }

double World::kinetic_energy() const {
    return sum_over_free(inside_->whole_state(), [](const Body& body, const Motion& motion) {
        return body.mass * length_squared(motion.velocity) / 2;
    });
}

double World::potential_energy() const {
    const State& state = inside_->whole_state();
    double energy = sum_over_free(state, [this](const Body& body, const Motion& motion) {
        return -dot(settings().gravity * body.mass + body.force, motion.position);
    });
    for (const Spring& spring : state.springs.parts) energy += spring_energy(spring, line_of(state, spring).position);
    return energy;
}

Vec2 World::momentum() const {
    return sum_over_free(inside_->whole_state(),
                         [](const Body& body, const Motion& motion) { return motion.velocity * body.mass; });
}

bool World::at_rest() const {
    inside_->layout.refresh(inside_->whole_state());
    return inside_->layout.awake_bodies.empty();
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define TAUTLINE_INSTANTIATE_KIND(Id)                       \
    template Id World::add(Id, const PartOf<Id>&);          \
    template void World::bring_back(Id, const PartOf<Id>&); \
    template void World::set(Id, const PartOf<Id>&);        \
    template void World::remove(Id);                        \
    template bool World::contains(Id) const;                \
    template PartOf<Id> World::get(Id) const;               \
    template std::size_t World::count<Id>() const;          \
    template Id World::next_id() const;                     \
    template std::span<const Id> World::ids() const;
// NOLINTEND(bugprone-macro-parentheses)

TAUTLINE_INSTANTIATE_KIND(BodyId)
TAUTLINE_INSTANTIATE_KIND(StringId)
TAUTLINE_INSTANTIATE_KIND(WallId)
TAUTLINE_INSTANTIATE_KIND(ZoneId)
TAUTLINE_INSTANTIATE_KIND(RodId)
TAUTLINE_INSTANTIATE_KIND(SpringId)
TAUTLINE_INSTANTIATE_KIND(LabelId)

template std::span<const StringId> World::tied_to(BodyId) const;
template std::span<const RodId> World::tied_to(BodyId) const;
template std::span<const SpringId> World::tied_to(BodyId) const;
template std::span<const StringId> World::lost() const;
template std::span<const RodId> World::lost() const;
template std::span<const SpringId> World::lost() const;

}  // namespace tautline::physics
