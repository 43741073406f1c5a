#include "server/physics/world.hpp"

#include "server/physics/editor.hpp"
#include "server/physics/ranges.hpp"
#include "server/physics/solver_block.hpp"
#include "server/physics/step/stepper.hpp"
#include "server/physics/validate.hpp"

namespace tautline::physics {
namespace {

using Reason = WorldError::Reason;

struct Kind {
    const char* one;
    const char* many;
    std::size_t limit;
};

constexpr Kind kind_of(BodyId /*id*/) { return {"body", "bodies", ranges::max_bodies}; }
constexpr Kind kind_of(StringId /*id*/) { return {"string", "strings", ranges::max_strings}; }
constexpr Kind kind_of(WallId /*id*/) { return {"wall", "walls", ranges::max_walls}; }
constexpr Kind kind_of(ZoneId /*id*/) { return {"zone", "zones", ranges::max_zones}; }

template <class Id, class Part>
std::uint32_t index_in(const Table<Id, Part>& table, Id id, const char* field = "") {
    if (const auto index = table.find(id)) return *index;
    throw WorldError(Reason::unknown_id, field,
                     std::string("no ") + kind_of(id).one + " has the id " + std::to_string(number(id)));
}

template <class Id, class Part>
Inventory<Id, Part> inventory_of(const Table<Id, Part>& table) {
    Inventory<Id, Part> inventory{{}, table.last_id};
    inventory.parts.reserve(table.size());
    for (std::uint32_t i = 0; i < table.size(); ++i) inventory.parts.emplace_back(table.ids[i], table.parts[i]);
    return inventory;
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
    Stepper stepper{state, layout};
    std::uint64_t structure_version = 0;
    std::vector<Event> events;
    std::vector<Event> edit_events;
    std::vector<std::pair<double, std::size_t>> event_order;

    template <class Part>
    void check(const Part& part) const {
        if constexpr (std::is_same_v<Part, String>) {
            index_in(state.bodies, part.a, "a");
            index_in(state.bodies, part.b, "b");
        }
        validate(part);
    }

    template <class Id, class Part>
    Id add(const Table<Id, Part>& table, const Part& part, Id id) {
        if (table.size() >= kind_of(id).limit) {
            throw WorldError(Reason::too_many, "",
                             "a world holds at most " + std::to_string(kind_of(id).limit) + " " + kind_of(id).many);
        }
        check(part);
        editor.add(id, part);
        ++structure_version;
        return id;
    }

    template <class Id, class Part>
    Id add(const Table<Id, Part>& table, const Part& part) {
        return add(table, part, Id{table.last_id + 1});
    }

    template <class Id, class Part>
    void set(const Table<Id, Part>& table, Id id, const Part& part) {
        const std::uint32_t index = index_in(table, id);
        check(part);
        editor.set(index, part);
        ++structure_version;
    }

    template <class Id, class Part>
    void restore(Table<Id, Part>& table, const Inventory<Id, Part>& inventory) {
        for (const auto& [id, part] : inventory.parts) {
            if (number(id) <= table.last_id) {
                throw WorldError(Reason::out_of_range, "",
                                 std::string("the ids of the ") + kind_of(id).many + " must rise from 1");
            }
            add(table, part, id);
        }
        table.last_id = std::max(table.last_id, inventory.last_id);
    }

    void step_frame(double start, double duration) {
        const std::span<const std::uint32_t> lost =
            stepper.step(start, duration, editor.events != nullptr ? &events : nullptr);
        editor.note_stepped();
        if (lost.empty()) return;
        for (const std::uint32_t body : lost) events.push_back({start + duration, BodyLost{state.bodies.ids[body]}});
        editor.remove_bodies(lost);
        ++structure_version;
    }

    /// Stable, yet without the memory that std::stable_sort would ask for in every tick.
    void sort_events() {
        event_order.clear();
        for (std::size_t i = 0; i < events.size(); ++i) event_order.emplace_back(events[i].time, i);
        std::ranges::sort(event_order);
        edit_events.clear();
        for (const auto& [time, index] : event_order) edit_events.push_back(events[index]);
        events.swap(edit_events);
        edit_events.clear();
    }
};

World::World(const Settings& settings) : inside_(std::make_unique<Inside>()) {
    validate(settings);
    inside_->state.settings = settings;
}

World::World(const Checkpoint& checkpoint) : World(checkpoint.settings) {
    State& state = inside_->state;
    inside_->restore(state.bodies, checkpoint.bodies);
    inside_->restore(state.strings, checkpoint.strings);
    inside_->restore(state.walls, checkpoint.walls);
    inside_->restore(state.zones, checkpoint.zones);
    state.tick = checkpoint.tick;
    read_solver_block(checkpoint.solver, state);
    inside_->editor.note_stepped();
}

World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

Checkpoint World::save() const {
    const State& state = inside_->state;
    Checkpoint checkpoint{state.settings,
                          state.tick,
                          inventory_of(state.bodies),
                          inventory_of(state.strings),
                          inventory_of(state.walls),
                          inventory_of(state.zones),
                          write_solver_block(state)};
    for (auto& [id, part] : checkpoint.bodies.parts) part = body(id);
    return checkpoint;
}

void World::step() {
    Inside& in = *inside_;
    in.events = in.edit_events;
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

std::uint64_t World::tick() const { return inside_->state.tick; }
double World::time() const { return static_cast<double>(tick()) / settings().tick_rate; }
const Settings& World::settings() const { return inside_->state.settings; }
std::uint64_t World::structure_version() const { return inside_->structure_version; }
std::span<const Event> World::events() const { return inside_->events; }
void World::report_events(bool wanted) { inside_->editor.events = wanted ? &inside_->edit_events : nullptr; }

void World::set_threads(int count) {
    inside_->stepper.set_threads(static_cast<std::size_t>(std::clamp(count, 1, ranges::max_threads)));
}

void World::set_gravity(Vec2 gravity) {
    validate(Settings{gravity});
    inside_->editor.set_gravity(gravity);
    ++inside_->structure_version;
}

BodyId World::add(const Body& body) { return inside_->add(inside_->state.bodies, body); }
StringId World::add(const String& string) { return inside_->add(inside_->state.strings, string); }
WallId World::add(const Wall& wall) { return inside_->add(inside_->state.walls, wall); }
ZoneId World::add(const Zone& zone) { return inside_->add(inside_->state.zones, zone); }

void World::set(BodyId id, const Body& body) { inside_->set(inside_->state.bodies, id, body); }
void World::set(StringId id, const String& string) { inside_->set(inside_->state.strings, id, string); }
void World::set(WallId id, const Wall& wall) { inside_->set(inside_->state.walls, id, wall); }
void World::set(ZoneId id, const Zone& zone) { inside_->set(inside_->state.zones, id, zone); }

void World::remove(BodyId id) {
    const std::uint32_t index = index_in(inside_->state.bodies, id);
    inside_->editor.remove_bodies({&index, 1});
    ++inside_->structure_version;
}

void World::remove(StringId id) {
    inside_->editor.remove_string(index_in(inside_->state.strings, id));
    ++inside_->structure_version;
}

void World::remove(WallId id) {
    inside_->editor.remove_wall(index_in(inside_->state.walls, id));
    ++inside_->structure_version;
}

void World::remove(ZoneId id) {
    inside_->editor.remove_zone(index_in(inside_->state.zones, id));
    ++inside_->structure_version;
}

void World::apply_impulse(BodyId id, Vec2 impulse) {
    const Body target = body(id);
    if (target.fixed) throw WorldError(Reason::fixed_body, "", "a fixed body cannot be pushed");
    validate_impulse(impulse, target.velocity, target.mass);
    inside_->editor.set_velocity(index_in(inside_->state.bodies, id), target.velocity + impulse / target.mass);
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

std::span<const BodyId> World::body_ids() const { return inside_->state.bodies.ids; }
std::span<const StringId> World::string_ids() const { return inside_->state.strings.ids; }
std::span<const WallId> World::wall_ids() const { return inside_->state.walls.ids; }
std::span<const ZoneId> World::zone_ids() const { return inside_->state.zones.ids; }

bool World::contains(BodyId id) const { return inside_->state.bodies.find(id).has_value(); }
bool World::contains(StringId id) const { return inside_->state.strings.find(id).has_value(); }
bool World::contains(WallId id) const { return inside_->state.walls.find(id).has_value(); }
bool World::contains(ZoneId id) const { return inside_->state.zones.find(id).has_value(); }

Body World::body(BodyId id) const {
    const std::uint32_t index = index_in(inside_->state.bodies, id);
    Body body = inside_->state.bodies.parts[index];
    body.position = inside_->state.motions[index].position;
    body.velocity = inside_->state.motions[index].velocity;
    return body;
}

String World::string(StringId id) const { return inside_->state.strings.parts[index_in(inside_->state.strings, id)]; }
Wall World::wall(WallId id) const { return inside_->state.walls.parts[index_in(inside_->state.walls, id)]; }
Zone World::zone(ZoneId id) const { return inside_->state.zones.parts[index_in(inside_->state.zones, id)]; }

void World::read_motions(std::vector<Motion>& out) const { out = inside_->state.motions; }

double World::tension(StringId id) const {
    return inside_->state.string_memories[index_in(inside_->state.strings, id)].tension;
}

double World::kinetic_energy() const {
    return sum_over_free(inside_->state, [](const Body& body, const Motion& motion) {
        return body.mass * length_squared(motion.velocity) / 2;
    });
}

double World::potential_energy() const {
    return sum_over_free(inside_->state, [gravity = settings().gravity](const Body& body, const Motion& motion) {
        return -dot(gravity * body.mass + body.force, motion.position);
    });
}

Vec2 World::momentum() const {
    return sum_over_free(inside_->state,
                         [](const Body& body, const Motion& motion) { return motion.velocity * body.mass; });
}

bool World::at_rest() const {
    inside_->layout.refresh(inside_->state);
    return inside_->layout.awake_bodies.empty();
}

}  // namespace tautline::physics
