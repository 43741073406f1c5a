// How an Island is copied out of the world.
#include <bit>

#include "server/physics/island/island.hpp"
#include "server/physics/prefetch.hpp"

namespace tautline::physics {
namespace {

// Past this many links, bodies that are thrown off their paths look only for walls and fixed bodies.
constexpr std::size_t spare_links = 20'000;
constexpr std::size_t spare_links_per_body = 16;

constexpr Load no_load;

/// Where the pairs of the movers from `mover` on begin. Pairs that are out of order only make this a poorer guess; it
/// still never falls as `mover` rises.
std::size_t first_pair_of(std::uint32_t mover, std::span<const Pair> pairs, std::span<const Seat> seats) {
    std::size_t low = 0;
    for (std::size_t high = pairs.size(); low < high;) {
        const std::size_t middle = (low + high) / 2;
        if (seats[pairs[middle].place].mover < mover) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

}  // namespace

/// Each region is loaded whole while it is in the cache. What it leaves over is links that reach outside it.
void Island::load(const Frame& frame, const Members& members, Workers* workers) {
    frame_ = &frame;
    id_ = members.island;
    places_ = members.places;
    now = substep_start = 0;
    substep_number = 0;
    last_mark_ = 0;
    held_count = 0;
    tangled = jolted = anchored = has_points_ = false;
    events.clear();
    waypoints.clear();
    trespasses.clear();
    overlapping.clear();
    guests.clear();
    later_reaches_.reset(2 * frame.awake.typical_size(), places_.size() / 4);
    rows.reset(places_.size() + 1, frame.traces_paths ? nullptr : workers);  // Waypoints go on one list.

    if (regions.size() < rows.region_count()) regions.resize(rows.region_count());
    movers.resize(places_.size() + 1);
    movers[0] = {};
    for (const std::uint32_t path : members.paths) rows.string_count += frame.layout.paths[path].count;
    const auto first_contact = static_cast<std::uint32_t>(rows.string_count);
    loaded_links_ = first_contact + members.pairs.size();
    links.resize(loaded_links_);
    max_links_ = loaded_links_ + spare_links + spare_links_per_body * movers.size();
    extremes_ = {};
    needs_ = rows.sum_over_regions([&](std::size_t region) {
        const Needs needs = load_movers(region);
        load_contacts(region, members.pairs, first_contact);
        return needs;
    });
    load_strings(members.paths);
    for (Region& region : std::span(regions).first(rows.region_count())) {
        for (const std::uint32_t index : region.flagged) {
            const Pair& pair = members.pairs[index - first_contact];
            const std::uint32_t mover = frame.seats[pair.place].mover;
            if (pair.is_dormant()) {
                join_to_thing(index, mover, pair.thing());
            } else {
                join_discs(index, mover, frame.seats[pair.other].mover);
            }
            const Link& link = links[index];
            take_in(index, region, rows.section_for(link.kind, link.a, link.b));
        }
    }
    if (needs_.held) load_holds();
}

[[gnu::flatten]] Island::Needs Island::load_movers(std::size_t region) {
    // In locals, which the stores below cannot be suspected of changing.
    const Traits* const all_traits = frame_->layout.traits.data();
    const Motion* const motions = frame_->state.motions.data();
    const BodyMemory* const memories = frame_->state.memories.data();
    const std::uint8_t* const remembered = frame_->state.remembered.data();
    const BoxGrid::Rooms rooms = frame_->awake.rooms();
    regions[region].active.clear();
    Needs needs;
    for_each_body_in(
        region,
        [&](std::uint32_t body) {
            prefetch(all_traits[body]);
            prefetch(motions[body]);
            if (remembered[body] != 0) prefetch(memories[body]);
        },
        [&](std::uint32_t place, std::uint32_t body, Mover& mover) {
            // Field by field, since a whole Mover would be built on the stack and then copied.
            const Traits& traits = all_traits[body];
            mover.path.position = motions[body].position;
            mover.path.velocity = motions[body].velocity;
            mover.path.acceleration = traits.acceleration;
            mover.clock = 0;
            mover.radius = traits.radius;
            mover.room = traits.radius > 0 ? rooms[place] : CoarseBox::around(widened({}, never));
            mover.inverse_mass = traits.inverse_mass;
            mover.material = {traits.restitution, traits.friction};
            mover.first_link = no_link;
            mover.body = body;
            mover.mark = 0;
            mover.pull = traits.pull;
            mover.strings = traits.strings;
            mover.resisted = traits.resisted;
            mover.role = Role::free;
            mover.walls = 0;
            mover.supports = 0;
            mover.load_count = 0;
            mover.searches = 0;
            if (remembered[body] != 0 || traits.strings > 0 || traits.resisted) recall(mover, needs);
        });
    return needs;
}

/// For a mover that may be in more than free flight.
inline void Island::recall(Mover& mover, Needs& needs) const {
    const State& state = frame_->state;
    bool held = mover.strings > 0;
    if (state.remembered[mover.body] != 0) {
        const BodyMemory& memory = state.memories[mover.body];
        mover.supports = static_cast<std::uint8_t>(memory.supports);
        mover.load_count = static_cast<std::uint8_t>(memory.load_count);
        if (memory.supports > 0) prefetch(state.loads[mover.body]);
        needs.pace = pace::finer(needs.pace, memory.pace);
        held |= memory.supports > 0;
    }
    if (mover.resisted) {
        const double drag = state.bodies.parts[mover.body].drag;
        needs.resisted = true;
        needs.drag = std::max(needs.drag, drag);
        held |= drag * frame_->duration > max_drag_step;
    }
    mover.role = held ? Role::held : Role::free;
    needs.held |= held;
}

[[gnu::flatten]] void Island::load_contacts(std::size_t region, std::span<const Pair> pairs, std::uint32_t first_link) {
    const std::span<const Seat> seats = frame_->seats;
    const std::uint32_t first = rows.region_start(region);
    const std::uint32_t last = rows.region_start(region + 1);
    const auto is_inside = [&](std::uint32_t place) { return seats[place].mover - first < last - first; };
    Region& own = regions[region];
    own.flagged.clear();
    own.close.clear();
    for (std::size_t i = first_pair_of(first, pairs, seats), end = first_pair_of(last, pairs, seats); i < end; ++i) {
        const auto index = static_cast<std::uint32_t>(first_link + i);
        const Pair& pair = pairs[i];
        if (pair.is_dormant() || !is_inside(pair.place) || !is_inside(pair.other)) {
            own.flagged.push_back(index);
            continue;
        }
        join_discs(index, seats[pair.place].mover, seats[pair.other].mover);
        take_in(index, own, static_cast<std::uint8_t>(1 + region));
    }
    foresee_close(own);
}

/// A resisted mover has yet to be steered, and an overlap has to be noted, so those links stay in `close`.
inline void Island::foresee_close(Region& region) const {
    region.foreseen.clear();
    std::size_t kept = 0;
    for (const std::uint32_t index : region.close.items()) {
        const Link& link = links[index];
        const Parabola line = settled_line_of(link);
        const double span = shape(link).span;
        if (movers[link.a].resisted || movers[link.b].resisted || length_squared(line.position) < span * span) {
            region.close.items()[kept++] = index;
        } else {
            foresee(index, line, region.foreseen);
        }
    }
    region.close.resize(kept);
}

void Island::load_strings(std::span<const std::uint32_t> paths) {
    const State& state = frame_->state;
    const Layout& layout = frame_->layout;
    tethers.resize(rows.string_count);
    std::uint32_t index = 0;
    for (const std::uint32_t number : paths) {
        const Path& path = layout.paths[number];
        rows.chains.push_back({index, path.count});
        rows.chains_meet = rows.chains_meet || !path.alone;
        for (const Tie& tie : layout.ties_of(path)) {
            Tether& tether = tethers[index];
            tether = {tie.offset, state.strings.parts[tie.string].length, tie.string,
                      state.string_memories[tie.string].taut != 0};
            const auto end_at = [&](std::uint32_t body, double side) {
                if (layout.traits[body].inverse_mass > 0) return frame_->seats[frame_->places[body]].mover;
                tether.offset += state.motions[body].position * side;
                return 0U;
            };
            const std::uint32_t first_end = end_at(tie.a, -1);
            join(index, first_end, end_at(tie.b, 1), index, LinkKind::string);
            links[index].section = 0;
            const RowRef row = make_row(index);
            row[&Batch::force] = state.string_memories[tie.string].tension;
            // Each string stiffens its ends sideways. A net's four do so two each way, as a rope's two do; more add up.
            const Mover& a = movers[links[index].a];
            const Mover& b = movers[links[index].b];
            if (std::max(a.strings, b.strings) > 4) {
                const auto shaken = [](const Mover& end) {
                    return end.inverse_mass * std::max(end.strings / 4.0, 1.0);
                };
                row.set(&Batch::hub, (shaken(a) + shaken(b)) / (a.inverse_mass + b.inverse_mass));
            }
            ++index;
        }
    }
}

inline void Island::join(std::uint32_t index, std::uint32_t a, std::uint32_t b, std::uint32_t source, LinkKind kind) {
    Link& link = links[index];
    link.a = a;
    link.b = b;
    link.next[0] = std::exchange(movers[a].first_link, index);
    link.next[1] = std::exchange(movers[b].first_link, index);
    link.source = source;
    link.stamp = 0;
    link.impacts = 0;
    link.section = Link::no_section;
    link.kind = kind;
}

void Island::join_discs(std::uint32_t index, std::uint32_t mover, std::uint32_t other) {
    // The contact belongs to b, the smaller disc; see Loads. Which that is, is a coin toss, so there is no branch.
    const Mover& one = movers[mover];
    const Mover& two = movers[other];
    const auto swapped =
        static_cast<std::uint32_t>(two.radius < one.radius) |
        (static_cast<std::uint32_t>(two.radius <= one.radius) & static_cast<std::uint32_t>(two.body < one.body));
    const std::uint32_t a = other ^ ((mover ^ other) & -swapped);
    join(index, a, mover ^ other ^ a, movers[a].body, LinkKind::contact);
}

void Island::join_to_thing(std::uint32_t index, std::uint32_t mover, std::uint32_t thing) {
    const bool is_wall = (thing & wall_bit) != 0;
    join(index, 0, mover, thing, is_wall ? LinkKind::wall : LinkKind::contact);
    if (is_wall && movers[mover].walls < Mover::many_walls) ++movers[mover].walls;
}

/// Gives a contact a row in `section` if either end is held.
inline void Island::take_in(std::uint32_t index, Region& region, std::uint8_t section) {
    Link& link = links[index];
    Mover& a = movers[link.a];
    Mover& b = movers[link.b];
    if (!a.held() && !b.held()) {
        region.close.push_back_if(may_close(link), index);
        return;
    }
    link.section = section;
    const RowRef row = make_row(index);
    if (b.held() && (link.a == 0 || a.held())) {
        recall_force(link, row);
    } else if (Mover& other = b.held() ? a : b; link.a != 0) {
        other.role = Role::guest;
    }
}

/// Rules out most links, by a line that lies below the squared distance.
inline bool Island::may_close(const Link& link) const {
    constexpr double margin = 1.001;  // Far more than `touch`, which is not known yet.
    if (movers[link.a].resisted || movers[link.b].resisted) return true;
    if (link.kind == LinkKind::wall)
        return !wall(link).stays_clear(movers[link.b].path, margin * movers[link.b].radius, frame_->duration);
    const Parabola line = settled_line_of(link);
    const double span = shape(link).span;
    const double duration = frame_->duration;
    // Twice the part of each that is below zero, without a branch.
    const double speed = dot(line.position, line.velocity);
    const double gain = dot(line.position, line.acceleration);
    const double closing = (speed - std::abs(speed)) + (gain - std::abs(gain)) * (duration / 2);
    return length_squared(line.position) + closing * duration <= margin * span * span;
}

void Island::load_holds() {
    struct Total {
        double mass = 0;
        std::size_t held = 0;
        Extremes extremes;

        void operator+=(const Total& other) {
            mass += other.mass;
            held += other.held;
            extremes += other.extremes;
        }
    };
    allocate_points();
    const Total total = rows.sum_over_regions([&](std::size_t number) {
        Region& region = regions[number];
        region.flagged.clear();
        Total sum;
        for_each_in(number, [&](std::uint32_t index, const Mover& mover) {
            if (mover.role == Role::free) return;
            region.active.push_back(index);
            if (!mover.held()) region.flagged.push_back(index);
            sum += {1 / mover.inverse_mass, mover.held() ? 1U : 0U, start_hold(index, mover.path.acceleration)};
        });
        return sum;
    });
    rows.total_mass = total.mass;
    held_count = total.held;
    extremes_ = total.extremes;
    for (const Region& region : std::span(regions).first(rows.region_count()))
        guests.insert(guests.end(), region.flagged.begin(), region.flagged.end());
    for (const Section& section : rows.sections()) rows.count += section.count();
}

void Island::allocate_points() {
    if (std::exchange(has_points_, true)) return;
    rows.allocate_points();
    if (holds.size() < movers.size()) holds.resize(movers.size());
    holds[0] = {};
}

Island::Extremes Island::start_hold(std::uint32_t index, Vec2 weight) {
    const Mover& mover = movers[index];
    holds[index] = {.safe_position = mover.path.position};
    rows.sums[index] = {};
    rows.weights[index] = weight;
    rows.inverse_masses[index] = mover.inverse_mass;
    rows.standings[index] = {now == 0 ? static_cast<double>(mover.supports) : 0, mover.pull};
    return {rest::noise_in(mover.path.position), mover.inverse_mass, mover.inverse_mass, mover.pull};
}

RowRef Island::make_row(std::uint32_t index) {
    Link& link = links[index];
    Section& section = rows.sections()[link.section];
    link.row = section.add(link.a, link.b);

    const RowRef row = section[link.row];
    const Material stuff = material(link);
    const LinkShape own = shape(link);
    row.batch.link[row.lane] = index;
    row.batch.since[row.lane] = substep_number;
    row[&Batch::friction] = stuff.friction;
    row[&Batch::span] = own.span;
    row.set(&Batch::restitution, stuff.restitution);
    row.set(&Batch::weight, 1 / own.size);
    if (!link.joins_free_discs()) section.set_offset(row, own.offset);
    if (movers[link.b].path.position - movers[link.a].path.position + own.offset == Vec2{})
        row.set_normal(parting_direction(link));
    return row;
}

inline void Island::recall_force(const Link& link, const RowRef& row) const {
    const Mover& owner = movers[link.b];
    const Loads& loads = frame_->state.loads[owner.body];
    // Without a branch to mispredict.
    unsigned matches = 1U << owner.load_count;
    for (std::size_t i = 0; i < loads.size(); ++i) matches |= static_cast<unsigned>(loads[i].thing == link.source) << i;
    const auto found = static_cast<std::size_t>(std::countr_zero(matches));
    const std::array<const Load*, 2> choices{&no_load, loads.data() + found};
    const Load& load = *choices[found < owner.load_count ? 1 : 0];
    row[&Batch::force] = load.force;
    row.set(&Batch::side_force, load.side_force);
}

}  // namespace tautline::physics
