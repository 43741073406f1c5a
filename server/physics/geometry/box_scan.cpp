#include "server/physics/geometry/box_scan.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "server/physics/budget.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/physics/geometry/box_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tautline::physics::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Work; see Budget.
constexpr std::int64_t level_work = 10;
constexpr std::int64_t group_work = 4;
constexpr std::int64_t found_work = 6;

constexpr std::size_t long_list = 4096;  // Pairs.

/// Which lanes a mask's bits name. Highway 1.0's CompressStore does this too, but builds its table at every call.
struct Packing {
    std::array<std::uint32_t, scan_overrun> lanes{};
    std::uint32_t count = 0;
};

constexpr auto packings = [] {
    std::array<Packing, 1U << scan_overrun> all{};
    for (std::uint32_t bits = 0; bits < all.size(); ++bits) {
        for (std::uint32_t lane = 0; lane < scan_overrun; ++lane) {
            if (((bits >> lane) & 1U) != 0) all[bits].lanes[all[bits].count++] = lane;
        }
    }
    return all;
}();

using Floats = hn::CappedTag<float, scan_overrun>;
using Places = hn::RebindToUnsigned<Floats>;

/// Writes `value` at least once, since a loop that may not run at all is often mispredicted.
HWY_INLINE void repeat(std::uint32_t value, std::size_t count, std::uint32_t* out) {
    for (std::size_t written = 0; written == 0 || written < count; written += Lanes(Places{}))
        StoreU(Set(Places{}, value), Places{}, out + written);
}

/// Writes the places, counted from `first`, that `bits` names. Returns how many those are.
HWY_INLINE std::uint32_t write_places(std::uint32_t first, unsigned bits, std::uint32_t* out) {
    const Packing& packing = packings[bits];
    for (std::size_t lane = 0; lane < scan_overrun; lane += Lanes(Places{}))
        StoreU(LoadU(Places{}, &packing.lanes[lane]) + Set(Places{}, first), Places{}, out + lane);
    return packing.count;
}

constexpr unsigned first_bits(std::uint32_t count) { return (1U << std::min<std::uint32_t>(count, scan_overrun)) - 1; }

/// Collects which places of a group overlap another, and writes the pairs out later. In a sparse scene most overlap
/// none, and those cost no more than their comparison.
class PairWriter {
public:
    static constexpr std::uint32_t capacity = 256;

    explicit PairWriter(PairList& found) : found_(found) {}  // NOLINT(cppcoreguidelines-pro-type-member-init)

    /// Notes `overlaps(other)` for each other place from `first` up to `last`, which must be at most `capacity`.
    template <class Overlaps>
    HWY_INLINE void note(std::uint32_t group, std::size_t first, std::size_t last, Overlaps overlaps) {
        if (count_ + last - first > capacity) flush();
        Hit* hit = hits_.data() + count_;
        for (std::size_t other = first; other < last; ++other) {
            const unsigned bits = overlaps(other);
            *hit = {group, static_cast<std::uint32_t>(other), bits};
            hit += bits != 0 ? 1 : 0;
        }
        count_ = static_cast<std::size_t>(hit - hits_.data());
    }

    HWY_INLINE void flush() {
        std::uint32_t* const firsts = found_.firsts.tail(count_ * scan_overrun);
        std::uint32_t* const seconds = found_.seconds.tail(count_ * scan_overrun);
        std::size_t pairs = 0;
        for (const Hit& hit : std::span(hits_).first(count_)) {
            repeat(hit.other, scan_overrun, seconds + pairs);
            pairs += write_places(hit.group, hit.bits, firsts + pairs);
        }
        found_.firsts.resize(found_.size() + pairs);
        found_.seconds.resize(found_.size());
        count_ = 0;
    }

private:
    struct Hit {
        std::uint32_t group;
        std::uint32_t other;
        unsigned bits;
    };

    PairList& found_;
    std::array<Hit, capacity> hits_;
    std::size_t count_ = 0;
};

class Scanner {
public:
    Scanner(const SortedReaches& reaches, const Level& level)
        : min_x_(reaches.min_x.data()),
          min_y_(reaches.min_y.data()),
          max_x_(reaches.max_x.data()),
          max_y_(reaches.max_y.data()),
          radii_(reaches.radii.data()),
          starts_(reaches.cell_starts.data() + level.first_cell),
          cell_count_(level.cell_count) {}

    [[nodiscard]] Reach at(std::size_t i) const { return {{min_x_[i], min_y_[i], max_x_[i], max_y_[i]}, radii_[i]}; }

