#include "server/physics/step/partition.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>

namespace tautline::physics {
namespace {

constexpr std::uint64_t ticks_among_flyers = 32;
constexpr std::size_t many_flyers = 1000;  // Bodies.

// In place of an island's number, while those are given out.
constexpr std::uint32_t in_flight = ~0U;
constexpr std::uint32_t joins_flyers = in_flight - 1;

}  // namespace

void Partition::build(const State& state, const Layout& layout, const Neighbours& neighbours, const Rigging& rigging,
                      Workers& workers) {
    const std::span<const std::uint32_t> bodies = neighbours.bodies;
    rigging_ = &rigging;
    spend(25 * bodies.size() + 12 * neighbours.pair_count());
    locations_.resize(bodies.size());
    places_.resize(bodies.size());
    paths_.resize(layout.awake_paths.size());
    pairs_.resize(neighbours.pair_count());
    if (!layout.awake_paths.empty() || !layout.couplings.empty()) {
        place_of_body_.resize(state.bodies.size());
        for (std::uint32_t place = 0; place < bodies.size(); ++place) place_of_body_[bodies[place]] = place;
    }

    unsigned marks = 0;
    for (const std::uint32_t body : layout.awake_bodies) marks |= state.remembered[body];
    among_flyers_ =
        !neighbours.is_rough() && (marks & remembered_among_flyers) != 0 && state.tick % ticks_among_flyers != 0;
    const auto is_among_flyers = [&](std::uint32_t path) {
        return state.remembered[layout.paths[path].body] == remembered_among_flyers;
    };
    flyers_ = 0;
    std::uint32_t islands = 1;
    if (neighbours.is_rough() || (marks & 1U) != 0 || !rigging.active().empty() ||
        !std::ranges::all_of(layout.awake_paths, is_among_flyers)) {
        join_neighbours(layout, neighbours, workers);
        if (!rigging.active().empty()) join_driven_and_coupled(state, layout);
        islands = number_islands(state, layout, neighbours);
    }
    if (islands == 1) {
        make_one_island(layout, neighbours);
    } else {
        sort_into_islands(layout, neighbours, islands);
    }
}

void Partition::join_neighbours(const Layout& layout, const Neighbours& neighbours, Workers& workers) {
    sets_.reset(locations_.size());
    const std::span<const Neighbours::Share> shares = neighbours.shares();
    crossings_.resize(shares.size());
    in_parallel(&workers, shares.size(), [&](std::size_t number) {
        const Neighbours::Share& share = shares[number];
        crossings_[number].pairs.clear();
        const auto is_inside = [&](std::uint32_t b) { return b - share.first < share.last - share.first; };
        // Each body first hangs from any one earlier neighbour. That leaves few joins that do anything.
        share.pairs.for_each([&](std::uint32_t a, std::uint32_t b) {
            if (is_inside(b)) sets_.join_roots(a, b);
        });
        for (std::uint32_t place = share.first; place < share.last; ++place) sets_.root(place);
        share.pairs.for_each([&](std::uint32_t a, std::uint32_t b) {
            if (!is_inside(b)) {
                crossings_[number].pairs.push_back({a, b});
            } else if (sets_.root(a) != sets_.root(b)) {
                sets_.join(a, b);
            }
        });
    });
    for (const Crossings& crossings : crossings_.all()) {
        for (const Pair& pair : crossings.pairs) sets_.join(pair.place, pair.other);
    }
    for (const Pair& pair : neighbours.other_pairs) {
        if (!pair.is_dormant()) sets_.join(pair.place, pair.other);
    }
    for (const std::uint32_t index : layout.awake_paths) {
        const Path& path = layout.paths[index];
        std::span<const Tie> ties = layout.ties_of(path);
        // Only a path's ends can be fixed.
        if (layout.traits[ties.back().b].inverse_mass == 0) ties = ties.first(ties.size() - 1);
        const std::uint32_t first = sets_.root(place_of_body_[path.body]);
        std::uint32_t root = first;
        roots_.resize(ties.size());
        for (std::size_t i = 0; i < ties.size(); ++i) {
            roots_[i] = sets_.root(place_of_body_[ties[i].b]);
            root = std::min(root, roots_[i]);
        }
        sets_.join_roots(root, first);
        for (const std::uint32_t other : roots_) sets_.join_roots(root, other);
    }
}

void Partition::join_driven_and_coupled(const State& state, const Layout& layout) {
    const auto join = [&](std::uint32_t awake, std::uint32_t body) {
        if (layout.is_awake(state, body)) sets_.join(place_of_body_[awake], place_of_body_[body]);
    };
    for (const std::uint32_t index : layout.awake_paths) {
        const Path& path = layout.paths[index];
        for (const std::uint32_t end : {layout.ties_of(path).front().a, layout.ties_of(path).back().b})
            join(path.body, end);
    }
    for (const std::uint32_t coupling : rigging_->active()) {
        const Rig& rig = rigging_->rigs()[coupling];
        for_each_body(layout.couplings[coupling], rig, [&](std::uint32_t body) { join(rig.body, body); });
    }
}

/// Leaves each body's island in `locations_`, and returns how many there are.
std::uint32_t Partition::number_islands(const State& state, const Layout& layout, const Neighbours& neighbours) {
    const std::span<const std::uint32_t> bodies = neighbours.bodies;
    const std::span<const std::uint32_t> roots = sets_.flatten();
    std::ranges::fill(locations_, Location{in_flight});
    const auto island_at = [&](std::uint32_t place) -> std::uint32_t& { return locations_[roots[place]].island; };
    std::uint32_t islands = 0;
    const auto set_apart = [&](std::uint32_t place) {
        if (island_at(place) == in_flight) island_at(place) = islands++;
    };
    for (std::uint32_t place = 0; place < bodies.size(); ++place) {
        if (!neighbours.is_rough() && state.remembered[bodies[place]] == remembered_among_flyers)
            island_at(place) = joins_flyers;
    }
    for (std::uint32_t place = 0; place < bodies.size(); ++place) {
        if (neighbours.is_rough() || state.remembered[bodies[place]] != 0) set_apart(place);
    }
    for (const std::uint32_t path : layout.awake_paths) set_apart(place_of_body_[layout.paths[path].body]);
    for (const std::uint32_t coupling : rigging_->active()) set_apart(place_of_body_[rigging_->rigs()[coupling].body]);

    // A root comes before the rest of its set.
    std::uint32_t last = 0;
    for (std::uint32_t place = 0; place < bodies.size(); ++place) {
        locations_[place].island = std::min(island_at(place), islands);
        last = std::max(last, locations_[place].island);
    }
    flyers_ = last == islands ? islands : in_flight;
    return last + 1;
}

void Partition::make_one_island(const Layout& layout, const Neighbours& neighbours) {
    std::iota(places_.begin(), places_.end(), 0U);
    std::ranges::copy(layout.awake_paths, paths_.begin());
    couplings_.assign(rigging_->active().begin(), rigging_->active().end());
    neighbours.for_each_pair([next = pairs_.begin()](const Pair& pair) mutable { *next++ = pair; });
    for (std::uint32_t place = 0; place < locations_.size(); ++place) locations_[place] = {0, place + 1};
    starts_.assign(1, {});
    starts_.push_back({static_cast<std::uint32_t>(places_.size()), static_cast<std::uint32_t>(paths_.size()),
                       static_cast<std::uint32_t>(pairs_.size()), static_cast<std::uint32_t>(couplings_.size())});
}

/// A counting sort. Counts go in two places up, so that filling the islands leaves each one's start behind.
void Partition::sort_into_islands(const Layout& layout, const Neighbours& neighbours, std::uint32_t islands) {
    spend(10 * (islands + places_.size() + paths_.size() + pairs_.size()));
    starts_.assign(islands + 2, {});
    couplings_.resize(rigging_->active().size());
    const auto place_of_rig = [&](std::uint32_t coupling) { return place_of_body_[rigging_->rigs()[coupling].body]; };
    const auto starts_of = [&](std::uint32_t place, std::uint32_t up) -> Starts& {
        return starts_[locations_[place].island + up];
    };
    const auto place_of = [&](std::uint32_t path) { return place_of_body_[layout.paths[path].body]; };
    for (std::uint32_t place = 0; place < locations_.size(); ++place)
        locations_[place].mover = ++starts_of(place, 2).place;
    for (const std::uint32_t path : layout.awake_paths) ++starts_of(place_of(path), 2).path;
    neighbours.for_each_pair([&](const Pair& pair) { ++starts_of(pair.place, 2).pair; });
    for (const std::uint32_t coupling : rigging_->active()) ++starts_of(place_of_rig(coupling), 2).coupling;
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin(), [](const Starts& a, const Starts& b) {
        return Starts{a.place + b.place, a.path + b.path, a.pair + b.pair, a.coupling + b.coupling};
    });
    for (std::uint32_t place = 0; place < locations_.size(); ++place)
        places_[starts_of(place, 1).place + locations_[place].mover - 1] = place;
    for (std::uint32_t island = 1; island <= islands; ++island) starts_[island].place = starts_[island + 1].place;
    for (const std::uint32_t path : layout.awake_paths) paths_[starts_of(place_of(path), 1).path++] = path;
    neighbours.for_each_pair([&](const Pair& pair) { pairs_[starts_of(pair.place, 1).pair++] = pair; });
    for (const std::uint32_t coupling : rigging_->active())
        couplings_[starts_of(place_of_rig(coupling), 1).coupling++] = coupling;
    starts_.pop_back();
    assert(starts_.back().place == places_.size() && starts_.back().path == paths_.size() &&
           starts_.back().pair == pairs_.size() && "each awake body, path and pair is in one island");
}

void Partition::merge(std::span<const std::uint32_t> islands) {
    for (const std::uint32_t island : islands) {
        if (island == flyers_ && members(island).places.size() >= many_flyers) {
            flyers_ = count();
            among_flyers_ = true;
        }
        for (const std::uint32_t place : members(island).places) locations_[place].island = count();
    }
    starts_.push_back(starts_.back());
}

Members Partition::members(std::uint32_t island) const {
    const Starts& first = starts_[island];
    const Starts& last = starts_[island + 1];
    return {island,
            std::span(places_).subspan(first.place, last.place - first.place),
            std::span(paths_).subspan(first.path, last.path - first.path),
            std::span(pairs_).subspan(first.pair, last.pair - first.pair),
            std::span(couplings_).subspan(first.coupling, last.coupling - first.coupling),
            among_flyers_ && island == flyers_};
}

}  // namespace tautline::physics
