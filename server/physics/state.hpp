#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "server/physics/kinds.hpp"

namespace tautline::physics {

/// The parts of one kind, in the order of their ids. A part's place here is its *index*.
///
/// So that no other has to move, removing a part leaves a gap, and one that comes back is put at the end. The Editor
/// sorts the table and closes the gaps before the step sees them.
template <class Id>
struct Table {
    std::vector<Id> ids;
    std::vector<PartOf<Id>> parts;
    std::vector<std::uint8_t> is_gap;
    std::vector<std::uint32_t> gaps;  ///< Their indices.
    std::uint64_t last_id = 0;
    std::uint32_t unsorted = 0;               ///< How many there are from the first that came back.
    std::map<Id, std::uint32_t> of_unsorted;  ///< The latest index that each of those has had.

    /// Counts the gaps too.
    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(ids.size()); }

    [[nodiscard]] std::optional<std::uint32_t> find(Id id) const {
        if (const auto late = of_unsorted.find(id); late != of_unsorted.end()) {
            return is_gap[late->second] == 0 ? std::optional(late->second) : std::nullopt;
        }
        const std::uint32_t sorted = size() - unsorted;
        std::uint64_t index = number(id) - 1;  // If nothing before it is gone.
        if (index >= sorted || ids[index] != id) {
            // It has moved up by no more places than there are ids that have gone.
            const std::uint64_t last = std::min<std::uint64_t>(index, sorted);
            const std::uint64_t first = last - std::min(last, last_id - sorted);
            index = std::lower_bound(ids.data() + first, ids.data() + last, id) - ids.data();
        }
        if (index == sorted || ids[index] != id || is_gap[index] != 0) return std::nullopt;
        return index;
    }
};

/// A *thing* that a body can touch is a body's index, or a wall's with this bit set.
constexpr std::uint32_t wall_bit = 1U << 31U;

/// An arc is several things, which these bits tell apart; see WallShapes.
constexpr std::uint32_t piece_shift = 28;
constexpr std::uint32_t piece_bits = 3U << piece_shift;

constexpr std::uint32_t index_of_thing(std::uint32_t thing) { return thing & ~(wall_bit | piece_bits); }

/// The force (N) that a contact carried at the end of the last step, from which the next solve starts.
struct Load {
    std::uint32_t thing = 0;
    float force = 0;
    float side_force = 0;
};

/// How finely an island is stepped. Each of its bodies carries a copy, since islands come and go.
struct Pace {
    std::uint16_t substeps = 1;
    std::uint16_t easy_frames = 0;  ///< In a row, for which fewer sub-steps would have done.
    float easy_need = 0;            ///< The most sub-steps that those frames needed.
};

/// A contact belongs to its smaller disc, round which no more than six others fit.
using Loads = std::array<Load, 6>;

/// What the solver remembers about a body that rests on or hangs from something.
struct BodyMemory {
    Pace pace;
    float still_time = 0;                   ///< s
    float energy_debt = 0;                  ///< J: this body's share of what its island has gained through error.
    float peak_energy = 0;                  ///< J: its recent peak of kinetic energy.
    std::uint16_t supports = 0;             ///< Its contacts that carry force, whoever they belong to; at most 2.
    std::uint16_t load_count = 0;           ///< How many of its Loads count.
    std::array<float, 2> still_velocity{};  ///< m/s at the start of this half of its `still_time`; see `stillness`.
};

struct StringMemory {
    double tension = 0;      ///< N
    std::uint32_t taut = 0;  ///< 0 or 1; this wide so that the struct has no padding to save.
    float least_length = 0;  ///< m that a routed string is given, however short it is; see `Routes::begin`.
};

/// In `State::remembered`: the body is so often hit by bodies in flight that it is not worth an island of its own.
constexpr std::uint8_t remembered_among_flyers = 2;

/// Everything on which the next tick depends.
struct State {
    Settings settings;
    std::uint64_t tick = 0;
    Table<BodyId> bodies;  ///< Their positions and velocities are stale; `motions` has them.
    Table<StringId> strings;
    Table<WallId> walls;
    Table<ZoneId> zones;
    Table<RodId> rods;
    Table<SpringId> springs;
    Table<LabelId> labels;

    // By body.
    std::vector<Motion> motions;
    std::vector<std::uint8_t> remembered;  ///< Nonzero if its entry in `memories` counts.
    std::vector<BodyMemory> memories;
    std::vector<Loads> loads;
    /// 0 if awake. Bodies that fell asleep together share a number, and wake together.
    std::vector<std::uint64_t> naps;

    std::vector<StringMemory> string_memories;
    std::vector<double> rod_tensions;  ///< N
    std::uint64_t last_nap = 0;
    bool moved_since_rest = false;

    template <class Id>
    [[nodiscard]] Table<Id>& table() {
        return std::get<Table<Id>&>(std::tie(bodies, strings, walls, zones, rods, springs, labels));
    }

    /// Those that the step has to do with, which labels are not.
    [[nodiscard]] std::size_t part_count() const {
        return std::size_t{bodies.size()} + strings.size() + walls.size() + zones.size() + rods.size() + springs.size();
    }

    /// Whether a body's groups let it touch a thing.
    [[nodiscard]] bool groups_meet(std::uint32_t body, std::uint32_t thing) const {
        const Body& own = bodies.parts[body];
        return (thing & wall_bit) != 0 ? tautline::groups_meet(own, walls.parts[index_of_thing(thing)])
                                       : tautline::groups_meet(own, bodies.parts[thing]);
    }

    [[nodiscard]] Circle circle_of(BodyId body) const {
        const std::uint32_t index = bodies.find(body).value();
        return {motions[index].position, bodies.parts[index].radius};
    }
};

}  // namespace tautline::physics
