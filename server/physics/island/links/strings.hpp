#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <utility>

#include "server/physics/island/links/kind_base.hpp"

namespace tautline::physics {

/// Links whose gap is a string's length less the distance between the points that it is tied to. An end that stays put
/// is the ground. They come first among an island's links and always have rows, so a string's link, its row and its
/// `Link::source` all have one number.
class Strings : public KindBase {
public:
    static constexpr RowLaw law{.boundary = Boundary::inside_circle, .chained = true, .slop = 5e-5};

    struct Ends {
        std::uint32_t a = 0;
        std::uint32_t b = 0;
    };

    void resize(std::size_t count) { strings_.resize(count); }
    [[nodiscard]] std::size_t size() const { return strings_.size(); }

    /// Copies a string in, and returns the movers that it joins.
    Ends load(std::uint32_t index, const Tie& tie) {
        const State& state = frame().state;
        LoadedString& string = strings_[index];
        Vec2 offset = tie.offset;
        const auto end_at = [&](std::uint32_t body, double side) {
            if (frame().layout.traits[body].moves()) return frame().locations[frame().places[body]].mover;
            offset += state.motions[body].position * side;
            return 0U;
        };
        const Ends ends{end_at(tie.a, -1), end_at(tie.b, 1)};
        string.offset = offset;
        string.length = frame().layout.string_traits[tie.string].length;
        string.index = tie.string;
        string.taut = state.string_memories[tie.string].taut != 0;
        return ends;
    }

    static std::uint8_t section_for(const Link& /*link*/, const Rows& /*rows*/) { return Rows::strings_section; }

    [[nodiscard]] LinkShape shape(const Link& link) const {
        return {of(link).offset, of(link).length, of(link).length};
    }

    [[nodiscard]] Material material(const Link& link) const {
        return {frame().layout.string_traits[of(link).index].restitution, 0};
    }

    [[nodiscard]] Gap gap(const Link& link, Vec2 line) const {
        return gap_to_circle(link, line, of(link).length, side_of(law.boundary));
    }

    [[nodiscard]] double time_to_close(const Link& link, const Parabola& line, double touch, double horizon) const {
        return time_to_circle(line, of(link).length, side_of(law.boundary), touch, horizon);
    }

    /// Whirling pulls a string taut too.
    [[nodiscard]] double pressing(const Link& link, Vec2 normal, const Parabola& line) const {
        const double sideways = cross(normal, line.velocity);
        return KindBase::pressing(link, normal, line) + sideways * sideways / of(link).length;
    }

    void recall(const Link& link, const RowRef& row) const {
        row[&RowBlock::force] = frame().state.string_memories[of(link).index].tension;
        // Each string stiffens its ends sideways. A net's four do so two each way, as a rope's two do; more add up.
        const Mover& a = mover(link.a);
        const Mover& b = mover(link.b);
        if (std::max(a.strings, b.strings) <= 4) return;
        const auto shaken = [](const Mover& end) { return end.inverse_mass * std::max(end.strings / 4.0, 1.0); };
        row.set(&RowBlock::hub, (shaken(a) + shaken(b)) / (a.inverse_mass + b.inverse_mass));
    }

    void report(const Link& link, const Bounce& bounce, Scratch<Event>& events) {
        for (const bool taut : {true, bounce.rests})
            set_taut(strings_[link.source], taut, bounce.time, bounce.impulse, events);
    }

    /// At the end of a sub-step: it pulls, or it rests at its length while a twin does.
    static bool is_taut(const RowRef& row) {
        return row[&RowBlock::force] > 0 || (row[&RowBlock::target] == 0 && row.is_bound());
    }

    /// Reports the strings that took up or dropped their load in the sub-step that ended at world time `time`.
    void report_forces(Section& rows, double time, Scratch<Event>& events) {
        rows.for_each_row([&](const RowRef& row) {
            LoadedString& string = strings_[row.link()];
            const bool taut = is_taut(row);
            if (taut != string.taut && (taut || row[&RowBlock::target] != 0)) set_taut(string, taut, time, 0, events);
        });
    }

    void store(const Section& rows, Outcome& outcome) const {
        assert(rows.count() == strings_.size() && "each string has a row");
        for (const RowBlock& block : rows.blocks()) {
            for (std::uint32_t lane = 0; lane < block.count; ++lane) {
                const LoadedString& string = strings_[block.link[lane]];
                outcome.string_memories[string.index] = {block.force[lane], string.taut ? 1U : 0U};
            }
        }
    }

private:
    struct LoadedString {
        Vec2 offset;
        double length = 0;
        std::uint32_t index = 0;  ///< In `State::strings`.
        bool taut = false;
    };

    [[nodiscard]] const LoadedString& of(const Link& link) const { return strings_[link.source]; }

    void set_taut(LoadedString& string, bool taut, double time, double impulse, Scratch<Event>& events) const {
        if (std::exchange(string.taut, taut) == taut || !frame().wants_more(events)) return;
        const StringId id = frame().state.strings.ids[string.index];
        events.add(taut ? Event{time, StringTaut{id, impulse}} : Event{time, StringSlack{id}});
    }

    Scratch<LoadedString> strings_;
};

}  // namespace tautline::physics