    /// Calls `visit(first, last, true)` for the places in a run of cells, and again with false if it wraps round.
    template <class Visit>
    HWY_INLINE void for_run(std::uint32_t cell, std::uint32_t length, Visit visit) const {
        cell &= cell_count_ - 1;
        if (cell + length <= cell_count_) [[likely]] {
            visit(starts_[cell], starts_[cell + length], true);
        } else {
            visit(starts_[cell], starts_[cell_count_], true);
            visit(starts_[0], starts_[cell + length - cell_count_], false);
        }
    }

    /// A bit for each of the `scan_overrun` places from `first` on that overlaps `reach`.
    [[nodiscard]] HWY_INLINE unsigned overlaps(std::size_t first, const Reach& reach) const {
        const Floats floats;
        unsigned all = 0;
        for (std::size_t lane = 0; lane < scan_overrun; lane += Lanes(floats)) {
            const auto apart = [&](const float* mins, const float* maxes, float min, float max) HWY_ATTR {
                return Max(Max(LoadU(floats, mins + first + lane) - Set(floats, max),
                               Set(floats, min) - LoadU(floats, maxes + first + lane)),
                           Zero(floats));
            };
            const auto across = apart(min_x_, max_x_, reach.room.min_x, reach.room.max_x);
            const auto up = apart(min_y_, max_y_, reach.room.min_y, reach.room.max_y);
            const auto span = LoadU(floats, radii_ + first + lane) + Set(floats, reach.radius);
            std::array<std::uint8_t, 8> bits{};
            StoreMaskBits(floats, across * across + up * up <= span * span, bits.data());
            all |= unsigned{bits[0]} << lane;
        }
        return all;
    }

    HWY_INLINE void scan_around(const Level& level, const Reach& reach, ItemList& found,
                                std::int64_t& work_left) const {
        work_left -= level_work;
        const Box box = reach.box();
        const Box& extent = level.extent;
        if (!overlap(extent, box)) return;
        if (level.last_place - level.first_place <= scan_overrun) {  // Such as the four walls of a box.
            add(level.first_place, level.last_place, reach, found, work_left);
            return;
        }
        const auto low = level.locate(
            {std::max(box.min.x - level.cell, extent.min.x), std::max(box.min.y - level.cell, extent.min.y)});
        const auto high = level.locate({std::min(box.max.x, extent.max.x), std::min(box.max.y, extent.max.y)});
        std::int64_t lines = high[0] - low[0] + 1;
        std::int64_t length = high[1] - low[1] + 1;
        const std::int64_t whole = (lines - 1) * level.line + length;
        if (length >= level.line || whole > cell_count_) {  // The runs would meet.
            length = std::min<std::int64_t>(whole, cell_count_);
            lines = 1;
        }
        for (std::uint32_t cell = level.cell_at(low); lines > 0 && work_left > 0; --lines, cell += level.line) {
            for_run(cell, static_cast<std::uint32_t>(length), [&](std::uint32_t from, std::uint32_t to, bool) HWY_ATTR {
                add(from, to, reach, found, work_left);
            });
        }
    }

private:
    HWY_INLINE void add(std::uint32_t first, std::uint32_t last, const Reach& reach, ItemList& found,
                        std::int64_t& work_left) const {
        std::uint32_t* const out = found.tail(last - first);
        std::size_t count = 0;
        // An empty run is as common as any, and cheaper to scan than to foresee.
        do {  // NOLINT(cppcoreguidelines-avoid-do-while)
            const std::uint32_t more =
                write_places(first, overlaps(first, reach) & first_bits(last - first), out + count);
            count += more;
            work_left -= group_work + found_work * more;
            first += scan_overrun;
        } while (first < last && work_left > 0);
        found.resize(found.size() + count);
    }

    const float* min_x_;
    const float* min_y_;
    const float* max_x_;
    const float* max_y_;
    const float* radii_;
    const std::uint32_t* starts_;
    std::uint32_t cell_count_;
};

}  // namespace

HWY_FLATTEN std::int64_t scan_around(const SortedReaches& reaches, std::span<const Level> levels, const Reach& reach,
                                     ItemList& found, std::int64_t most_work) {
    std::int64_t left = most_work;
    for (const Level& level : levels) Scanner(reaches, level).scan_around(level, reach, found, left);
    return most_work - left;
}

