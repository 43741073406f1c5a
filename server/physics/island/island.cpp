#include "server/physics/island/island.hpp"

namespace tautline::physics {
namespace {

// Past this many links, bodies that are thrown off their paths look only for walls and fixed bodies.
constexpr std::size_t spare_links = 20'000;
constexpr std::size_t spare_links_per_body = 16;

// A body that rattles to and fro keeps the room that it had, rather than search again at each turn.
constexpr std::uint8_t searches_before_keeping = 2;

/// (1 - e^-x) / x from the series of e^x, since the library's exponential differs between processors.
double mean_decay(double x) {
    const double tail = 1 + x / 2 * (1 + x / 3 * (1 + x / 4 * (1 + x / 5)));
    return tail / (1 + x * tail);
}

}  // namespace

void Island::load(const Frame& frame, const Members& members) {
    frame_ = &frame;
    id_ = members.island;
    traces_paths_ = frame.reports_events && frame.state.zones.size() > 0;
    now = substep_start = rounding_ = 0;
    last_mark_ = 0;
    tangled = jolted = anchored = false;
    events.clear();
    waypoints.clear();
    trespasses.clear();
    watched.clear();
    links.clear();
    holds.assign(1, {});
    movers.assign(1, {.loads = 2});
    later_reaches_.reset(2 * frame.awake.typical_size(), members.bodies.size());

    for (const std::uint32_t body : members.bodies) add_mover(body);
    for (const std::uint32_t tie : members.ties) add_string(frame.layout.ties[tie]);
    string_count = static_cast<std::uint32_t>(links.size());
    for (const Pair& pair : members.pairs) {
        add_contact(pair.body, pair.thing);
        recall_load(links.back());
    }
    max_links_ = links.size() + spare_links + spare_links_per_body * movers.size();

    for (const Link& link : links) {
        if (link.force == 0) continue;
        hold(link.a);
        hold(link.b);
    }
}

void Island::add_mover(std::uint32_t body) {
    const Traits& traits = frame_->layout.traits[body];
    const Motion& motion = frame_->state.motions[body];
    Mover& mover = movers.emplace_back();
    mover.path = {motion.position, motion.velocity, traits.acceleration};
    mover.inverse_mass = traits.inverse_mass;
    mover.body = body;
    mover.room = traits.radius > 0 ? widened(frame_->reaches[body], -traits.radius) : widened({}, never);
    mover.resisted = traits.drag > 0 || traits.deceleration > 0;
    mover.pull = static_cast<float>(length(traits.acceleration));
    rounding_ = std::max(rounding_, 1e-15 * (std::abs(motion.position.x) + std::abs(motion.position.y)));
}

void Island::add_string(const Tie& tie) {
    const State& state = frame_->state;
    const String& string = state.strings.parts[tie.string];
    Link& link = links.emplace_back();
    link.kind = LinkKind::string;
    link.source = tie.string;
    link.continues_path = tie.continues_path;
    link.offset = tie.offset;
    link.span = link.size = string.length;
    link.restitution = string.restitution;
    link.force = state.string_memories[tie.string].tension;
    link.taut = state.string_memories[tie.string].taut != 0;
    const auto end_at = [&](std::uint32_t body, double side) {
        if (frame_->layout.traits[body].inverse_mass > 0) return frame_->seats[body].mover;
        link.offset += state.motions[body].position * side;
        return 0U;
    };
    link.a = end_at(tie.a, -1);
    link.b = end_at(tie.b, 1);
    const double longest = link.span * (1 + link.slop());
    tangled = tangled || length_squared(settled_line_of(link)) > longest * longest;
    attach(link);
}

void Island::add_contact(std::uint32_t body, std::uint32_t thing) {
    const std::vector<Traits>& all = frame_->layout.traits;
    Link& link = links.emplace_back();
    if ((thing & wall_bit) != 0) {
        const Wall& surface = frame_->state.walls.parts[thing & ~wall_bit];
        link.kind = LinkKind::wall;
        link.span = link.size = all[body].radius;
        link.restitution = std::min(all[body].restitution, surface.restitution);
        link.friction = std::min(all[body].friction, surface.friction);
    } else {
        if (all[thing].inverse_mass == 0) {
            link.offset = -frame_->state.motions[thing].position;
        } else {
            if (std::pair(all[thing].radius, thing) < std::pair(all[body].radius, body)) std::swap(body, thing);
            link.a = frame_->seats[thing].mover;
        }
        link.span = all[body].radius + all[thing].radius;
        link.size = std::min(all[body].radius, all[thing].radius);
        link.restitution = std::min(all[body].restitution, all[thing].restitution);
        link.friction = std::min(all[body].friction, all[thing].friction);
    }
    link.b = frame_->seats[body].mover;
    link.source = thing;

    Vec2 line = now == 0 ? settled_line_of(link) : line_of(link).position;
    if (link.kind == LinkKind::wall) {
        movers[link.b].near_wall = true;
        line -= wall(link).nearest_point(line);
    }
    const double nearest = link.span - link.slop() * link.size;
    tangled = tangled || length_squared(line) < nearest * nearest;
    attach(link);
}

void Island::attach(Link& link) {
    const auto index = static_cast<std::uint32_t>(links.size() - 1);
    link.next = {std::exchange(movers[link.a].first_link, index), std::exchange(movers[link.b].first_link, index)};
    if (movers[link.a].held() || movers[link.b].held()) {
        link.watched = true;
        watched.push_back(index);
    }
}

void Island::recall_load(Link& link) const {
    const std::uint32_t body = movers[link.b].body;
    if (frame_->state.remembered[body] == 0) return;
    const BodyMemory& memory = frame_->state.memories[body];
    for (const Load& load : std::span(memory.loads).first(memory.load_count)) {
        if (load.thing != link.source) continue;
        link.force = load.force;
        link.side_force = load.side_force;
    }
}

void Island::hold(std::uint32_t mover) {
    const auto seize = [&](std::uint32_t index) {
        if (index == 0 || movers[index].held()) return;
        movers[index].particle = static_cast<std::uint32_t>(holds.size());
        holds.push_back({index, {}, movers[index].path.position});
    };
    std::size_t next = holds.size();
    for (seize(mover); next < holds.size(); ++next) {
        const std::uint32_t index = holds[next].mover;
        for_each_link_of(index, [&](std::uint32_t i) {
            if (links[i].is_string()) seize(links[i].other_than(index));
            if (!std::exchange(links[i].watched, true)) watched.push_back(i);
        });
    }
}

/// Under drag and deceleration this is the steady acceleration that ends in the right velocity.
Vec2 Island::acceleration_of(const Mover& mover, double duration) const {
    const Traits& own = traits(mover);
    const Vec2 applied = own.acceleration + holds[mover.particle].link_acceleration;
    if (!mover.resisted || duration <= 0) return applied;
    const Vec2 velocity = mover.path.velocity;
    const double share = mean_decay(own.drag * duration);
    const Vec2 dragged = (applied - velocity * own.drag) * share;
    if (own.deceleration == 0) return dragged;
    const Vec2 unbraked = velocity + dragged * duration;
    const double speed = length(unbraked);
    const double braking = own.deceleration * share;
    return speed <= braking * duration ? -velocity / duration : dragged - unbraked * (braking / speed);
}

void Island::aim(std::uint32_t mover) {
    Mover& own = movers[mover];
    const double duration = (own.held() ? substep_end : frame_->duration) - now;
    if (own.resisted || own.held()) own.path.acceleration = acceleration_of(own, duration);
    make_room(mover, own.path.box_until(duration));
}

void Island::look_around(std::uint32_t index, const Box& box) {
    const std::uint32_t body = movers[index].body;
    const Traits& own = traits(movers[index]);
    const Parabola path = movers[index].path;
    const double left = frame_->duration - now;
    Box reach = reach_of(merged(box, box_around(path.position, path.position + path.velocity * left)), path.velocity,
                         own.acceleration, own.radius, left);
    if (movers[index].searches < searches_before_keeping) {
        ++movers[index].searches;
    } else {
        reach = merged(reach, widened(movers[index].room, own.radius));
    }
    movers[index].room = widened(reach, -own.radius);

    const std::uint32_t linked = fresh_mark();
    movers[index].mark = linked;
    for_each_link_of(index, [&](std::uint32_t i) {
        if (!links[i].is_string()) movers[links[i].other_than(index)].mark = linked;
    });
    const auto meet = [&](const BoxGrid::Entry& entry) {
        const Seat seat = frame_->seats[entry.item];
        if (seat.island != id_) {
            trespasses.push_back(entry.item);
        } else if (std::exchange(movers[seat.mover].mark, linked) != linked) {
            add_contact(body, entry.item);
        }
        return links.size() < max_links_;
    };
    if (links.size() < max_links_) {
        frame_->awake.query(reach, meet);
        later_reaches_.query(reach, meet);
        later_reaches_.add({reach, body});
    }

    link_dormant(index, reach);
}

void Island::make_room_after_move(std::uint32_t mover, Vec2 from) {
    const Vec2 to = movers[mover].path.position;
    if (encloses(movers[mover].room, to)) return;
    link_dormant(mover, box_around(from, to));
    look_around(mover, {to, to});
}

void Island::link_dormant(std::uint32_t index, const Box& reach) {
    const std::uint32_t older_links = movers[index].first_link;
    frame_->layout.dormant.query(reach, [&](const BoxGrid::Entry& entry) {
        if ((entry.item & wall_bit) == 0 && frame_->state.naps[entry.item] != 0) {
            trespasses.push_back(entry.item);
            return true;
        }
        for (std::uint32_t i = older_links; i != no_link; i = links[i].next_of(index)) {
            if (links[i].a == 0 && links[i].source == entry.item && !links[i].is_string()) return true;
        }
        add_contact(movers[index].body, entry.item);
        return true;
    });
}

const WallShape* Island::wall_crossed(std::uint32_t mover, Vec2 from) const {
    if (!movers[mover].near_wall) return nullptr;
    for (std::uint32_t i = movers[mover].first_link; i != no_link; i = links[i].next_of(mover)) {
        if (links[i].kind == LinkKind::wall && wall(links[i]).is_crossed(from, movers[mover].path.position)) {
            return &wall(links[i]);
        }
    }
    return nullptr;
}

/// Bodies on one spot part in a direction that depends on the pair, so that a crowd spreads every way.
Vec2 Island::parting_direction(const Link& link) const {
    const std::uint64_t mixed = ((std::uint64_t{link.source} << 32U) + movers[link.b].body + 1) * 0x9E3779B97F4A7C15U;
    const std::uint64_t bits = (mixed ^ (mixed >> 29U)) * 0xBF58476D1CE4E5B9U;
    const Vec2 direction{static_cast<double>(bits >> 48U) - 32767.5,
                         static_cast<double>((bits >> 32U) & 0xFFFFU) - 32767.5};
    return direction / length(direction);
}

void Island::set_taut(Link& link, bool taut, double impulse) {
    if (std::exchange(link.taut, taut) == taut || !frame_->reports_events) return;
    const StringId id = frame_->state.strings.ids[link.source];
    events.push_back(taut ? Event{frame_->start + now, StringTaut{id, impulse}}
                          : Event{frame_->start + now, StringSlack{id}});
}

}  // namespace tautline::physics
