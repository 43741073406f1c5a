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
    unsigned common_marks = 1;
    for (const std::uint32_t body : layout.awake_bodies) {
        marks |= state.remembered[body];
        common_marks &= state.remembered[body];
    }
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
        islands = number_islands(state, layout, neighbours, neighbours.is_rough() || common_marks != 0);
    }
    if (islands == 1) {
        make_one_island(layout, neighbours);
    } else {
        sort_into_islands(layout, neighbours, islands);
    }
}

void Partition::join_neighbours(const Layout& layout, const Neighbours& neighbours, Workers& workers) {
    sets_.reset(locations_.size());
    // Whichever comes first finds each body still on its own, and is the quicker for that.
    const bool is_crowd = neighbours.pair_count() > locations_.size();
    if (is_crowd) join_in_shares(neighbours.shares(), workers);
    for (const std::uint32_t index : layout.awake_paths) {
        const Path& path = layout.paths[index];
        std::span<const Tie> ties = layout.ties_of(path);
        // Only a path's ends can be fixed.
        if (layout.traits[ties.back().b].inverse_mass == 0) ties = ties.first(ties.size() - 1);
        const auto root_of = [&, is_fresh = path.alone && !is_crowd](std::uint32_t body) {
            return is_fresh ? place_of_body_[body] : sets_.root(place_of_body_[body]);
        };
        std::uint32_t least = root_of(path.body);
        for (const Tie& tie : ties) least = std::min(least, root_of(tie.b));
        sets_.hang(root_of(path.body), least);
        for (const Tie& tie : ties) sets_.hang(root_of(tie.b), least);
    }
    const auto join = [&](const Pair& pair) {
        if (!pair.is_dormant() && !sets_.are_siblings(pair.place, pair.other)) sets_.join(pair.place, pair.other);
    };
    if (is_crowd) {
        std::ranges::for_each(neighbours.other_pairs, join);
    } else {
        neighbours.for_each_pair(join);
    }
}

void Partition::join_in_shares(std::span<const Neighbours::Share> shares, Workers& workers) {
    crossings_.resize(shares.size());
    in_parallel(&workers, shares.size(), [&](std::size_t number) {
        const Neighbours::Share& share = shares[number];
        crossings_[number].pairs.clear();
        const auto is_inside = [&](std::uint32_t b) { return b - share.first < share.last - share.first; };
        // Each body first hangs from any one earlier neighbour. That leaves few joins that do anything.
        share.pairs.for_each([&](std::uint32_t a, std::uint32_t b) {
            if (is_inside(b)) sets_.hang(std::max(a, b), std::min(a, b));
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

/// Leaves each body's island in `locations_`, and returns how many there are. `all_apart` rules out an island of
/// flyers.
std::uint32_t Partition::number_islands(const State& state, const Layout& layout, const Neighbours& neighbours,
                                        bool all_apart) {
    const std::span<const std::uint32_t> bodies = neighbours.bodies;
    const std::span<const std::uint32_t> roots = sets_.flatten();
    // Until it has its number, a root has the greatest of its set's marks.
    std::ranges::fill(locations_, Location{all_apart ? 1U : 0U});
    const auto mark = [&](std::uint32_t place, std::uint32_t value) {
        std::uint32_t& own = locations_[roots[place]].island;
        if (value > own) own = value;
    };
    for (std::uint32_t place = 0; place < bodies.size() && !all_apart; ++place)
        mark(place, state.remembered[bodies[place]]);
    for (const std::uint32_t path : layout.awake_paths) mark(place_of_body_[layout.paths[path].body], 1);
    for (const std::uint32_t coupling : rigging_->active()) mark(place_of_body_[rigging_->rigs()[coupling].body], 1);

    // A root comes before the rest of its set.
    std::uint32_t islands = 0;
    bool any_flyers = false;
    for (std::uint32_t place = 0; place < bodies.size(); ++place) {
        std::uint32_t& island = locations_[place].island;
        if (roots[place] != place) {
            island = locations_[roots[place]].island;
        } else {
            any_flyers |= island != 1;
            island = island == 1 ? islands++ : in_flight;
        }
    }
    flyers_ = any_flyers ? islands : in_flight;
    if (!any_flyers) return islands;
    for (Location& location : locations_) location.island = std::min(location.island, islands);
    return islands + 1;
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
