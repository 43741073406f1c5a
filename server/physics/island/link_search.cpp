#include "server/physics/island/link_search.hpp"

#include <utility>

#include "server/physics/budget.hpp"

namespace tautline::physics {
namespace {

// A body that rattles to and fro keeps the room that it had, rather than search again at each turn.
constexpr std::uint8_t searches_before_keeping = 2;

}  // namespace

void LinkSearch::reset(std::uint32_t island, const Ration& ration) {
    island_ = island;
    finds_movers_ = !ration.is_rough();
    later_reaches_.reset(2 * movers_.frame().awake.typical_size(), (movers_.size() - 1) / 4);
    outsiders_.clear();
}

void LinkSearch::save_room() {
    const Limits& limits = movers_.frame().limits;
    finds_movers_ = finds_movers_ && links_.size() - links_.strings().size() < limits.contacts * 3 / 4 &&
                    later_reaches_.entries().size() + movers_.size() < limits.later_reaches;
}

void LinkSearch::look_around(std::uint32_t index, const Box& box) {
    Mover& mover = movers_[index];
    Parabola ahead = mover.path;
    if (mover.held() || mover.resisted) ahead.acceleration = movers_.traits(mover).acceleration;
    const double left = movers_.frame().duration - clock_.now;
    Reach reach = reach_of(merged(box, ahead.box_until(left)), ahead, mover.radius, left);
    if (mover.searches < searches_before_keeping) {
        ++mover.searches;
    } else {
        reach.room = merged(reach.room, mover.room);
    }
    if (!encloses(searchable, reach.box())) return;  // The solver has failed, and the body will be lost.
    mover.room = reach.room;
    link_dormant(index, reach);
    if (!finds_movers_) return;

    require_room(later_reaches_.entries().size(), movers_.frame().limits.later_reaches);
    spend(250);
    found_.clear();
    movers_.frame().awake.query(reach, found_);
    later_reaches_.query(reach, found_);
    later_reaches_.add({reach, movers_.place_of(index)});
    const std::uint32_t linked = mover.mark = movers_.fresh_mark();
    links_.for_each_of(index, [&](std::uint32_t i) {
        spend(6);
        if (links_.touches(links_[i])) movers_[links_[i].other_than(index)].mark = linked;
    });
    for (const std::uint32_t place : found_.items()) {
        if (!meets(mover, movers_.frame().bodies[place])) continue;
        const Location location = movers_.frame().locations[place];
        if (location.island != island_) {
            outsiders_.push_back(place);
        } else if (std::exchange(movers_[location.mover].mark, linked) != linked &&
                   !(mover.is_driven() && movers_[location.mover].is_driven())) {
            const std::uint32_t link = links_.add();
            links_.join_discs(link, index, location.mover);
            take_in(link);
        }
    }
}

void LinkSearch::make_room_after_move(std::uint32_t mover, Vec2 from) {
    const Vec2 to = movers_[mover].path.position;
    if (movers_[mover].has_room_at(to) || !encloses(searchable, to) || !encloses(searchable, from)) return;
    link_dormant(mover, Reach::of(box_around(from, to), Walls::law.slop * movers_[mover].radius));
    look_around(mover, {to, to});
}

void LinkSearch::link_dormant(std::uint32_t index, const Reach& reach) {
    require_room(outsiders_.size(), movers_.frame().limits.outsiders);
    spend(60);
    const Layout& layout = movers_.frame().layout;
    found_.clear();
    layout.dormant.query(reach, found_);
    const std::uint32_t older_links = movers_[index].first_link;
    const auto is_linked = [&](std::uint32_t thing) {
        for (std::uint32_t i = older_links; i != no_link; i = links_[i].next_of(index)) {
            spend(4);
            if (links_[i].a == 0 && links_[i].source == thing && links_.touches(links_[i])) return true;
        }
        return false;
    };
    for (const std::uint32_t place : found_.items()) {
        const std::uint32_t thing = layout.dormant.items()[place];
        if (!meets(movers_[index], thing)) continue;
        const bool is_wall = (thing & wall_bit) != 0;
        if (!is_wall && movers_.frame().state.naps[thing] != 0) {
            if (finds_movers_) outsiders_.push_back(thing | dormant_bit);
        } else if (!movers_[index].is_driven() && (!is_wall || layout.walls.may_touch(thing, reach)) &&
                   !is_linked(thing)) {
            const std::uint32_t link = links_.add();
            links_.join_to_thing(link, index, thing);
            take_in(link);
        }
    }
}

void LinkSearch::take_in(std::uint32_t index) {
    const Link& link = links_[index];
    if (movers_[link.a].held() || movers_[link.b].held()) {
        holds_.add_row(index);
    } else {
        links_.check_overlap(index, links_.line_of(link, clock_.now).position);
    }
}

}  // namespace tautline::physics
