#include "server/physics/step/partition.hpp"

namespace tautline::physics {
namespace {

constexpr std::uint64_t mingling_ticks = 32;
constexpr std::size_t multitude = 1000;  // Bodies.

std::uint32_t free_end(const Layout& layout, const Tie& tie) {
    return layout.traits[tie.a].inverse_mass > 0 ? tie.a : tie.b;
}

template <class Item>
void append_own(std::vector<Item>& items, std::uint32_t first, std::uint32_t last) {
    for (std::uint32_t i = first; i < last; ++i) items.push_back(items[i]);
}

}  // namespace

void Partition::build(const State& state, const Layout& layout, std::span<const std::uint32_t> bodies,
                      std::span<const Pair> pairs) {
    seats_.resize(state.bodies.size());
    // A merged island goes after the others, and may be all of them again.
    bodies_.expect(2 * bodies.size());
    ties_.expect(2 * layout.awake_ties.size());
    pairs_.expect(2 * pairs.size());
    unsigned marks = 0;
    for (const std::uint32_t body : layout.awake_bodies) marks |= state.remembered[body];
    mingles_ = (marks & remembered_among_flyers) != 0 && state.tick % mingling_ticks != 0;
    const auto mingles = [&](std::uint32_t tie) {
        return state.remembered[free_end(layout, layout.ties[tie])] == remembered_among_flyers;
    };
    const bool all_in_flight = (marks & 1U) == 0 && std::ranges::all_of(layout.awake_ties, mingles);
    flyers_ = 0;
    const std::uint32_t islands = all_in_flight ? 1 : number_islands(state, layout, bodies, pairs);
    if (islands == 1) {
        bodies_.assign(bodies.begin(), bodies.end());
        ties_.assign(layout.awake_ties.begin(), layout.awake_ties.end());
        pairs_.assign(pairs.begin(), pairs.end());
        starts_.assign(1, {});
        starts_.push_back({static_cast<std::uint32_t>(bodies_.size()), static_cast<std::uint32_t>(ties_.size()),
                           static_cast<std::uint32_t>(pairs_.size())});
        seat(0);
        return;
    }

    // A counting sort. Counts go in two places up, so that filling the islands leaves each one's start behind.
    starts_.assign(islands + 2, {});
    const auto starts_of = [&](std::uint32_t body, std::uint32_t up) -> Starts& {
        return starts_[seats_[body].island + up];
    };
    for (const std::uint32_t body : bodies) ++starts_of(body, 2).body;
    for (const std::uint32_t tie : layout.awake_ties) ++starts_of(free_end(layout, layout.ties[tie]), 2).tie;
    for (const Pair& pair : pairs) ++starts_of(pair.body, 2).pair;
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin(), [](const Starts& a, const Starts& b) {
        return Starts{a.body + b.body, a.tie + b.tie, a.pair + b.pair};
    });
    bodies_.resize(bodies.size());
    ties_.resize(layout.awake_ties.size());
    pairs_.resize(pairs.size());
    for (const std::uint32_t body : bodies) bodies_[starts_of(body, 1).body++] = body;
    for (const std::uint32_t tie : layout.awake_ties)
        ties_[starts_of(free_end(layout, layout.ties[tie]), 1).tie++] = tie;
    for (const Pair& pair : pairs) pairs_[starts_of(pair.body, 1).pair++] = pair;
    starts_.pop_back();
    for (std::uint32_t island = 0; island < islands; ++island) seat(island);
}

/// Leaves each body's island in `seats_`, and returns how many there are.
std::uint32_t Partition::number_islands(const State& state, const Layout& layout, std::span<const std::uint32_t> bodies,
                                        std::span<const Pair> pairs) {
    for (std::uint32_t i = 0; i < bodies.size(); ++i) seats_[bodies[i]].mover = i;
    sets_.reset(bodies.size());
    const auto is_free = [&](std::uint32_t thing) { return layout.traits[thing].inverse_mass > 0; };
    const auto join = [&](std::uint32_t a, std::uint32_t b) { sets_.join(seats_[a].mover, seats_[b].mover); };
    for (const std::uint32_t index : layout.awake_ties) {
        const Tie& tie = layout.ties[index];
        if (is_free(tie.a) && is_free(tie.b)) join(tie.a, tie.b);
    }

    for (const Pair& pair : pairs) {
        if ((pair.thing & dormant_bit) == 0) join(pair.body, pair.thing);
    }
    sets_.flatten();

    constexpr std::uint32_t in_flight = ~0U;
    constexpr std::uint32_t mingling = in_flight - 1;
    std::uint32_t islands = 0;
    island_of_root_.assign(bodies.size(), in_flight);
    for (const std::uint32_t body : bodies) {
        if (state.remembered[body] == remembered_among_flyers)
            island_of_root_[sets_.root(seats_[body].mover)] = mingling;
    }
    const auto set_apart = [&](std::uint32_t body) {
        std::uint32_t& island = island_of_root_[sets_.root(seats_[body].mover)];
        if (island == in_flight) island = islands++;
    };
    for (const std::uint32_t body : bodies) {
        if (state.remembered[body] != 0) set_apart(body);
    }
    for (const std::uint32_t tie : layout.awake_ties) set_apart(free_end(layout, layout.ties[tie]));

    bool any_in_flight = false;
    for (std::uint32_t i = 0; i < bodies.size(); ++i) {
        const std::uint32_t island = island_of_root_[sets_.root(i)];
        any_in_flight = any_in_flight || island >= mingling;
        seats_[bodies[i]].island = std::min(island, islands);
    }
    flyers_ = any_in_flight ? islands : in_flight;
    return islands + (any_in_flight ? 1 : 0);
}

void Partition::merge(std::span<const std::uint32_t> islands) {
    for (const std::uint32_t island : islands) {
        if (island == flyers_ && members(island).bodies.size() >= multitude) {
            flyers_ = count();
            mingles_ = true;
        }
        append_own(bodies_, starts_[island].body, starts_[island + 1].body);
        append_own(ties_, starts_[island].tie, starts_[island + 1].tie);
        append_own(pairs_, starts_[island].pair, starts_[island + 1].pair);
    }
    starts_.push_back({static_cast<std::uint32_t>(bodies_.size()), static_cast<std::uint32_t>(ties_.size()),
                       static_cast<std::uint32_t>(pairs_.size())});
    seat(count() - 1);
}

Members Partition::members(std::uint32_t island) const {
    const Starts& first = starts_[island];
    const Starts& last = starts_[island + 1];
    return {island, std::span(bodies_).subspan(first.body, last.body - first.body),
            std::span(ties_).subspan(first.tie, last.tie - first.tie),
            std::span(pairs_).subspan(first.pair, last.pair - first.pair), mingles_ && island == flyers_};
}

void Partition::seat(std::uint32_t island) {
    std::uint32_t mover = 0;
    for (const std::uint32_t body : members(island).bodies) seats_[body] = {island, ++mover};
}

}  // namespace tautline::physics
