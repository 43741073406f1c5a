#include "server/physics/island/island_loader.hpp"

#include <cassert>

namespace tautline::physics {
namespace {

/// Where the pairs of the movers from `mover` on begin. Pairs that are out of order only make this a poorer guess; it
/// still never falls as `mover` rises.
std::size_t first_pair_of(std::uint32_t mover, std::span<const Pair> pairs, std::span<const Location> locations) {
    std::size_t low = 0;
    for (std::size_t high = pairs.size(); low < high;) {
        const std::size_t middle = (low + high) / 2;
        if (locations[pairs[middle].place].mover < mover) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

}  // namespace

/// Each region is loaded whole while it is in the cache. What it leaves over is links that reach outside it.
Movers::Needs IslandLoader::load(const Frame& frame, Members members, Workers* workers) {
    if (!members.couplings.empty()) members.pairs = pairs_that_give(frame, members.pairs);
    spend(600 + 50 * members.places.size() + 30 * members.pairs.size());
    // Waypoints go on one list, so one thread takes all the regions if there are any.
    rows_.reset(members.places.size() + 1, frame.traces_paths ? nullptr : workers, section_laws,
                frame.limits.row_blocks);
    for (const std::uint32_t path : members.paths) rows_.string_count += frame.layout.paths[path].count;
    const auto first_contact = static_cast<std::uint32_t>(rows_.string_count);
    movers_.reset(frame, members.places);
    links_.reset(frame, movers_.all(), first_contact + members.pairs.size());
    holds_.reset();
    regions_.resize(rows_.regions.count());
    loaded_links_ = links_.size();

    const Movers::Needs needs = rows_.regions.sum([&](std::size_t region) {
        const Movers::Needs own = movers_.load(region);
        load_contacts(region, members.pairs, first_contact);
        return own;
    });
    load_strings(members.paths);
    for (Region& region : regions_.all()) {
        for (const std::uint32_t index : region.left_over) {
            spend(20);
            const Pair& pair = members.pairs[index - first_contact];
            const std::uint32_t mover = frame.locations[pair.place].mover;
            if (pair.is_dormant()) {
                links_.join_to_thing(index, mover, pair.thing());
            } else {
                links_.join_discs(index, mover, frame.locations[pair.other].mover);
            }
            if (!needs_row(index, region)) continue;
            const Link& link = links_[index];
            const auto section_for = [&](const auto& kind) { return kind.section_for(link, rows_); };
            start_row(link, holds_.make_row(index, links_.visit(link, section_for)));
        }
    }
    if (needs.held) holds_.load();
    spend(40 * rows_.count + 40 * rows_.string_count + 80 * holds_.held_count());
    return needs;
}

/// A driven body passes through walls, and through bodies that are fixed or driven.
std::span<const Pair> IslandLoader::pairs_that_give(const Frame& frame, std::span<const Pair> pairs) {
    const auto is_free = [&](std::uint32_t place) { return !frame.layout.traits[frame.bodies[place]].driven; };
    pairs_.clear();
    for (const Pair& pair : pairs) {
        if (is_free(pair.place) || (!pair.is_dormant() && is_free(pair.other))) pairs_.add(pair);
    }
    return pairs_;
}

[[gnu::flatten]] void IslandLoader::load_contacts(std::size_t region, std::span<const Pair> pairs,
                                                  std::uint32_t first_link) {
    const std::span<const Location> locations = movers_.frame().locations;
    const std::uint32_t first = rows_.regions.start(region);
    const std::uint32_t last = rows_.regions.start(region + 1);
    const auto is_inside = [&](std::uint32_t place) { return locations[place].mover - first < last - first; };
    Region& own = regions_[region];
    own.left_over.clear();
    own.close.clear();
    own.colouring.reset(first, last);
    const auto begin = static_cast<std::uint32_t>(first_link + first_pair_of(first, pairs, locations));
    const auto end = static_cast<std::uint32_t>(first_link + first_pair_of(last, pairs, locations));
    for (std::uint32_t index = begin; index < end; ++index) {
        const Pair& pair = pairs[index - first_link];
        Link& link = links_[index];
        assert((pair.is_dormant() || locations[pair.other].island == locations[pair.place].island) &&
               "awake bodies that could touch share an island");
        if (pair.is_dormant() || !is_inside(pair.place) || !is_inside(pair.other)) {
            own.left_over.push_back(index);
            link.section = Link::no_section;
            continue;
        }
        links_.join_discs(index, locations[pair.place].mover, locations[pair.other].mover);
        if (!needs_row(index, own)) continue;
        link.section = Rows::contacts_section(region);
        link.row = own.colouring.add(link.a, link.b);
    }
    predict_close(own);
    if (!own.colouring.empty()) make_rows(region, begin, end);
}

/// For those of the links that have been given a section. Until now their `Link::row` is their colour.
[[gnu::flatten]] void IslandLoader::make_rows(std::size_t region, std::uint32_t first_link, std::uint32_t last_link) {
    Section& section = rows_.contacts(region);
    Colouring& colouring = regions_[region].colouring;
    colouring.make_rows(section);
    for (std::uint32_t index = first_link; index < last_link; ++index) {
        Link& link = links_[index];
        if (!link.has_row()) continue;
        link.row = colouring.take_row(section, link.row, link.a, link.b);
        start_row(link, holds_.fill_row(index, section));
    }
}

[[gnu::flatten]] void IslandLoader::load_strings(std::span<const std::uint32_t> paths) {
    const Layout& layout = movers_.frame().layout;
    links_.strings().resize(rows_.string_count);
    std::uint32_t index = 0;
    for (const std::uint32_t number : paths) {
        const Path& path = layout.paths[number];
        rows_.chains.push_back({index, path.count});
        rows_.chains_meet = rows_.chains_meet || !path.alone;
        for (const Tie& tie : layout.ties_of(path)) {
            links_.join_by_string(index, tie);
            links_.strings().recall(links_[index], holds_.make_row(index, Rows::strings_section));
            ++index;
        }
    }
}

/// A link needs one if either end is held. Otherwise it is listed if it may close.
inline bool IslandLoader::needs_row(std::uint32_t index, Region& region) const {
    const Link& link = links_[index];
    const Mover& a = movers_[link.a];
    const Mover& b = movers_[link.b];
    if (std::max(a.role, b.role) == Role::held) return true;
    const auto may_close = [&](const auto& kind) { return kind.may_close(link); };
    region.close.push_back_if(a.resisted || b.resisted || links_.visit(link, may_close), index);
    return false;
}

inline void IslandLoader::start_row(const Link& link, const RowRef& row) {
    Mover& a = movers_[link.a];
    Mover& b = movers_[link.b];
    if (b.held() && (link.a == 0 || a.held())) {
        links_.visit(link, [&](const auto& kind) { kind.recall(link, row); });
    } else if (Mover& other = b.held() ? a : b; link.a != 0) {
        other.role = Role::adjacent;
    }
}

/// A resisted mover has yet to be steered, and an overlap has to be noted, so those links stay in `close`.
inline void IslandLoader::predict_close(Region& region) const {
    region.impacts.clear();
    std::size_t kept = 0;
    for (const std::uint32_t index : region.close.items()) {
        const Link& link = links_[index];
        const Parabola line = links_.settled_line_of(link);
        const double span = links_.shape(link).span;
        if (movers_[link.a].resisted || movers_[link.b].resisted || length_squared(line.position) < span * span) {
            region.close.items()[kept++] = index;
        } else {
            predict(index, line, region.impacts);
        }
    }
    region.close.resize(kept);
}

inline void IslandLoader::predict(std::uint32_t index, const Parabola& line,
                                  Scratch<ImpactQueue::Entry>& impacts) const {
    const double duration = movers_.frame().duration;
    const double time = links_.time_to_close(links_[index], line, duration);
    if (time <= duration) impacts.push_back({time, index, links_[index].stamp, 0});
}

std::span<const ImpactQueue::Entry> IslandLoader::first_impacts() {
    impacts_.clear();
    for (const Region& region : regions_.all()) {
        impacts_.insert(impacts_.end(), region.impacts.begin(), region.impacts.end());
        for (const std::uint32_t index : region.close.items()) {
            spend(40);
            if (links_[index].has_row()) continue;
            const Parabola line = links_.settled_line_of(links_[index]);
            links_.check_overlap(index, line.position);
            predict(index, line, impacts_);
        }
    }
    for (std::uint32_t index = loaded_links_; index < links_.size(); ++index) {
        if (!links_[index].has_row()) predict(index, links_.settled_line_of(links_[index]), impacts_);
    }
    return impacts_;
}

}  // namespace tautline::physics
