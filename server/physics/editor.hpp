#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/physics/events.hpp"
#include "server/physics/step/layout.hpp"

namespace tautline::physics {

/// Changes a State between ticks, keeping its tables in step and waking what a change could disturb.
/// Parts are named by index, and are already known to be valid.
class Editor {
public:
    Editor(State& state, Layout& layout) : state_(state), layout_(layout) {}

    void add(BodyId id, const Body& body);
    void add(StringId id, const String& string);
    void add(WallId id, const Wall& wall);
    void add(ZoneId id, const Zone& zone);

    void set(std::uint32_t index, const Body& body);
    void set(std::uint32_t index, const String& string);
    void set(std::uint32_t index, const Wall& wall);
    void set(std::uint32_t index, const Zone& zone);
    void set_gravity(Vec2 gravity);
    void set_velocity(std::uint32_t body, Vec2 velocity);

    void remove_bodies(std::span<const std::uint32_t> sorted_indices);
    void remove_string(std::uint32_t index);
    void remove_wall(std::uint32_t index);
    void remove_zone(std::uint32_t index);

    /// Bodies may have gone to sleep since the last edit.
    void note_stepped() { all_awake_ = false; }

    /// If set, gets the zone crossings that edits cause.
    std::vector<Event>* events = nullptr;

private:
    void wake(std::uint32_t body);
    void wake_ends(const String& string);
    void wake_all();
    void renumber_loads(std::uint32_t kind_bit, std::span<const std::uint32_t> removed);
    void note_crossing(std::uint32_t body, std::uint32_t zone, bool was_inside);
    [[nodiscard]] bool is_in_zone(std::uint32_t body, const Zone& zone) const;

    State& state_;
    Layout& layout_;
    bool all_awake_ = false;  ///< Keeps loading many walls linear.
};

}  // namespace tautline::physics
