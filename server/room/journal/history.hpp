#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "server/room/journal/redo.hpp"

namespace tautline::room {

constexpr double checkpoint_interval = 10;  ///< s of world time; a rewind steps through at most this much.
constexpr double rewind_span = 300;         ///< s of world time, unless that takes more than the next.
constexpr std::size_t max_history_bytes = 64 * 1024 * 1024;

/// A room's recent past since its latest start, as checkpoints and the edits between them. After a rewind it keeps the
/// future too, until the world moves on or is changed.
class History {
public:
    /// Takes the log's records in order, beginning with a checkpoint. Throws BadRecord.
    void add(const v1::Record& record);

    /// The same as a Progress record.
    void reach(std::uint64_t tick);

    [[nodiscard]] bool wants_checkpoint() const;

    [[nodiscard]] std::uint64_t oldest_tick() const { return segments_.front().tick; }
    [[nodiscard]] std::uint64_t newest_tick() const { return newest_tick_; }
    [[nodiscard]] bool rewound() const { return rewound_.has_value(); }

    /// The world as it reached `tick` or, `with_edits`, as it left it. The tick is from the oldest to the newest.
    [[nodiscard]] Sandbox at(std::uint64_t tick, bool with_edits, int threads, Redo& redo) const;

    /// The world after the latest record.
    [[nodiscard]] Sandbox present(int threads, Redo& redo) const;

private:
    // Messages are kept serialised, which takes a fraction of the memory.
    struct Entry {
        std::uint64_t tick = 0;
        std::string record;
    };

    struct Segment {
        std::uint64_t tick = 0;
        std::string world;
        std::vector<Entry> entries;
        std::size_t entry_bytes = 0;

        [[nodiscard]] std::size_t bytes() const { return world.size() + entry_bytes; }
        [[nodiscard]] Sandbox restore() const;
    };

    void append(Segment segment);

    std::deque<Segment> segments_;
    std::optional<Segment> rewound_;
    std::uint64_t newest_tick_ = 0;
    double tick_rate_ = 1;
};

}  // namespace tautline::room
