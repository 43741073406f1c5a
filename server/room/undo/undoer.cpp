#include "server/room/undo/undoer.hpp"

#include <optional>
#include <utility>

#include <fmt/format.h>

#include "common/memory.hpp"
#include "server/room/undo/reversal.hpp"

namespace tautline::room {
namespace {

const char* verb_of(Direction direction) { return direction == Direction::undo ? "undo" : "redo"; }
const char* done(Direction direction) { return direction == Direction::undo ? "undone" : "redone"; }

}  // namespace

Stamp Undoer::stamp(const Actor& actor, std::uint64_t tick) { return {actor.person, actor.name, ++serial_, tick}; }

void Undoer::note_edit(const Actor& actor, std::uint64_t tick, std::vector<Touch> touches, std::uint64_t gesture) {
    if (touches.empty()) return;
    std::vector<Replaced>& undone = replaced(Direction::redo);
    if (!undone.empty() && undone.back().stamp.person == actor.person) undone.clear();
    // A book that lacks an edit would let others undo over it.
    if (!has_memory_for([&] { book_.record(stamp(actor, tick), std::move(touches), gesture); })) book_ = {};
}

Undoer::Replaced Undoer::put_aside(FormerWorld world, const RoomRules& rules, const char* what, const Actor& actor) {
    for (std::vector<Replaced>& worlds : replaced_) make_space_in(worlds);
    return {std::move(world), rules.save(), what, stamp(actor, 0)};
}

void Undoer::keep(Replaced world, UndoBook next_book) {
    world.book = std::exchange(book_, std::move(next_book));
    append(Direction::undo, std::move(world));
}

void Undoer::append(Direction direction, Replaced world) {
    std::vector<Replaced>& worlds = replaced(direction);
    worlds.push_back(std::move(world));

    auto oldest = worlds.end() - 1;
    for (std::size_t bytes = 0; oldest != worlds.begin() && std::cmp_less(worlds.end() - oldest, max_undo_steps);
         --oldest) {
        const Replaced& older = *(oldest - 1);
        bytes += older.world.moment.bytes() + older.book.bytes();
        if (older.world.origin != oldest->world.origin) bytes += older.world.origin->world.size();
        if (bytes > max_replaced_bytes) break;
    }
    worlds.erase(worlds.begin(), oldest);
}

void Undoer::replace_world(const char* what, const Actor& actor, const RecordedWorld& world, const RoomRules& rules,
                           const std::function<void()>& replace) {
    Replaced present = put_aside(world.present(), rules, what, actor);
    replace();
    replaced(Direction::redo).clear();
    keep(std::move(present), {});
}

bool Undoer::is_looking_back(const RecordedWorld& world) {
    const std::vector<Replaced>& worlds = replaced(Direction::undo);
    return world.is_rewound() && !worlds.empty() && worlds.back().rewind_epoch == world.epoch();
}

void Undoer::rewind(const v1::Rewind& command, const Actor& actor, RecordedWorld& world, const RoomRules& rules) {
    std::vector<Replaced>& worlds = replaced(Direction::undo);
    const bool goes_on = is_looking_back(world);
    if (world.is_newest(command)) {
        world.rewind(command);
        if (!goes_on) return;
        book_ = std::move(worlds.back().book);
        return worlds.pop_back();
    }
    Replaced newest = put_aside(world.newest(), rules, "rewind", actor);
    UndoBook book = (goes_on ? worlds.back().book : book_).before(command.tick() + (command.keep_commands() ? 1 : 0));
    world.rewind(command);
    if (goes_on) {
        book_ = std::move(worlds.back().book);
        worlds.pop_back();
    }
    newest.rewind_epoch = world.epoch();
    keep(std::move(newest), std::move(book));
}

std::string Undoer::reverse(Direction direction, bool force, const Actor& actor, RecordedWorld& world, RoomRules& rules,
                            const Editing& editing) {
    const std::vector<Replaced>& worlds = replaced(direction);
    const Stamp* replacing = actor.role == v1::ROLE_HOST && !worlds.empty() ? &worlds.back().stamp : nullptr;
    const bool is_own = replacing != nullptr && replacing->person == actor.person;

    std::optional<Refusal> passed_over;
    const std::span<UndoStep> steps = book_.steps(actor.person, direction);
    for (std::size_t index = steps.size(); index-- > 0;) {
        UndoStep& step = steps[index];
        if (is_own && step.stamp().serial < replacing->serial) break;
        const auto [scene, permit] = editing.begin();
        std::optional<Transaction> transaction(*scene);
        try {
            plan_reversal(step, book_, *transaction, permit);
        } catch (const Refusal& refusal) {
            if (!passed_over) passed_over = refusal;
            if (std::exchange(step.was_refused, true)) continue;
            if (index == 0 && !is_own) throw;
            throw Refusal(refusal.reason(),
                          fmt::format("{}; {} again to pass over that step", refusal.what(), verb_of(direction)));
        }
        std::vector<Touch> touches = transaction->take_touches();
        std::string summary = fmt::format("{}: {}", done(direction), summary_of(touches, *transaction));
        v1::Edit edit = transaction->take_changes();
        transaction.reset();  // Its memory is free again before the world grows.
        if (!touches.empty()) editing.commit(std::move(edit));
        const auto turn = [&] { book_.turn(direction, index, stamp(actor, world.tick()), std::move(touches)); };
        if (!has_memory_for(turn)) book_ = {};
        return summary;
    }
    if (passed_over && !is_own && !(force && replacing != nullptr)) throw Refusal(*passed_over);
    if (replacing == nullptr) {
        throw Refusal(v1::Refusal::NOTHING_TO_UNDO, fmt::format("you have nothing to {}", verb_of(direction)));
    }
    if (!force) check_exchange(direction, actor);
    return exchange_worlds(direction, actor, world, rules);
}

void Undoer::check_exchange(Direction direction, const Actor& actor) {
    const Replaced& wanted = replaced(direction).back();
    const auto refuse = [&](const std::string& cause) {
        throw Refusal(v1::Refusal::NEEDS_FORCE, fmt::format("{}; to {} the {} all the same, use --force", cause,
                                                            verb_of(direction), wanted.what));
    };
    const std::string deed =
        fmt::format("the {}{}", direction == Direction::redo ? "undoing of the " : "", wanted.what);
    if (wanted.stamp.person != actor.person) {
        refuse(fmt::format("you have nothing of your own to {}, and {} was by another host, {}", verb_of(direction),
                           deed, quoted_name(wanted.stamp.name)));
    }
    if (const Stamp* builder = book_.built_since(wanted.stamp.serial, actor.person)) {
        refuse(fmt::format("{} has built here since {}", quoted_name(builder->name), deed));
    }
}

std::string Undoer::exchange_worlds(Direction direction, const Actor& actor, RecordedWorld& world, RoomRules& rules) {
    std::vector<Replaced>& worlds = replaced(direction);
    Replaced present = put_aside(world.present(), rules, worlds.back().what, actor);
    Replaced& wanted = worlds.back();
    std::string summary = fmt::format("{}: the {}", done(direction), wanted.what);

    v1::RoomSettings settings = present.settings;
    if (wanted.world.lineage != world.lineage()) {
        *settings.mutable_owners() = wanted.settings.owners();
        *settings.mutable_values() = wanted.settings.values();
    }
    RoomRules next_rules(settings);

    if (direction == Direction::undo && is_looking_back(world)) {
        v1::Rewind forward;  // This way the room keeps its past.
        forward.set_tick(world.recorder().history().newest_tick());
        forward.set_keep_commands(true);
        world.rewind(forward);
    } else {
        world.return_to(wanted.world);
    }
    rules = std::move(next_rules);
    present.book = std::exchange(book_, std::move(wanted.book));
    worlds.pop_back();
    append(opposite(direction), std::move(present));
    return summary;
}

}  // namespace tautline::room
