#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "server/room/edit/touch.hpp"

namespace tautline::room {

constexpr std::size_t max_turned_steps = 1024;  ///< That were undone or redone, and that a rewind can bring back.
constexpr std::size_t max_undo_steps = 200;     ///< Of one person.
constexpr std::size_t max_undo_people = 1024;   ///< Those who edited last.
constexpr std::size_t max_undo_bytes =
    32 * 1024 * 1024;  ///< Of all of them. The newest step is kept whatever its size.

enum class Direction : std::uint8_t { undo, redo };

[[nodiscard]] constexpr Direction opposite(Direction direction) {
    return direction == Direction::undo ? Direction::redo : Direction::undo;
}

/// Who did something to a world, and when.
struct Stamp {
    PersonId person{};
    std::string name;
    std::uint64_t serial = 0;  ///< Rises through the room's life.
    std::uint64_t tick = 0;
};

/// What one undo or redo reverses: an edit, or all those of a gesture.
struct UndoStep {
    struct Edit {
        std::shared_ptr<const Stamp> stamp;
        std::vector<Touch> touches;
    };

    std::vector<std::shared_ptr<const Edit>> edits;
    std::uint64_t gesture = 0;
    std::size_t bytes = 0;
    bool was_refused = false;  ///< Its person has been told why, so it is passed over while that holds.

    [[nodiscard]] const Stamp& stamp() const { return *edits.back()->stamp; }
};

/// What each person can undo and redo in one world, and who has changed what there. Copies share their edits.
class UndoBook {
public:
    /// Oldest first.
    [[nodiscard]] std::span<UndoStep> steps(PersonId person, Direction direction);

    /// A new edit, which ends what its person could redo.
    void record(Stamp stamp, std::vector<Touch> touches, std::uint64_t gesture);

    /// Replaces one of `steps` with the edit that reversed it.
    void turn(Direction direction, std::size_t index, Stamp stamp, std::vector<Touch> touches);

    struct Mark {
        std::shared_ptr<const Stamp> stamp;
        Fields fields = 0;
    };

    /// An edit of one of these fields, or null, that is still in effect and that someone else made after `stamp`.
    [[nodiscard]] const Mark* changed_since(const Stamp& stamp, const Subject& subject, Fields fields) const;

    /// Anyone else who has a step to undo or redo from after that serial, or null.
    [[nodiscard]] const Stamp* built_since(std::uint64_t serial, PersonId person) const;

    /// As it was before that tick.
    [[nodiscard]] UndoBook before(std::uint64_t tick) const;

    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    using Steps = std::vector<UndoStep>;

    struct Page {
        std::array<Steps, 2> lists;
        std::uint64_t serial = 0;  ///< Of its latest change.

        [[nodiscard]] Steps& operator[](Direction direction) { return lists[static_cast<std::size_t>(direction)]; }
    };

    /// A step that left its list when it was undone or redone.
    struct Turned {
        UndoStep step;
        Direction direction;
        std::uint64_t tick;
    };

    void append(Direction direction, Stamp stamp, std::vector<Touch> touches, std::uint64_t gesture);
    void drop(Steps& steps, std::size_t first, std::size_t end);
    void mark(Direction direction, const UndoStep::Edit& edit);
    void forget_oldest_turned();
    void unmark(const UndoStep::Edit& edit);
    void keep_to_limits(PersonId latest);
    void sweep_marks();

    std::map<PersonId, Page> pages_;
    std::list<Turned> turned_;  ///< Oldest first. Moving a book must take no memory, as moving a deque does.
    std::size_t bytes_ = 0;

    /// Oldest first. A mark outlasts a step that is forgotten, since that edit still stands in others' way.
    std::map<Subject, std::vector<Mark>> marks_;
    std::size_t marks_since_sweep_ = 0;
};

}  // namespace tautline::room
