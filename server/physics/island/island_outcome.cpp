#include "server/physics/island/island_outcome.hpp"

#include <bit>

#include "server/physics/island/stillness.hpp"
#include "server/physics/prefetch.hpp"

namespace tautline::physics {
namespace {

/// Returns whether the mover is ready to sleep.
bool store_memory(const SteppedIsland& island, const Mover& mover, Outcome& outcome) {
    const Frame& frame = island.movers.frame();
    const auto supports =
        static_cast<std::uint16_t>(std::min(island.rows.supports[island.movers.index_of(mover)].x, 2.0));
    outcome.remembered[mover.body] = island.among_flyers ? remembered_among_flyers : 1;
    BodyMemory& memory = outcome.memories[mover.body];
    memory = {.pace = island.next_pace, .supports = supports};
    if (!island.shifted) {
        stillness::count_still_time(frame, mover.body, mover.path.velocity, supports == 2, island.holds.top_pull(),
                                    memory);
    }
    island.balance.remember(frame, mover.body, memory);
    return memory.still_time >= stillness::sleep_delay;
}

/// Returns 0 if all are ready to sleep.
[[gnu::flatten]] std::size_t store_movers(const SteppedIsland& island, std::size_t region, Outcome& outcome) {
    const Frame& frame = island.movers.frame();
    Motion* const motions = outcome.motions.data();
    std::uint8_t* const remembered = outcome.remembered.data();
    const double now = frame.duration;
    const bool mostly_held = 2 * island.holds.held_count() > island.movers.size();
    std::size_t restless = 0;
    island.movers.for_each_body_in(
        region,
        [&](std::uint32_t body) {
            prefetch(motions[body]);
            if (!mostly_held) return;
            prefetch(outcome.memories[body]);
            prefetch(frame.layout.traits[body]);
            prefetch(frame.state.motions[body]);
            prefetch(frame.state.memories[body]);
        },
        [&](std::uint32_t, std::uint32_t body, const Mover& mover) {
            const double left = now - mover.clock;
            const Vec2 velocity = mover.path.velocity_at(left);
            motions[body].position = mover.path.position_at(left);
            motions[body].velocity = velocity;
            if (mover.resisted || mover.held()) motions[body].velocity = stillness::without_noise(velocity);
            if (mover.held()) {
                restless += store_memory(island, mover, outcome) ? 0 : 1;
            } else {
                remembered[body] = 0;
                if (restless == 0 && !stillness::is_still(frame, body, velocity, mover.resisted)) restless = 1;
            }
        });
    return restless;
}

/// In a long row of bodies, the solver's noise can hide a weak push from each of them, but it cancels in their sum.
bool gathers_momentum(const SteppedIsland& island, const Outcome& outcome) {
    const Frame& frame = island.movers.frame();
    Vec2 before;
    Vec2 after;
    double weight = 0;
    for (std::uint32_t index = 1; index < island.movers.size(); ++index) {
        const Mover& mover = island.movers[index];
        if (!mover.held()) continue;
        const double mass = island.movers.traits(mover).mass;
        before += frame.state.motions[mover.body].velocity * mass;
        after += outcome.motions[mover.body].velocity * mass;
        weight += mass * island.holds.top_pull();
    }
    return weight > 0 && length(after) - length(before) > stillness::least_drive * weight * frame.duration;
}

void store_loads(const SteppedIsland& island, const Section& section, Outcome& outcome, NewLoad* next) {
    for (const RowBlock& block : section.blocks()) {
        block.fetch_next(section.blocks(), &RowBlock::force, &RowBlock::side_force);
        for (unsigned bits = block.loaded; bits != 0; bits &= bits - 1) {
            const auto lane = static_cast<std::size_t>(std::countr_zero(bits));
            const std::uint32_t body = island.movers[block.b[lane]].body;
            std::uint16_t& count = outcome.memories[body].load_count;
            // The movers are still in the cache, and the links are not.
            const std::uint32_t a = block.a[lane];
            const bool is_ground = a == 0 || a >= island.movers.size();
            const std::uint32_t thing = is_ground ? island.links[block.link[lane]].source : island.movers[a].body;
            *next++ = {body, count, {thing, static_cast<float>(block.force[lane]), block.side_force[lane]}};
            if (count < std::tuple_size_v<Loads>) ++count;
        }
    }
}

}  // namespace

bool store_outcome(const SteppedIsland& island, Outcome& outcome, Scratch<NewLoad>& loads) {
    const std::span<const Section> sections = island.rows.sections();
    const auto start_of = [&, first = loads.size()](std::size_t section) {
        std::size_t start = first;
        for (const Section& before : sections.first(section)) start += before.loaded_contacts;
        return start;
    };
    const auto store_loads_of = [&](std::size_t section) {
        store_loads(island, sections[section], outcome, loads.data() + start_of(section));
    };
    loads.resize(start_of(sections.size()));
    const std::size_t restless = island.rows.regions.sum([&](std::size_t region) {
        const std::size_t count = store_movers(island, region, outcome);
        store_loads_of(Rows::contacts_section(region));
        store_loads_of(Rows::walls_section(region));
        return count;
    });
    store_loads_of(Rows::borders_section);
    island.links.strings().store(sections[Rows::strings_section], outcome);
    return restless == 0 && !island.shifted && !gathers_momentum(island, outcome);
}

}  // namespace tautline::physics
