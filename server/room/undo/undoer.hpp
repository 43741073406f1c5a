#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "server/room/journal/recorded_world.hpp"
#include "server/room/room_rules.hpp"
#include "server/room/undo/book.hpp"

namespace tautline::room {

/// Of the worlds that a room keeps for its hosts' undo, and as much for redo. The newest is kept whatever its size.
constexpr std::size_t max_replaced_bytes = 64 * 1024 * 1024;

/// A room's undo and redo. Edits are in the book of their world. A world that a host replaces is put aside with its
/// book, so that people find their own steps again when it comes back.
///
/// A call that throws has changed nothing, here or in the world.
class Undoer {
public:
    /// Call once the edit has been made.
    void note_edit(const Actor& actor, std::uint64_t tick, std::vector<Touch> touches, std::uint64_t gesture = 0);

    /// Puts the world aside, and calls `replace`. `what` is as in "reset".
    void replace_world(const char* what, const Actor& actor, const RecordedWorld& world, const RoomRules& rules,
                       const std::function<void()>& replace);

    /// Rewinds in a row are one step, and none if they end where they began. They leave what can be redone.
    void rewind(const v1::Rewind& command, const Actor& actor, RecordedWorld& world, const RoomRules& rules);

    /// What `reverse` needs of the room.
    struct Editing {
        /// Gives the scene to plan in, and what the actor is held to.
        std::function<std::pair<const LiveScene*, Permit>()> begin;
        std::function<void(v1::Edit)> commit;
    };

    /// Undoes or redoes the actor's latest step, and says what that did. Throws Refusal.
    [[nodiscard]] std::string reverse(Direction direction, bool force, const Actor& actor, RecordedWorld& world,
                                      RoomRules& rules, const Editing& editing);

private:
    struct Replaced {
        FormerWorld world;
        v1::RoomSettings settings;  ///< For the owners and the values.
        const char* what = "";
        Stamp stamp;
        UndoBook book{};
        std::uint64_t rewind_epoch = 0;  ///< That of the latest rewind from this world, if that is what replaced it.
    };

    [[nodiscard]] std::vector<Replaced>& replaced(Direction direction) {
        return replaced_[static_cast<std::size_t>(direction)];
    }

    [[nodiscard]] Stamp stamp(const Actor& actor, std::uint64_t tick);
    [[nodiscard]] Replaced put_aside(FormerWorld world, const RoomRules& rules, const char* what, const Actor& actor);
    void keep(Replaced world, UndoBook next_book);
    void append(Direction direction, Replaced world);
    [[nodiscard]] bool is_looking_back(const RecordedWorld& world);
    void check_exchange(Direction direction, const Actor& actor);
    [[nodiscard]] std::string exchange_worlds(Direction direction, const Actor& actor, RecordedWorld& world,
                                              RoomRules& rules);

    UndoBook book_;
    std::array<std::vector<Replaced>, 2> replaced_;  ///< By direction, with the nearest last.
    std::uint64_t serial_ = 0;
};

}  // namespace tautline::room
