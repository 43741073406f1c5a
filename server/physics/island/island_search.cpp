// How a mover that leaves its room finds its new neighbours.
#include "server/physics/island/island.hpp"

namespace tautline::physics {
namespace {

// A body that rattles to and fro keeps the room that it had, rather than search again at each turn.
constexpr std::uint8_t searches_before_keeping = 2;

}  // namespace

void Island::look_around(std::uint32_t index, const Box& box) {
    Mover& mover = movers[index];
    Parabola ahead = mover.path;
    if (mover.held() || mover.resisted) ahead.acceleration = traits(mover).acceleration;
    const double left = frame_->duration - now;
    Reach reach = reach_of(merged(box, ahead.box_until(left)), ahead, mover.radius, left, false);
    if (mover.searches < searches_before_keeping) {
        ++mover.searches;
    } else {
        reach.room = merged(reach.room, mover.room);
    }
    mover.room = reach.room;
    link_dormant(index, reach);
    if (links.size() >= max_links_) return;

    found_.clear();
    frame_->awake.query(reach, found_);
    later_reaches_.query(reach, found_);
    later_reaches_.add({reach, places_[index - 1]});
    const std::uint32_t linked = mover.mark = fresh_mark();
    for_each_link_of(index, [&](std::uint32_t i) {
        if (!links[i].is_string()) movers[links[i].other_than(index)].mark = linked;
    });
    for (const std::uint32_t place : found_.items()) {
        const Seat seat = frame_->seats[place];
        if (seat.island != id_) {
            trespasses.push_back(place);
        } else if (std::exchange(movers[seat.mover].mark, linked) != linked && links.size() < max_links_) {
            const std::uint32_t link = new_link();
            join_discs(link, index, seat.mover);
            take_in_late(link);
        }
    }
}

void Island::make_room_after_move(std::uint32_t mover, Vec2 from) {
    const Vec2 to = movers[mover].path.position;
    if (movers[mover].has_room_at(to)) return;
    link_dormant(mover, Reach::of(box_around(from, to), slop_of(LinkKind::wall) * movers[mover].radius));
    look_around(mover, {to, to});
}

void Island::link_dormant(std::uint32_t index, const Reach& reach) {
    const Layout& layout = frame_->layout;
    found_.clear();
    layout.dormant.query(reach, found_);
    const std::uint32_t older_links = movers[index].first_link;
    const auto is_linked = [&](std::uint32_t thing) {
        for (std::uint32_t i = older_links; i != no_link; i = links[i].next_of(index)) {
            if (links[i].a == 0 && links[i].source == thing && !links[i].is_string()) return true;
        }
        return false;
    };
    for (const std::uint32_t place : found_.items()) {
        const std::uint32_t thing = layout.dormant.items()[place];
        const bool is_wall = (thing & wall_bit) != 0;
        if (!is_wall && frame_->state.naps[thing] != 0) {
            trespasses.push_back(thing | dormant_bit);
        } else if (!is_linked(thing) && (!is_wall || layout.walls[thing & ~wall_bit].may_touch(reach))) {
            const std::uint32_t link = new_link();
            join_to_thing(link, index, thing);
            take_in_late(link);
        }
    }
}

std::uint32_t Island::new_link() {
    links.resize(links.size() + 1);
    return static_cast<std::uint32_t>(links.size() - 1);
}

void Island::take_in_late(std::uint32_t index) {
    const Link& link = links[index];
    if (movers[link.a].held() || movers[link.b].held()) {
        watch(index);
    } else {
        check_overlap(index, line_of(link).position);
    }
}

const WallShape* Island::find_wall_crossed(std::uint32_t mover, Vec2 from) const {
    std::uint32_t left = movers[mover].walls < Mover::many_walls ? movers[mover].walls : no_link;
    for (std::uint32_t i = movers[mover].first_link; i != no_link && left > 0; i = links[i].next_of(mover)) {
        if (links[i].kind != LinkKind::wall) continue;
        if (wall(links[i]).is_crossed(from, movers[mover].path.position)) return &wall(links[i]);
        --left;
    }
    return nullptr;
}

}  // namespace tautline::physics
