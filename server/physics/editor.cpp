#include "server/physics/editor.hpp"

#include "server/physics/step/zones.hpp"

namespace tautline::physics {
namespace {

template <class Id, class Part>
void append(Table<Id, Part>& table, Id id, const Part& part) {
    table.ids.push_back(id);
    table.parts.push_back(part);
    table.last_id = std::max(table.last_id, number(id));
}

/// Removes the same places from each list.
template <class... Lists>
void erase_at(std::span<const std::uint32_t> sorted_indices, Lists&... lists) {
    const auto erase_from = [&](auto& list) {
        auto kept = list.begin() + sorted_indices.front();
        for (std::size_t i = 0; i < sorted_indices.size(); ++i) {
            const auto end = i + 1 < sorted_indices.size() ? list.begin() + sorted_indices[i + 1] : list.end();
            kept = std::move(list.begin() + sorted_indices[i] + 1, end, kept);
        }
        list.erase(kept, list.end());
    };
    if (!sorted_indices.empty()) (erase_from(lists), ...);
}

Motion motion_of(const Body& body) { return {body.position, body.fixed ? Vec2{} : body.velocity}; }

}  // namespace

void Editor::add(BodyId id, const Body& body) {
    append(state_.bodies, id, body);
    state_.motions.push_back(motion_of(body));
    state_.remembered.push_back(0);
    state_.memories.emplace_back();
    state_.loads.emplace_back();
    state_.naps.push_back(0);
    layout_.note_bodies_changed();
    if (body.fixed) wake_all();
    for (std::uint32_t zone = 0; events != nullptr && zone < state_.zones.size(); ++zone) {
        note_crossing(state_.bodies.size() - 1, zone, false);
    }
}

void Editor::add(StringId id, const String& string) {
    append(state_.strings, id, string);
    const auto end = [&](BodyId body, Vec2 offset) {
        return state_.motions[state_.bodies.find(body).value_or(0)].position + offset;
    };
    const bool taut =
        length(end(string.b, string.offset_b) - end(string.a, string.offset_a)) >= string.length * (1 - 1e-9);
    state_.string_memories.push_back({0, taut ? 1U : 0U});
    layout_.note_strings_changed();
    wake_ends(string);
}

void Editor::add(WallId id, const Wall& wall) {
    append(state_.walls, id, wall);
    layout_.note_walls_changed();
    wake_all();
}

void Editor::add(ZoneId id, const Zone& zone) {
    append(state_.zones, id, zone);
    for (std::uint32_t body = 0; events != nullptr && body < state_.bodies.size(); ++body) {
        note_crossing(body, state_.zones.size() - 1, false);
    }
}

void Editor::set(std::uint32_t index, const Body& body) {
    const Body old = std::exchange(state_.bodies.parts[index], body);
    const Vec2 old_position = std::exchange(state_.motions[index], motion_of(body)).position;
    if (old.fixed || body.fixed || (old.radius > 0) != (body.radius > 0)) {
        wake_all();
        layout_.note_bodies_changed();
    } else {
        wake(index);
        layout_.note_traits_changed(state_, index);
    }
    // Forces remembered for another mass or place would throw the prediction off.
    if (old.mass != body.mass || old.fixed != body.fixed || old_position != body.position) state_.remembered[index] = 0;
    for (std::uint32_t zone = 0; events != nullptr && zone < state_.zones.size(); ++zone) {
        note_crossing(index, zone, !old.fixed && is_inside(state_.zones.parts[zone], old_position));
    }
}

void Editor::set(std::uint32_t index, const String& string) {
    const String old = std::exchange(state_.strings.parts[index], string);
    wake_ends(old);
    wake_ends(string);
    if (old.a != string.a || old.b != string.b) state_.string_memories[index].tension = 0;
    if (String{old.a, old.b, string.length, string.restitution, old.offset_a, old.offset_b} != string)
        layout_.note_strings_changed();
}

void Editor::set(std::uint32_t index, const Wall& wall) {
    state_.walls.parts[index] = wall;
    layout_.note_walls_changed();
    wake_all();
}

void Editor::set(std::uint32_t index, const Zone& zone) {
    const Zone old = std::exchange(state_.zones.parts[index], zone);
    for (std::uint32_t body = 0; events != nullptr && body < state_.bodies.size(); ++body) {
        note_crossing(body, index, is_in_zone(body, old));
    }
}

void Editor::set_gravity(Vec2 gravity) {
    state_.settings.gravity = gravity;
    layout_.note_bodies_changed();
    wake_all();
}

void Editor::set_velocity(std::uint32_t body, Vec2 velocity) {
    state_.motions[body].velocity = velocity;
    wake(body);
}

void Editor::remove_bodies(std::span<const std::uint32_t> sorted_indices) {
    for (const std::uint32_t body : sorted_indices) {
        if (state_.bodies.parts[body].fixed) wake_all();
        wake(body);
    }
    const auto is_removed = [&](BodyId id) {
        return std::ranges::binary_search(sorted_indices, state_.bodies.find(id).value_or(0));
    };
    std::vector<std::uint32_t> strings;
    for (std::uint32_t i = 0; i < state_.strings.size(); ++i) {
        if (is_removed(state_.strings.parts[i].a) || is_removed(state_.strings.parts[i].b)) strings.push_back(i);
    }
    erase_at(strings, state_.strings.ids, state_.strings.parts, state_.string_memories);
    erase_at(sorted_indices, state_.bodies.ids, state_.bodies.parts, state_.motions, state_.remembered, state_.memories,
             state_.loads, state_.naps);
    renumber_loads(0, sorted_indices);
    layout_.note_bodies_changed();
}

void Editor::remove_string(std::uint32_t index) {
    wake_ends(state_.strings.parts[index]);
    erase_at({&index, 1}, state_.strings.ids, state_.strings.parts, state_.string_memories);
    layout_.note_strings_changed();
}

void Editor::remove_wall(std::uint32_t index) {
    erase_at({&index, 1}, state_.walls.ids, state_.walls.parts);
    renumber_loads(wall_bit, {&index, 1});
    layout_.note_walls_changed();
    wake_all();
}

void Editor::remove_zone(std::uint32_t index) { erase_at({&index, 1}, state_.zones.ids, state_.zones.parts); }

void Editor::wake(std::uint32_t body) {
    state_.memories[body].still_time = 0;
    const std::uint64_t nap = state_.naps[body];
    if (nap != 0) layout_.wake(state_, {&nap, 1});
}

void Editor::wake_ends(const String& string) {
    for (const BodyId end : {string.a, string.b}) wake(state_.bodies.find(end).value_or(0));
}

void Editor::wake_all() {
    if (std::exchange(all_awake_, true)) return;
    layout_.wake_all(state_);
    for (BodyMemory& memory : state_.memories) memory.still_time = 0;
}

void Editor::renumber_loads(std::uint32_t kind_bit, std::span<const std::uint32_t> removed) {
    for (std::size_t body = 0; body < state_.loads.size(); ++body) {
        Loads& loads = state_.loads[body];
        std::uint16_t& count = state_.memories[body].load_count;
        for (Load load : std::span(loads).first(std::exchange(count, 0))) {
            if ((load.thing & wall_bit) == kind_bit) {
                const auto next = std::ranges::lower_bound(removed, load.thing & ~wall_bit);
                if (next != removed.end() && *next == (load.thing & ~wall_bit)) continue;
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
    if (is_in_zone(body, state_.zones.parts[zone]) == was_inside) return;
    const double time = static_cast<double>(state_.tick) / state_.settings.tick_rate;
    const BodyId id = state_.bodies.ids[body];
    events->push_back(was_inside ? Event{time, ZoneLeft{id, state_.zones.ids[zone]}}
                                 : Event{time, ZoneEntered{id, state_.zones.ids[zone]}});
}

}  // namespace tautline::physics
