#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "server/physics/attachments.hpp"
#include "server/physics/events.hpp"
#include "server/physics/routing.hpp"
#include "server/physics/step/layout.hpp"
#include "server/physics/waker.hpp"

namespace tautline::physics {

/// Changes a State between ticks, at a cost in proportion to what each change touches. Whatever takes a pass over the
/// world is left to `flush`. Parts are named by index, and are already known to be valid.
class Editor {
public:
    Editor(State& state, Layout& layout) : waker(state, layout), attachments(state), state_(state), layout_(layout) {}

    void add(BodyId id, const Body& body);
    void add(StringId id, const String& string);
    void add(WallId id, const Wall& wall);
    void add(ZoneId id, const Zone& zone);
    void add(RodId id, const Rod& rod);
    void add(SpringId id, const Spring& spring);
    void add(LabelId id, const Label& label);

    void set(std::uint32_t index, const Body& body);
    void set(std::uint32_t index, const String& string);
    void set(std::uint32_t index, const Wall& wall);
    void set(std::uint32_t index, const Zone& zone);
    void set(std::uint32_t index, const Rod& rod);
    void set(std::uint32_t index, const Spring& spring);
    void set(std::uint32_t index, const Label& label);
    void set_gravity(Vec2 gravity);
    void set_velocity(std::uint32_t body, Vec2 velocity);

    // The id only tells the kind.
    void remove(std::uint32_t index, BodyId id);
    void remove(std::uint32_t index, StringId id);
    void remove(std::uint32_t index, WallId id);
    void remove(std::uint32_t index, ZoneId id);
    void remove(std::uint32_t index, RodId id);
    void remove(std::uint32_t index, SpringId id);
    void remove(std::uint32_t index, LabelId id);

    /// Sorts the tables and closes their gaps, which changes indices, and wakes what was disturbed. Call it before
    /// anything reads the State as a whole.
    void flush();

    /// Flushes once the work put off is as large as the world, which bounds its memory at a constant cost an edit.
    void flush_if_behind();

    /// If set, gets the zone crossings that edits cause.
    std::vector<Event>* events = nullptr;
    bool lost_events = false;  ///< Set when there were more of those than `Limits::events`.

    Waker waker;
    Attachments attachments;

private:
    [[nodiscard]] std::uint32_t index_of(BodyId body) const;
    [[nodiscard]] CircleOf circles() const;
    void reroute(std::uint32_t body, const Circle& old);
    template <class Id>
    void add_tied(Id id, const PartOf<Id>& part);
    template <class Id>
    PartOf<Id> set_tied(std::uint32_t index, const PartOf<Id>& part);
    template <class Id>
    void remove_tied(std::uint32_t index);
    template <Tied Part>
    void wake_ends(const Part& part);
    void wake_around(std::uint32_t body);
    void note_wall(const Wall& wall);
    void renumber_loads(std::uint32_t kind_bit, std::span<const std::uint32_t> places,
                        std::span<const std::uint32_t> removed);
    void note_crossing(std::uint32_t body, std::uint32_t zone, bool was_inside);
    [[nodiscard]] bool is_in_zone(std::uint32_t body, const Zone& zone) const;

    State& state_;
    Layout& layout_;
};

}  // namespace tautline::physics
