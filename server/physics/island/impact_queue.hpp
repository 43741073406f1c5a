#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <numeric>
#include <span>

#include "server/physics/budget.hpp"
#include "server/physics/scratch.hpp"

namespace tautline::physics {

/// Predicted impacts in time order, ties by `Entry::rank`. Most are known at the start of a frame and are sorted once,
/// which is cheaper than a heap and lets their data be fetched ahead of need.
template <class AnyEntry>
class TimeQueue {
public:
    using Entry = AnyEntry;

    /// Replaces the contents. The times run from 0 to `duration`.
    void start(std::span<const Entry> entries, double duration) {
        heap_.clear();
        next_ = tidied_size_ = 0;
        sorted_.resize(entries.size());
        if (entries.empty()) return;
        // The times are spread evenly, so a counting sort into slices of the frame leaves little to do.
        const double scale = static_cast<double>(entries.size()) / duration;
        const auto slice_of = [&](const Entry& entry) {
            assert(entry.time >= 0 && entry.time <= duration && "an impact falls within its frame");
            return std::min(static_cast<std::size_t>(entry.time * scale), entries.size() - 1);
        };
        starts_.assign(entries.size() + 1, 0);
        for (const Entry& entry : entries) ++starts_[slice_of(entry) + 1];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (const Entry& entry : entries) sorted_[starts_[slice_of(entry)]++] = entry;
        for (std::uint32_t first = 0; first < sorted_.size();) {
            const std::uint32_t last = starts_[slice_of(sorted_[first])];
            if (last - first > 1) std::sort(sorted_.begin() + first, sorted_.begin() + last, stoppable(Sooner{}));
            first = last;
        }
    }

    void push(const Entry& entry) {
        heap_.add(entry);
        std::ranges::push_heap(heap_, Later{});
    }

    /// Now and then drops the pushed entries for which `is_void(entry)`, which would pile up until their times came.
    template <class IsVoid>
    void tidy(IsVoid is_void) {
        if (heap_.size() < tidied_size_ + tidied_size_ / 4 + few) return;
        std::erase_if(heap_, is_void);
        std::ranges::make_heap(heap_, Later{});
        tidied_size_ = heap_.size();
    }

    /// Takes out the first entry, unless that is after `until`.
    bool pop(double until, Entry& entry) {
        if (next_ < sorted_.size() && (heap_.empty() || Sooner{}(sorted_[next_], heap_.front()))) {
            if (sorted_[next_].time > until) return false;
            entry = sorted_[next_++];
            return true;
        }
        if (heap_.empty() || heap_.front().time > until) return false;
        entry = heap_.front();
        std::ranges::pop_heap(heap_, Later{});
        heap_.pop_back();
        return true;
    }

    [[nodiscard]] std::size_t size() const { return upcoming().size() + heap_.size(); }

    /// The entries from the start of the frame that are still to come.
    [[nodiscard]] std::span<const Entry> upcoming() const { return std::span(sorted_).subspan(next_); }

private:
    static constexpr std::size_t few = 2048;

    struct Sooner {
        bool operator()(const Entry& a, const Entry& b) const {
            return a.time != b.time ? a.time < b.time : a.rank() < b.rank();
        }
    };
    struct Later {
        bool operator()(const Entry& a, const Entry& b) const { return Sooner{}(b, a); }
    };

    Scratch<Entry> sorted_;
    std::size_t next_ = 0;
    Scratch<Entry> heap_;
    std::size_t tidied_size_ = 0;
    Scratch<std::uint32_t> starts_;
};

struct LinkImpact {
    double time;
    std::uint32_t link;
    std::uint32_t stamp;
    std::uint16_t substep_number;
    bool runs_off = false;  ///< It is no impact; see `Handover::time_to_run_off`.

    [[nodiscard]] std::uint32_t rank() const { return link; }
};

using ImpactQueue = TimeQueue<LinkImpact>;

}  // namespace tautline::physics
