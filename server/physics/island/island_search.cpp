// How a mover that leaves its room finds its new neighbours.
#include "server/physics/island/island.hpp"

namespace tautline::physics {
namespace {

// A body that rattles to and fro keeps the room that it had, rather than search again at each turn.
constexpr std::uint8_t searches_before_keeping = 2;

}  // namespace

void Island::look_around(std::uint32_t index, const Box& box) {
    Mover& mover = movers[index];
    const Parabola ahead{mover.path.position, mover.path.velocity, traits(mover).acceleration};
    const double left = frame_->duration - now;
    Box room = room_of(merged(box, ahead.box_until(left)), ahead, mover.radius, left);
    if (mover.searches < searches_before_keeping) {
        ++mover.searches;
    } else {
        room = merged(room, mover.room);
    }
    mover.room = room;
    const Box reach = widened(room, mover.radius);
    link_dormant(index, reach);
    if (links.size() >= max_links_) return;

    found_.clear();
    frame_->awake.query(reach, found_);
    later_reaches_.query(reach, found_);
    later_reaches_.add({reach, mover.body});
    const std::uint32_t linked = mover.mark = fresh_mark();
    for_each_link_of(index, [&](std::uint32_t i) {
        if (!links[i].is_string()) movers[links[i].other_than(index)].mark = linked;
    });
    for (const std::uint32_t body : found_.items()) {
        const Seat seat = frame_->seats[body];
        if (seat.island != id_) {
            trespasses.push_back(body);
        } else if (std::exchange(movers[seat.mover].mark, linked) != linked && links.size() < max_links_) {
            add_contact(mover.body, body);
        }
    }
}

void Island::make_room_after_move(std::uint32_t mover, Vec2 from) {
    const Vec2 to = movers[mover].path.position;
    if (encloses(movers[mover].room, to)) return;
    link_dormant(mover, box_around(from, to));
    look_around(mover, {to, to});
}

void Island::link_dormant(std::uint32_t index, const Box& reach) {
    found_.clear();
    frame_->layout.dormant.query(reach, found_);
    const std::uint32_t older_links = movers[index].first_link;
    const auto is_linked = [&](std::uint32_t thing) {
        for (std::uint32_t i = older_links; i != no_link; i = links[i].next_of(index)) {
            if (links[i].a == 0 && links[i].source == thing && !links[i].is_string()) return true;
        }
        return false;
    };
    for (const std::uint32_t thing : found_.items()) {
        if ((thing & wall_bit) == 0 && frame_->state.naps[thing] != 0) {
            trespasses.push_back(thing);
        } else if (!is_linked(thing)) {
            add_contact(movers[index].body, thing);
        }
    }
}

void Island::add_contact(std::uint32_t body, std::uint32_t thing) {
    const auto index = static_cast<std::uint32_t>(links.size());
    Link& link = links.emplace_back();
    make_contact(link, body, thing);
    attach(index);
    if (movers[link.a].held() || movers[link.b].held()) {
        watch(index);
    } else {
        check_overlap(index, line_of(link).position);
    }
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

}  // namespace tautline::physics
