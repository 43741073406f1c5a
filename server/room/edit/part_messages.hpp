#pragma once

#include <type_traits>

#include <tautline/v1/journal.pb.h>

#include "common/codec/part_wire.hpp"
#include "server/physics/kinds.hpp"
#include "server/scene/scene.hpp"

// Parts in the journal's messages, bit for bit. A body's position and velocity are left to the caller.
namespace tautline::room {

template <class Id>
void write_range(const scene::IdRange<Id>& range, v1::IdRange& out) {
    out.set_first(number(range.first));
    out.set_count(static_cast<std::uint32_t>(range.count));
}

inline scene::Rope bodies_in(const v1::IdRange& range) { return {BodyId{range.first()}, range.count()}; }

inline void write_route(const physics::String& string, v1::String& out) {
    for (const Wrap& wrap : string.over) {
        v1::Wrap& written = *out.add_over();
        written.set_body(number(wrap.body));
        written.set_turn(wrap.turn == Turn::cw ? v1::TURN_CW : v1::TURN_CCW);
        written.set_angle(wrap.angle);
    }
}

template <class Part>
void write_part(const Part& part, auto& out) {
    write_traits(part, out);
    if constexpr (std::is_same_v<Part, physics::String>) write_route(part, out);
}

template <class Part>
void read_part(const auto& in, Part& part) {
    read_traits(in, part);
    if constexpr (std::is_same_v<Part, physics::String>) {
        part.over.clear();
        for (const v1::Wrap& wrap : in.over())
            part.over.push_back(
                {BodyId{wrap.body()}, wrap.turn() == v1::TURN_CCW ? Turn::ccw : Turn::cw, wrap.angle()});
    }
}

// What an edit leaves alone of a part's motion is left out of its change, so that in a replay by another solver nothing
// jumps. `leave_out_motion` marks that, and `keep_motion` takes it from the part that the change meets.

void leave_out_motion(const auto& /*old*/, const auto& /*part*/, v1::Change& /*change*/) {}
void keep_motion(const v1::Change& /*change*/, const auto& /*old*/, auto& /*part*/) {}

inline void leave_out_motion(const physics::Body& old, const physics::Body& body, v1::Change& change) {
    change.set_keeps_phase(old.drive && body.drive && old.drive->phase == body.drive->phase);
}

inline void keep_motion(const v1::Change& change, const physics::Body& old, physics::Body& body) {
    if (change.keeps_phase() && old.drive && body.drive) body.drive->phase = old.drive->phase;
}

inline void leave_out_motion(const physics::String& old, const physics::String& string, v1::Change& change) {
    change.set_keeps_length(old.reel && old.length == string.length);
    change.set_keeps_route(old.is_routed() && old.over == string.over);
    if (change.keeps_route()) change.mutable_string()->clear_over();
}

inline void keep_motion(const v1::Change& change, const physics::String& old, physics::String& string) {
    if (change.keeps_length()) string.length = old.length;
    if (change.keeps_route()) string.over = old.over;
}

/// Calls `visit(id, message)` if the change adds or sets a part. Returns whether it does.
bool visit_part(const v1::Change& change, const auto& visit) {
    const auto offer = [&]<class Id>(bool is_there, const auto& message, Id /*kind*/) {
        if (is_there) visit(Id{message.id()}, message);
        return is_there;
    };
    return offer(change.has_body(), change.body(), BodyId{}) ||
           offer(change.has_string(), change.string(), StringId{}) ||
           offer(change.has_wall(), change.wall(), WallId{}) || offer(change.has_zone(), change.zone(), ZoneId{}) ||
           offer(change.has_rod(), change.rod(), RodId{}) || offer(change.has_spring(), change.spring(), SpringId{}) ||
           offer(change.has_label(), change.label(), LabelId{});
}

}  // namespace tautline::room
