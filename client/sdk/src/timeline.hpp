#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include <tautline/snapshot.hpp>

namespace tautline {

/// How long (s) a body is carried on in a straight line past the last news of it.
constexpr double max_extrapolation = 0.1;

/// The latest time for which a snapshot tells anything. Nothing is guessed past a world that stands still.
inline double horizon_of(const Snapshot& snapshot) {
    return snapshot.clock_speed == 0 ? snapshot.time : snapshot.time + max_extrapolation;
}

/// The recent snapshots of one epoch, and the motion between them. Copies are cheap and share the snapshots.
class Timeline {
public:
    static constexpr std::size_t max_snapshots = 256;
    static constexpr std::size_t min_snapshots = 6;  ///< Kept whatever their size, since drawing needs them.

    /// Adds a snapshot newer than any before. `received` says which of its bodies arrived, and is empty if all did.
    /// False if it was dropped, because it lacks a body that is new or was placed, or the routes of a new structure.
    bool add(Snapshot snapshot, const std::vector<bool>& received, std::size_t max_bytes = SIZE_MAX,
             bool has_routes = true);

    void add(std::shared_ptr<const Snapshot> whole, std::size_t max_bytes);

    /// From now on it keeps more, so that snapshots of every tick go back as far as those of the usual rate did.
    void deepen() { depth_ = every_tick_depth; }

    void clear();

    // These need a first snapshot.
    [[nodiscard]] Snapshot sample(double time) const;
    [[nodiscard]] const Snapshot& newest() const { return *frames_.back()->snapshot; }
    [[nodiscard]] std::shared_ptr<const Snapshot> share_newest() const { return frames_.back()->snapshot; }

    [[nodiscard]] bool empty() const { return frames_.empty(); }

    /// The oldest snapshot whose sequence is above the given one, with any missing bodies and routes estimated.
    [[nodiscard]] std::optional<Snapshot> after(std::uint64_t sequence) const;

private:
    static constexpr std::size_t every_tick_depth = 6;  ///< The most snapshots a second, over the usual number.

    struct Frame {
        std::shared_ptr<const Snapshot> snapshot;

        /// For a snapshot with parts missing, the time of each body's state: a missing body keeps its last one.
        std::vector<double> heard_at;
        double routes_heard_at = 0;  ///< Likewise for its routes, whether or not any part is missing.
        std::shared_ptr<const std::vector<bool>> tied;  ///< By body: whether a string, rod or spring ends on it.
        std::size_t bytes = 0;

        [[nodiscard]] double time_of(std::size_t body) const {
            return heard_at.empty() ? snapshot->time : heard_at[body];
        }
    };

    [[nodiscard]] bool is_continued_by(const Snapshot& snapshot) const;
    [[nodiscard]] bool fill_gaps(Snapshot& snapshot, const std::vector<bool>& received,
                                 std::vector<double>& heard_at) const;
    void append(Frame frame, std::size_t max_bytes);
    [[nodiscard]] Snapshot sample_from(std::size_t frame, double time) const;
    [[nodiscard]] BodyState body_at(std::size_t frame, std::size_t body, double time) const;
    void move_routes(std::size_t frame, Snapshot& sample) const;

    std::deque<std::shared_ptr<const Frame>> frames_;
    std::size_t bytes_ = 0;
    std::size_t depth_ = 1;
};

}  // namespace tautline
