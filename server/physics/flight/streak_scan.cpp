#include "server/physics/flight/streak_scan.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>

#include "server/physics/budget.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/physics/flight/streak_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tautline::physics::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, scan_overrun>;

constexpr std::uint32_t group = scan_overrun;  // Streaks that are tested at once.
constexpr std::size_t group_work = 3;          // See Budget.

template <class Visit>
HWY_INLINE void for_each_bit(unsigned bits, Visit visit) {
    for (; bits != 0; bits &= bits - 1) visit(static_cast<std::uint32_t>(std::countr_zero(bits)));
}

/// Holds one streak against others. Two whose centres are d apart, and have the relative travel u left, are no nearer
/// than sqrt(d.d + 2 min(d.u, 0)) in the rest of the frame.
template <bool FromStart>
class Scanner {
public:
    explicit Scanner(const Streaks& streaks, float share = 0)
        : x_(streaks.x.data()),
          y_(streaks.y.data()),
          travel_x_(streaks.travel_x.data()),
          travel_y_(streaks.travel_y.data()),
          radii_(streaks.radii.data()),
          share_(share) {}

    [[nodiscard]] Streak at(std::size_t i) const { return {x_[i], y_[i], travel_x_[i], travel_y_[i], radii_[i]}; }

    /// A bit for each of the group from `first` on that `streak` could touch.
    [[nodiscard]] HWY_INLINE unsigned touching(const Streak& streak, std::size_t first) const {
        const Floats floats;
        unsigned all = 0;
        for (std::size_t lane = 0; lane < group; lane += Lanes(floats)) {
            const auto from = [&](const float* others, float own)
                                  HWY_ATTR { return LoadU(floats, others + first + lane) - Set(floats, own); };
            const auto travel_x = from(travel_x_, streak.travel_x);
            const auto travel_y = from(travel_y_, streak.travel_y);
            auto x = from(x_, streak.x);
            auto y = from(y_, streak.y);
            if constexpr (!FromStart) {
                x = x + travel_x * Set(floats, share_);
                y = y + travel_y * Set(floats, share_);
            }
            const auto closing = Min(x * travel_x + y * travel_y, Zero(floats)) * Set(floats, 2 * (1 - share_));
            const auto span = LoadU(floats, radii_ + first + lane) + Set(floats, streak.radius);
            std::array<std::uint8_t, 8> bits{};
            StoreMaskBits(floats, x * x + y * y + closing <= span * span, bits.data());
            all |= unsigned{bits[0]} << lane;
        }
        return all;
    }

    /// Calls `visit(index)` for those from `first` up to `last` that `streak` could touch.
    template <class Visit>
    HWY_INLINE void scan(const Streak& streak, std::uint32_t first, std::uint32_t last, Visit visit) const {
        for (; first < last; first += group) {
            spend(group_work);
            for_each_bit(touching(streak, first), [&](std::uint32_t lane) {
                if (first + lane < last) visit(first + lane);
            });
        }
    }

private:
    const float* x_;
    const float* y_;
    const float* travel_x_;
    const float* travel_y_;
    const float* radii_;
    float share_;
};

}  // namespace

/// A run of cells seldom holds more than a group. So one group of each is tested first, without a branch that would
/// wait for the outcome, and the few places that have more to them are listed.
HWY_FLATTEN void scan_streak_pairs(const FiledStreaks& filed, std::uint32_t first, std::uint32_t last,
                                   PairList& found) {
    assert(last <= first + max_streaks_scanned && "the notes have room for each place");
    constexpr unsigned has_more = 1U << (2 * group);
    const Scanner<true> scanner(filed.streaks);
    const std::uint32_t* const cells = filed.cells.data();
    const std::uint32_t* const starts = filed.cell_starts.data();
    const std::uint32_t* const starts_above = starts + filed.columns - 2;
    std::array<unsigned, max_streaks_scanned> notes;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (std::uint32_t place = first; place < last; ++place) {
        const Streak streak = scanner.at(place);
        const std::size_t cell = cells[place];
        const std::uint32_t longest =
            std::max(starts[cell + 3] - place - 1, starts_above[cell + 5] - starts_above[cell]);
        notes[place - first] = scanner.touching(streak, place + 1) |
                               scanner.touching(streak, starts_above[cell]) << group |
                               static_cast<unsigned>(longest > group) * has_more;
    }
    std::array<std::uint32_t, max_streaks_scanned> noted;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    std::size_t count = 0;
    for (std::uint32_t place = first; place < last; ++place) {
        noted[count] = place;
        count += notes[place - first] != 0 ? 1 : 0;
    }
    for (const std::uint32_t place : std::span(noted).first(count)) {
        const auto add = [&](std::uint32_t other, bool wanted = true) {
            found.firsts.push_back_if(wanted, place);
            found.seconds.push_back_if(wanted, other);
        };
        const std::size_t cell = cells[place];
        const std::array froms{place + 1, starts_above[cell]};
        const std::array tos{starts[cell + 3], starts_above[cell + 5]};
        for_each_bit(notes[place - first] & ~has_more, [&](std::uint32_t bit) {
            const std::uint32_t other = froms[bit / group] + bit % group;
            add(other, other < tos[bit / group]);
        });
        if ((notes[place - first] & has_more) == 0) continue;
        for (std::size_t run = 0; run < 2; ++run) scanner.scan(scanner.at(place), froms[run] + group, tos[run], add);
    }
    spend(3 * group_work * (last - first));
}

HWY_FLATTEN void scan_around_streak(const FiledStreaks& filed, const Streak& streak, const CellBlock& block,
                                    Skipped skipped, float share, ItemList& found) {
    const Scanner<false> scanner(filed.streaks, share);
    const auto add = [&](std::uint32_t place) {
        found.push_back_if(place != skipped.one && place != skipped.other, place);
    };
    const std::uint32_t* starts = filed.cell_starts.data() + block.first;
    for (std::uint32_t line = 0; line < block.lines; ++line, starts += filed.columns) {
        const std::uint32_t first = starts[0];
        const std::uint32_t last = starts[block.columns];
        // The skipped ones nearly always touch it, so they are masked out before a branch could see them.
        const unsigned known =
            (1U << std::min(skipped.one - first, group)) | (1U << std::min(skipped.other - first, group));
        for_each_bit(scanner.touching(streak, first) & ~known, [&](std::uint32_t lane) {
            if (first + lane < last) add(first + lane);
        });
        scanner.scan(streak, first + group, last, add);
    }
    Scanner<false>(filed.strays, share)
        .scan(streak, 0, static_cast<std::uint32_t>(filed.stray_places.size()),
              [&](std::uint32_t stray) { add(filed.stray_places[stray]); });
    spend(group_work * block.lines);
}

}  // namespace tautline::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tautline::physics {

HWY_EXPORT(scan_streak_pairs);
HWY_EXPORT(scan_around_streak);

void scan_streak_pairs(const FiledStreaks& filed, std::uint32_t first, std::uint32_t last, PairList& found) {
    HWY_DYNAMIC_DISPATCH(scan_streak_pairs)(filed, first, last, found);
}

void scan_around_streak(const FiledStreaks& filed, const Streak& streak, const CellBlock& block, Skipped skipped,
                        float share, ItemList& found) {
    HWY_DYNAMIC_DISPATCH(scan_around_streak)(filed, streak, block, skipped, share, found);
}

}  // namespace tautline::physics
#endif
