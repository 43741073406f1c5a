// How an Island is copied out of the world.
#include "server/physics/island/island.hpp"
#include "server/physics/prefetch.hpp"

namespace tautline::physics {
namespace {

// Past this many links, bodies that are thrown off their paths look only for walls and fixed bodies.
constexpr std::size_t spare_links = 20'000;
constexpr std::size_t spare_links_per_body = 16;

constexpr std::size_t fetch_distance = 12;  // Movers.
constexpr double position_noise = 1e-15;    // Of a coordinate.

}  // namespace

inline void Island::Extremes::operator+=(const Extremes& other) {
    coordinate = std::max(coordinate, other.coordinate);
    drag = std::max(drag, other.drag);
    least_inverse_mass = std::min(least_inverse_mass, other.least_inverse_mass);
    most_inverse_mass = std::max(most_inverse_mass, other.most_inverse_mass);
    pull = std::max(pull, other.pull);
    held |= other.held;
    resisted |= other.resisted;
    if (other.pace.substeps > 1) take_pace(other.pace);
}

void Island::Extremes::take_pace(const Pace& other) {
    if (std::pair(other.substeps, pace.easy_frames) > std::pair(pace.substeps, other.easy_frames)) pace = other;
}

void Island::load(const Frame& frame, const Members& members, Workers* workers) {
    frame_ = &frame;
    id_ = members.island;
    traces_paths_ = frame.reports_events && frame.state.zones.size() > 0;
    now = substep_start = 0;
    substep_number = 0;
    last_mark_ = 0;
    tangled = jolted = anchored = has_points_ = false;
    events.clear();
    waypoints.clear();
    trespasses.clear();
    overlapping.clear();
    guests.clear();
    later_reaches_.reset(2 * frame.awake.typical_size(), members.bodies.size());
    rows.reset(members.bodies.size() + 1, traces_paths_ ? nullptr : workers);  // Waypoints go on one list.

    if (regions.size() < rows.region_count()) regions.resize(rows.region_count());
    movers.resize(members.bodies.size() + 1);
    movers[0] = {};
    links.resize(members.ties.size() + members.pairs.size());
    max_links_ = links.size() + spare_links + spare_links_per_body * movers.size();
    extremes_ = rows.sum_over_regions([&](std::size_t region) { return load_movers(region, members.bodies); });
    rounding = position_noise * extremes_.coordinate;
    load_strings(members.ties);
    rows.for_each_region([&](std::size_t region) {
        const auto start = [&](std::size_t of) { return members.pairs.size() * of / rows.region_count(); };
        for (std::size_t i = start(region); i < start(region + 1); ++i) {
            make_contact(links[members.ties.size() + i], members.pairs[i].body, members.pairs[i].thing & ~dormant_bit);
        }
    });

    held_count = 0;
    const bool holds_any = extremes_.held || !members.ties.empty();
    for (std::uint32_t index = 0; index < links.size(); ++index) {
        attach(index);
        Link& link = links[index];
        if (!holds_any || !(movers[link.a].held() || movers[link.b].held())) {
            check_overlap(index, settled_line_of(link).position);
            continue;
        }
        link.section = rows.section_for(link.kind, link.a, link.b);
        rows.sections()[link.section].links.push_back(index);
        for (const std::uint32_t end : {link.a, link.b}) {
            if (end == 0 || movers[end].role != Role::free) continue;
            movers[end].role = Role::guest;
            guests.push_back(end);
        }
    }
    if (holds_any) load_rows();
}

Island::Extremes Island::load_movers(std::size_t region, std::span<const std::uint32_t> bodies) {
    const State& state = frame_->state;
    const double duration = frame_->duration;
    regions[region].active.clear();
    Extremes extremes;
    for (std::uint32_t index = rows.region_start(region); index < rows.region_start(region + 1); ++index) {
        const std::uint32_t ahead = bodies[std::min<std::size_t>(index + fetch_distance, bodies.size() - 1)];
        prefetch(frame_->layout.traits[ahead]);
        prefetch(state.motions[ahead]);
        if (state.remembered[ahead] != 0) prefetch(state.memories[ahead]);
        const std::uint32_t body = bodies[index - 1];
        const Traits& traits = frame_->layout.traits[body];
        const Motion& motion = state.motions[body];
        const Parabola path{motion.position, motion.velocity, traits.acceleration};
        const double drag = traits.resisted ? state.bodies.parts[body].drag : 0;
        const bool held =
            (state.remembered[body] != 0 && state.memories[body].supports > 0) || drag * duration > max_drag_step;
        Mover& mover = movers[index];
        mover.path = path;
        mover.clock = 0;
        mover.inverse_mass = traits.inverse_mass;
        mover.radius = traits.radius;
        mover.first_link = no_link;
        mover.body = body;
        mover.mark = 0;
        mover.pull = traits.pull;
        mover.role = held ? Role::held : Role::free;
        mover.resisted = traits.resisted;
        mover.near_wall = mover.knows_room = false;
        mover.strings = 0;
        mover.searches = 0;
        extremes += {std::abs(path.position.x) + std::abs(path.position.y),
                     drag,
                     traits.inverse_mass,
                     traits.inverse_mass,
                     traits.pull,
                     held,
                     traits.resisted};
        if (state.remembered[body] != 0) extremes.take_pace(state.memories[body].pace);
    }
    return extremes;
}

void Island::load_strings(std::span<const std::uint32_t> ties) {
    const State& state = frame_->state;
    rows.string_count = ties.size();
    for (std::uint32_t index = 0; index < ties.size(); ++index) {
        const Tie& tie = frame_->layout.ties[ties[index]];
        const double length = state.strings.parts[tie.string].length;
        Link& link = links[index];
        link = {.offset = tie.offset,
                .span = length,
                .size = static_cast<float>(length),
                .source = tie.string,
                .kind = LinkKind::string,
                .taut = state.string_memories[tie.string].taut != 0};
        const auto end_at = [&](std::uint32_t body, double side, bool new_to_chain) {
            if (frame_->layout.traits[body].inverse_mass == 0) {
                link.offset += state.motions[body].position * side;
                return 0U;
            }
            const std::uint32_t mover = frame_->seats[body].mover;
            rows.chains_meet = rows.chains_meet || (movers[mover].strings > 0 && new_to_chain);
            if (movers[mover].strings < std::numeric_limits<std::uint16_t>::max()) ++movers[mover].strings;
            movers[mover].role = Role::held;
            return mover;
        };
        link.a = end_at(tie.a, -1, !tie.continues_path);
        link.b = end_at(tie.b, 1, true);
        if (!tie.continues_path) rows.chains.push_back({index, 0});
        ++rows.chains.back().count;
    }
}

void Island::make_contact(Link& link, std::uint32_t body, std::uint32_t thing) const {
    const std::vector<Traits>& all = frame_->layout.traits;
    link = {};
    if ((thing & wall_bit) != 0) {
        link.kind = LinkKind::wall;
        link.span = all[body].radius;
        link.size = static_cast<float>(link.span);
    } else {
        link.span = all[body].radius + all[thing].radius;
        link.size = static_cast<float>(std::min(all[body].radius, all[thing].radius));
        if (all[thing].inverse_mass == 0) {
            link.offset = -frame_->state.motions[thing].position;
        } else {
            // The contact belongs to b, the smaller disc; see BodyMemory.
            const bool swapped =
                all[thing].radius != all[body].radius ? all[thing].radius < all[body].radius : thing < body;
            const std::uint32_t both = body ^ thing;
            body = swapped ? thing : body;
            thing = both ^ body;
            link.a = frame_->seats[thing].mover;
        }
    }
    link.b = frame_->seats[body].mover;
    link.source = thing;
}

void Island::attach(std::uint32_t index) {
    Link& link = links[index];
    link.next = {std::exchange(movers[link.a].first_link, index), std::exchange(movers[link.b].first_link, index)};
    if (link.kind == LinkKind::wall) movers[link.b].near_wall = true;
}

void Island::check_overlap(std::uint32_t index, Vec2 line) {
    const Link& link = links[index];
    if (link.kind == LinkKind::wall) line -= wall(link).nearest_point(line);
    const double nearest = link.span - slop_of(link.kind) * link.size;
    if (length_squared(line) >= nearest * nearest) return;
    overlapping.push_back(index);
    tangled = true;
}

void Island::load_rows() {
    struct Total {
        double mass = 0;
        std::size_t held = 0;

        void operator+=(const Total& other) { *this = {mass + other.mass, held + other.held}; }
    };
    allocate_points();
    const Total total = rows.sum_over_regions([&](std::size_t region) {
        Total sum;
        for (std::uint32_t index = rows.region_start(region); index < rows.region_start(region + 1); ++index) {
            if (movers[index].role == Role::free) continue;
            regions[region].active.push_back(index);
            start_hold(index);
            sum += {1 / movers[index].inverse_mass, movers[index].held() ? 1U : 0U};
        }
        return sum;
    });
    rows.total_mass = total.mass;
    held_count = total.held;

    const auto fill = [&](Section& section) {
        if (section.links.size() > Batch::width * Batch::width) section.expect(section.links.size());
        for (const std::uint32_t index : section.links) recall_force(links[index], make_row(index));
    };
    const std::span<Section> sections = rows.sections();
    rows.for_each_region([&](std::size_t region) { fill(sections[1 + region]); });
    fill(sections.front());
    for (Section& section : sections.last(2)) fill(section);
    for (Section& section : sections) {
        rows.count += section.links.size();
        section.links.clear();
    }
}

void Island::allocate_points() {
    if (std::exchange(has_points_, true)) return;
    rows.allocate_points();
    if (holds.size() < movers.size()) holds.resize(movers.size());
    holds[0] = {};
}

/// Most movers in free flight never need theirs.
void Island::work_out_room(Mover& mover) const {
    const Motion& start = frame_->state.motions[mover.body];
    const Parabola path{start.position, start.velocity, traits(mover).acceleration};
    mover.room = mover.radius > 0 ? room_of(path.box_until(frame_->duration), path, mover.radius, frame_->duration)
                                  : widened({}, never);
    mover.knows_room = true;
}

void Island::start_hold(std::uint32_t index) {
    Mover& mover = movers[index];
    if (!mover.knows_room) work_out_room(mover);
    const State& state = frame_->state;
    const bool stands = now == 0 && state.remembered[mover.body] != 0;
    holds[index] = {.safe_position = mover.path.position};
    rows.sums[index] = {};
    rows.weights[index] = traits(mover).acceleration;
    rows.standings[index] = {stands ? static_cast<double>(state.memories[mover.body].supports) : 0, mover.pull};
}

RowRef Island::make_row(std::uint32_t index) {
    Link& link = links[index];
    Section& section = rows.sections()[link.section];
    link.row = section.add(link.a, link.b);
    link.watched_since = substep_number;
    const RowRef row = section[link.row];
    const Material stuff = material(link);
    row.batch.link[row.lane] = index;
    row[&Batch::inverse_mass_a] = movers[link.a].inverse_mass;
    row[&Batch::inverse_mass_b] = movers[link.b].inverse_mass;
    row[&Batch::friction] = stuff.friction;
    row[&Batch::restitution] = stuff.restitution;
    row[&Batch::weight] = 1.0 / link.size;
    row[&Batch::span] = link.span;
    row.set_offset(link.offset);
    if (settled_line_of(link).position == Vec2{}) row.set_normal(parting_direction(link));
    return row;
}

void Island::recall_force(const Link& link, const RowRef& row) const {
    const State& state = frame_->state;
    if (link.is_string()) {
        row[&Batch::force] = state.string_memories[link.source].tension;
        if (!rows.chains_meet) return;
        // Each string stiffens its ends sideways. A net's four do so two each way, as a rope's two do; more add up.
        const auto shaken = [&](const Mover& end) { return end.inverse_mass * std::max(end.strings / 4.0, 1.0); };
        const Mover& a = movers[link.a];
        const Mover& b = movers[link.b];
        row[&Batch::hub] = (shaken(a) + shaken(b)) / (a.inverse_mass + b.inverse_mass);
        return;
    }
    const Mover& owner = movers[link.b];
    if (!owner.held() || (link.a != 0 && !movers[link.a].held()) || state.remembered[owner.body] == 0) return;
    // Unused places hold no force, so all can be read without a branch to mispredict.
    float force = 0;
    float side_force = 0;
    for (const Load& load : state.memories[owner.body].loads) {
        const auto matches = static_cast<float>(load.thing == link.source);
        force += matches * load.force;
        side_force += matches * load.side_force;
    }
    row[&Batch::force] = force;
    row[&Batch::side_force] = side_force;
}

Material Island::material(const Link& link) const {
    if (link.is_string()) return {frame_->state.strings.parts[link.source].restitution, 0};
    const Traits& own = traits(movers[link.b]);
    const auto with = [&](const auto& other) {
        return Material{std::min(own.restitution, other.restitution), std::min(own.friction, other.friction)};
    };
    if (link.kind == LinkKind::wall) return with(frame_->state.walls.parts[link.source & ~wall_bit]);
    return with(frame_->layout.traits[link.source]);
}

}  // namespace tautline::physics
