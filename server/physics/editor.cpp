#include "server/physics/editor.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <tuple>
#include <utility>

#include "server/physics/drive.hpp"
#include "server/physics/step/limits.hpp"
#include "server/physics/step/zones.hpp"

namespace tautline::physics {
namespace {

constexpr std::size_t free_backlog = 1024;  // Edits that even the smallest world may put off.

template <class Id>
void append(Table<Id>& table, Id id, const PartOf<Id>& part) {
    assert(!table.find(id) && "no two parts share an id");
    if (number(id) <= table.last_id || table.unsorted > 0) {
        table.of_unsorted[id] = table.size();
        ++table.unsorted;
    }
    // Parts are large, so doubling would waste much of a world's memory.
    if (table.size() == table.parts.capacity()) table.parts.reserve(table.size() + table.size() / 4 + 8);
    table.ids.push_back(id);
    table.parts.push_back(part);
    table.is_gap.push_back(0);
    table.last_id = std::max(table.last_id, number(id));
}

template <class Id>
void leave_gap(Table<Id>& table, std::uint32_t index) {
    assert(table.is_gap[index] == 0 && "a part is removed once");
    table.is_gap[index] = 1;
    table.gaps.push_back(index);
}

/// Also takes those places out of the lists that run beside the table. Returns them, in rising order.
template <class Id, class... Lists>
std::vector<std::uint32_t> close_gaps(Table<Id>& table, Lists&... lists) {
    assert(((lists.size() == table.size()) && ...) && "each list has an entry for each part");
    std::vector<std::uint32_t> gaps = std::exchange(table.gaps, {});
    if (gaps.empty()) return gaps;
    std::ranges::sort(gaps);
    const auto close = [&gaps](auto& list) {
        auto kept = list.begin() + gaps.front();
        for (std::size_t i = 0; i < gaps.size(); ++i) {
            const auto end = i + 1 < gaps.size() ? list.begin() + gaps[i + 1] : list.end();
            kept = std::move(list.begin() + gaps[i] + 1, end, kept);
        }
        list.erase(kept, list.end());
    };
    close(table.ids);
    close(table.parts);
    close(table.is_gap);
    (close(lists), ...);
    return gaps;
}

/// Also sorts the lists that run beside the table. Returns each part's new index by its old one, or nothing if none
/// moved.
template <class Id, class... Lists>
std::vector<std::uint32_t> sort_by_id(Table<Id>& table, Lists&... lists) {
    if (table.unsorted == 0) return {};
    std::vector<std::uint32_t> order(table.size());
    std::vector<std::uint32_t> places(table.size());
    std::iota(order.begin(), order.end(), 0);
    const auto key = [&table](std::uint32_t index) { return std::tuple(table.ids[index], table.is_gap[index]); };
    const auto first_unsorted = order.end() - table.unsorted;
    std::ranges::sort(first_unsorted, order.end(), {}, key);
    std::ranges::inplace_merge(order, first_unsorted, {}, key);
    for (std::uint32_t place = 0; place < order.size(); ++place) places[order[place]] = place;

    std::ranges::copy(places, order.begin());
    for (std::uint32_t index = 0; index < order.size(); ++index) {
        while (order[index] != index) {
            const auto send = [index, place = order[index]](auto&... each) {
                (std::swap(each[index], each[place]), ...);
            };
            send(table.ids, table.parts, table.is_gap, lists..., order);
        }
    }
    for (std::uint32_t& gap : table.gaps) gap = places[gap];
    table.unsorted = 0;
    table.of_unsorted.clear();
    return places;
}

Motion motion_of(const Body& body) {
    if (body.drive) return {body.position, physics::motion_of(*body.drive).velocity};
    return {body.position, body.fixed ? Vec2{} : body.velocity};
}

}  // namespace

void Editor::add(BodyId id, const Body& body) {
    const std::uint32_t index = state_.bodies.size();
    append(state_.bodies, id, body);
    state_.motions.push_back(motion_of(body));
    state_.remembered.push_back(0);
    state_.memories.emplace_back();
    state_.loads.emplace_back();
    state_.naps.push_back(0);
    attachments.by_body.emplace_back();
    layout_.note_bodies_changed();
    if (body.fixed) wake_around(index);
    for (std::uint32_t zone = 0; events != nullptr && zone < state_.zones.size(); ++zone) {
        note_crossing(index, zone, false);
    }
}

void Editor::add(StringId id, const String& string) {
    add_tied(id, string);
    attachments.note_route(id, string);
    if (!string.over.empty()) refresh_angles(state_.strings.parts.back(), circles());
    const auto end = [&](BodyId body, Vec2 offset) { return state_.motions[index_of(body)].position + offset; };
    const double used = string.over.empty() ? length(end(string.b, string.offset_b) - end(string.a, string.offset_a))
                                            : route_length(string, circles());
    state_.string_memories.push_back({0, used >= string.length * (1 - 1e-9) ? 1U : 0U});
}

void Editor::add(RodId id, const Rod& rod) {
    add_tied(id, rod);
    state_.rod_tensions.push_back(0);
}

void Editor::add(SpringId id, const Spring& spring) { add_tied(id, spring); }

void Editor::add(WallId id, const Wall& wall) {
    append(state_.walls, id, wall);
    note_wall(wall);
}

void Editor::add(ZoneId id, const Zone& zone) {
    append(state_.zones, id, zone);
    for (std::uint32_t body = 0; events != nullptr && body < state_.bodies.size(); ++body) {
        note_crossing(body, state_.zones.size() - 1, false);
    }
}

void Editor::add(LabelId id, const Label& label) { append(state_.labels, id, label); }

void Editor::set(std::uint32_t index, const Body& body) {
    const Body old = state_.bodies.parts[index];
    const Vec2 old_position = state_.motions[index].position;
    // A free disc wakes what it meets by itself, and lies in one island with all that it touches.
    const bool stays_a_free_disc_or_point = !old.fixed && !body.fixed && (old.radius > 0) == (body.radius > 0);
    if (!stays_a_free_disc_or_point) wake_around(index);
    state_.bodies.parts[index] = body;
    state_.motions[index] = motion_of(body);
    waker.wake(index);
    if (stays_a_free_disc_or_point) {
        layout_.note_traits_changed(state_, index);
    } else {
        wake_around(index);
        layout_.note_bodies_changed();
    }
    if (old.passes != body.passes) layout_.note_bodies_changed();
    if (old_position != body.position || old.radius != body.radius || old.fixed != body.fixed ||
        old.drive != body.drive) {
        reroute(index, {old_position, old.radius});
    }
    // Forces remembered for another mass or place would throw the prediction off.
    if (old.mass != body.mass || old.fixed != body.fixed || old_position != body.position) state_.remembered[index] = 0;
    for (std::uint32_t zone = 0; events != nullptr && zone < state_.zones.size(); ++zone) {
        note_crossing(index, zone, !old.fixed && is_inside(state_.zones.parts[zone], old_position));
    }
}

void Editor::set(std::uint32_t index, const String& string) {
    const String old = set_tied<StringId>(index, string);
    attachments.note_route(state_.strings.ids[index], string);
    if (!string.over.empty()) refresh_angles(state_.strings.parts[index], circles());
    if (old.a != string.a || old.b != string.b || old.over.size() != string.over.size())
        state_.string_memories[index] = {0, state_.string_memories[index].taut};
    if (String{old.a, old.b, string.length, string.restitution, old.offset_a, old.offset_b} != string ||
        old.is_routed())
        layout_.note_ties_changed();
    layout_.note_string_changed(state_, index);
}

void Editor::set(std::uint32_t index, const Rod& rod) {
    set_tied<RodId>(index, rod);
    layout_.note_ties_changed();
}

void Editor::set(std::uint32_t index, const Spring& spring) {
    set_tied<SpringId>(index, spring);
    layout_.note_ties_changed();
}

void Editor::set(std::uint32_t index, const Wall& wall) {
    note_wall(std::exchange(state_.walls.parts[index], wall));
    note_wall(wall);
}

void Editor::set(std::uint32_t index, const Zone& zone) {
    const Zone old = std::exchange(state_.zones.parts[index], zone);
    for (std::uint32_t body = 0; events != nullptr && body < state_.bodies.size(); ++body) {
        note_crossing(body, index, is_in_zone(body, old));
    }
}

void Editor::set(std::uint32_t index, const Label& label) { state_.labels.parts[index] = label; }

void Editor::set_gravity(Vec2 gravity) {
    state_.settings.gravity = gravity;
    layout_.note_bodies_changed();
    waker.wake_all();
}

void Editor::set_velocity(std::uint32_t body, Vec2 velocity) {
    state_.motions[body].velocity = velocity;
    waker.wake(body);
}

void Editor::remove(std::uint32_t index, BodyId id) {
    if (state_.bodies.parts[index].fixed) wake_around(index);
    waker.wake(index);
    for_each_tied_kind([&]<class Id>(Id) {
        for (const Id tied : attachments.tied_to<Id>(index)) remove(state_.table<Id>().find(tied).value(), tied);
    });
    for (const StringId passing : attachments.strings_over(id)) {
        const std::uint32_t string = state_.strings.find(passing).value();
        set(string, without(state_.strings.parts[string], id, circles()));
    }
    leave_gap(state_.bodies, index);
    layout_.note_bodies_changed();
}

void Editor::remove(std::uint32_t index, StringId id) {
    remove_tied<StringId>(index);
    attachments.note_route(id, {});
}

void Editor::remove(std::uint32_t index, RodId /*id*/) { remove_tied<RodId>(index); }

void Editor::remove(std::uint32_t index, SpringId /*id*/) { remove_tied<SpringId>(index); }

void Editor::remove(std::uint32_t index, WallId /*id*/) {
    leave_gap(state_.walls, index);
    note_wall(state_.walls.parts[index]);
}

void Editor::remove(std::uint32_t index, ZoneId /*id*/) { leave_gap(state_.zones, index); }

void Editor::remove(std::uint32_t index, LabelId /*id*/) { leave_gap(state_.labels, index); }

void Editor::flush() {
    bool is_tidy = true;
    for_each_kind([&]<class Id>(Id) {
        is_tidy = is_tidy && state_.table<Id>().gaps.empty() && state_.table<Id>().unsorted == 0;
    });
    if (is_tidy) return waker.flush();

    attachments.forget_removed();
    const auto tidy = [this](std::optional<std::uint32_t> kind_bit, auto& table, auto&... lists) {
        const std::vector<std::uint32_t> places = sort_by_id(table, lists...);
        const std::vector<std::uint32_t> removed = close_gaps(table, lists...);
        if (kind_bit) renumber_loads(*kind_bit, places, removed);
    };
    tidy(0, state_.bodies, state_.motions, state_.remembered, state_.memories, state_.loads, state_.naps,
         attachments.by_body);
    tidy({}, state_.strings, state_.string_memories);
    tidy(wall_bit, state_.walls);
    tidy({}, state_.zones);
    tidy({}, state_.rods, state_.rod_tensions);
    tidy({}, state_.springs);
    tidy({}, state_.labels);
    waker.flush();
}

void Editor::flush_if_behind() {
    std::size_t backlog = waker.backlog();
    std::size_t parts = 0;
    for_each_kind([&]<class Id>(Id) {
        const Table<Id>& table = state_.table<Id>();
        backlog += table.gaps.size();
        parts += table.size() - table.gaps.size();
    });
    if (backlog > parts + free_backlog) flush();
}

std::uint32_t Editor::index_of(BodyId body) const { return state_.bodies.find(body).value(); }

/// For a body that was `old`.
void Editor::reroute(std::uint32_t body, const Circle& old) {
    const BodyId id = state_.bodies.ids[body];
    const auto follow = [&](std::uint32_t string) {
        follow_move(state_.strings.parts[string], id, old, circles());
        state_.string_memories[string].least_length = 0;
    };
    for (const StringId passing : attachments.strings_over(id)) {
        const std::uint32_t index = state_.strings.find(passing).value();
        const String& string = state_.strings.parts[index];
        wake_ends(string);
        if (string.a != id && string.b != id) follow(index);
    }
    for (const StringId tied : attachments.tied_to<StringId>(body)) follow(state_.strings.find(tied).value());
}

CircleOf Editor::circles() const {
    return [this](BodyId body) { return state_.circle_of(body); };
}

template <class Id>
void Editor::add_tied(Id id, const PartOf<Id>& part) {
    if (number(id) <= state_.table<Id>().last_id) attachments.forget_removed();  // Or it would count as still tied.
    append(state_.table<Id>(), id, part);
    attachments.tie(id, part);
    layout_.note_ties_changed();
    wake_ends(part);
}

/// Returns what it was.
template <class Id>
PartOf<Id> Editor::set_tied(std::uint32_t index, const PartOf<Id>& part) {
    Table<Id>& table = state_.table<Id>();
    PartOf<Id> old = std::exchange(table.parts[index], part);
    wake_ends(old);
    wake_ends(part);
    if (old.a != part.a || old.b != part.b) {
        attachments.untie(table.ids[index], old);
        attachments.tie(table.ids[index], part);
    }
    return old;
}

template <class Id>
void Editor::remove_tied(std::uint32_t index) {
    Table<Id>& table = state_.table<Id>();
    wake_ends(table.parts[index]);
    attachments.note_removed(table.parts[index]);
    leave_gap(table, index);
    layout_.note_ties_changed();
}

template <Tied Part>
void Editor::wake_ends(const Part& part) {
    for (const BodyId end : {part.a, part.b}) waker.wake(index_of(end));
    if constexpr (std::is_same_v<Part, String>) {
        for (const Wrap& wrap : part.over) waker.wake(index_of(wrap.body));
    }
}

/// Wakes what touches the body where it is now, and what is tied to it.
void Editor::wake_around(std::uint32_t body) {
    const Vec2 center = state_.motions[body].position;
    waker.wake_near(center, center, state_.bodies.parts[body].radius);
    for_each_tied_kind([&]<class Id>(Id) {
        const Table<Id>& table = state_.table<Id>();
        for (const Id id : attachments.tied_to<Id>(body)) wake_ends(table.parts[table.find(id).value()]);
    });
}

void Editor::note_wall(const Wall& wall) {
    layout_.note_walls_changed();
    waker.wake_near(wall);
}

void Editor::renumber_loads(std::uint32_t kind_bit, std::span<const std::uint32_t> places,
                            std::span<const std::uint32_t> removed) {
    if (places.empty() && removed.empty()) return;
    for (std::size_t body = 0; body < state_.loads.size(); ++body) {
        Loads& loads = state_.loads[body];
        std::uint16_t& count = state_.memories[body].load_count;
        for (Load load : std::span(loads).first(std::exchange(count, 0))) {
            if ((load.thing & wall_bit) == kind_bit) {
                if (!places.empty())
                    load.thing = kind_bit | (load.thing & piece_bits) | places[index_of_thing(load.thing)];
                const auto next = std::ranges::lower_bound(removed, index_of_thing(load.thing));
                if (next != removed.end() && *next == index_of_thing(load.thing)) continue;
                load.thing -= static_cast<std::uint32_t>(next - removed.begin());
            }
            loads[count++] = load;
        }
    }
}

bool Editor::is_in_zone(std::uint32_t body, const Zone& zone) const {
    return !state_.bodies.parts[body].fixed && is_inside(zone, state_.motions[body].position);
}

void Editor::note_crossing(std::uint32_t body, std::uint32_t zone, bool was_inside) {
    if (state_.bodies.is_gap[body] != 0 || state_.zones.is_gap[zone] != 0) return;
    if (is_in_zone(body, state_.zones.parts[zone]) == was_inside) return;
    if (events->size() >= Limits(state_).events) {
        lost_events = true;
        return;
    }
    const double time = static_cast<double>(state_.tick) / state_.settings.tick_rate;
    const BodyId id = state_.bodies.ids[body];
    events->push_back(was_inside ? Event{time, ZoneLeft{id, state_.zones.ids[zone]}}
                                 : Event{time, ZoneEntered{id, state_.zones.ids[zone]}});
}

}  // namespace tautline::physics