HWY_FLATTEN std::uint32_t scan_around_each(const SortedReaches& askings, std::uint32_t first, std::uint32_t last,
                                           const SortedReaches& reaches, const Level& level, ItemList& askers,
                                           ItemList& found) {
    const Scanner scanner(reaches, level);
    std::uint32_t place = first;
    for (; place < last && found.size() < long_list; ++place) {
        std::int64_t left = Budget::unlimited;
        scanner.scan_around(level, askings[place], found, left);
        spend(Budget::unlimited - left);
        const std::size_t added = found.size() - askers.size();
        repeat(place, added, askers.tail(added));
        askers.resize(found.size());
    }
    return place;
}

/// Takes a group of neighbouring places at a time, and holds each place in their runs of cells against them all.
HWY_FLATTEN void scan_pairs(const SortedReaches& reaches, const Level& level, std::uint32_t first, std::uint32_t last,
                            PairLimits limits, PairList& found) {
    const std::size_t most = limits.of_one * scan_overrun;
    const Scanner scanner(reaches, level);
    PairWriter writer(found);
    const std::uint32_t* const cells = reaches.cells.data();
    // Over more cells, a group's runs would meet each other or wrap round to behind it.
    const std::uint32_t widest = std::min(level.line - 3, level.cell_count - 2 * level.line - 3);
    for (std::uint32_t group = first, end = 0; group < last && found.size() <= limits.in_all; group = end) {
        end = std::min<std::uint32_t>(group + scan_overrun, last);
        while (cells[end - 1] - cells[group] > widest) --end;
        const std::uint32_t cell = cells[group] - level.first_cell;
        const std::uint32_t width = cells[end - 1] - cells[group];
        const unsigned all = first_bits(end - group);
        std::size_t pairs = 0;
        std::size_t read = 0;
        const auto is_cut_short = [&] { return pairs >= most || read >= limits.read; };
        const auto hold_run = [&](std::uint32_t from, std::uint32_t to, bool own) HWY_ATTR {
            for (; from < to && !is_cut_short(); from += limits.of_one) {
                const std::size_t until = std::min<std::size_t>(to, from + limits.of_one);
                read += until - from;
                // In its own run, a place is held against only those of the group that come before it.
                unsigned wanted = own ? first_bits(from - group) : all;
                writer.note(group, from, until, [&](std::size_t other) HWY_ATTR {
                    const unsigned bits = scanner.overlaps(group, scanner.at(other)) & wanted & all;
                    wanted = 2 * wanted + 1;
                    pairs += static_cast<std::size_t>(std::popcount(bits));
                    return bits;
                });
            }
        };
        scanner.for_run(cell, width + 2, [&](std::uint32_t from, std::uint32_t to, bool own) HWY_ATTR {
            hold_run(own ? group + 1 : from, to, own);
        });
        bool crowded = is_cut_short();
        std::size_t work = 0;
        if (limits.by_line) work = group_work * std::exchange(read, 0) + found_work * std::exchange(pairs, 0);
        scanner.for_run(cell + level.line - 1, width + 3, [&](std::uint32_t from, std::uint32_t to, bool) HWY_ATTR {
            // Or the first few of a crowded cell would be paired with the whole of its neighbour.
            if (limits.by_line && to - from > 2 * most) from += group % (to - from - most);
            hold_run(from, to, false);
        });
        crowded = crowded || is_cut_short();
        for (std::uint32_t place = group; crowded && place < end; ++place) found.crowded.push_back(place);
        spend(work + group_work * read + found_work * pairs);
    }
    writer.flush();
}

}  // namespace tautline::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tautline::physics {

HWY_EXPORT(scan_around);
HWY_EXPORT(scan_around_each);
HWY_EXPORT(scan_pairs);

std::int64_t scan_around(const SortedReaches& reaches, std::span<const Level> levels, const Reach& reach,
                         ItemList& found, std::int64_t most_work) {
    return HWY_DYNAMIC_DISPATCH(scan_around)(reaches, levels, reach, found, most_work);
}

std::uint32_t scan_around_each(const SortedReaches& askings, std::uint32_t first, std::uint32_t last,
                               const SortedReaches& reaches, const Level& level, ItemList& askers, ItemList& found) {
    return HWY_DYNAMIC_DISPATCH(scan_around_each)(askings, first, last, reaches, level, askers, found);
}

void scan_pairs(const SortedReaches& reaches, const Level& level, std::uint32_t first, std::uint32_t last,
                PairLimits limits, PairList& found) {
    HWY_DYNAMIC_DISPATCH(scan_pairs)(reaches, level, first, last, limits, found);
}

}  // namespace tautline::physics
#endif
