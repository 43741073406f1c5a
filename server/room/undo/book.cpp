#include "server/room/undo/book.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

namespace tautline::room {
namespace {

/// A gesture that goes on past this begins another step.
constexpr std::size_t max_gesture_bytes = max_undo_bytes / 8;

/// Of a part that was changed or removed, with about what its mark takes.
constexpr std::size_t former_part_bytes = sizeof(FormerPart) + 128;

constexpr std::size_t least_marks_between_sweeps = 1024;

std::size_t bytes_of(const UndoStep::Edit& edit) {
    std::size_t bytes = sizeof(UndoStep) + sizeof edit + sizeof(Stamp) + edit.touches.capacity() * sizeof(Touch);
    for (const Touch& touch : edit.touches) {
        if (!touch.former) continue;
        const auto* string = std::get_if<scene::Tagged<physics::String>>(&touch.former->entry);
        bytes += former_part_bytes + (string != nullptr ? string->part.over.size() * sizeof(Wrap) : 0);
    }
    return bytes;
}

}  // namespace

std::span<UndoStep> UndoBook::steps(PersonId person, Direction direction) {
    const auto page = pages_.find(person);
    return page != pages_.end() ? std::span(page->second[direction]) : std::span<UndoStep>();
}

void UndoBook::record(Stamp stamp, std::vector<Touch> touches, std::uint64_t gesture) {
    Steps& undone = pages_[stamp.person][Direction::redo];
    drop(undone, 0, undone.size());
    append(Direction::undo, std::move(stamp), std::move(touches), gesture);
}

void UndoBook::turn(Direction direction, std::size_t index, Stamp stamp, std::vector<Touch> touches) {
    Steps& steps = pages_.at(stamp.person)[direction];
    for (const auto& edit : steps[index].edits) unmark(*edit);
    turned_.push_back({std::move(steps[index]), direction, stamp.tick});
    steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(index));
    if (turned_.size() > max_turned_steps) forget_oldest_turned();
    if (!touches.empty()) append(opposite(direction), std::move(stamp), std::move(touches), 0);
}

void UndoBook::append(Direction direction, Stamp stamp, std::vector<Touch> touches, std::uint64_t gesture) {
    const auto edit =
        std::make_shared<const UndoStep::Edit>(std::make_shared<const Stamp>(std::move(stamp)), std::move(touches));
    Page& page = pages_[edit->stamp->person];
    page.serial = edit->stamp->serial;
    Steps& steps = page[direction];
    const bool goes_on =
        gesture != 0 && !steps.empty() && steps.back().gesture == gesture && steps.back().bytes < max_gesture_bytes;
    UndoStep& step = goes_on ? steps.back() : steps.emplace_back(UndoStep{.gesture = gesture});
    step.edits.push_back(edit);
    const std::size_t bytes = bytes_of(*edit);
    step.bytes += bytes;
    bytes_ += bytes;
    if (steps.size() > max_undo_steps) drop(steps, 0, 1);
    mark(direction, *edit);
    keep_to_limits(edit->stamp->person);
}

/// A part that is added needs no mark, since nobody has an earlier step for it. Nor does a field that an undo puts
/// back, or it would stand in the way of the steps before the one undone.
void UndoBook::mark(Direction direction, const UndoStep::Edit& edit) {
    for (const Touch& touch : edit.touches) {
        if (touch.moved != BodyId{}) continue;
        if (!touch.former || (direction == Direction::redo && touch.fields != presence)) continue;
        std::vector<Mark>& marks = marks_[touch.subject];
        const auto serial_of = [](const Mark& each) { return each.stamp->serial; };
        marks.insert(std::ranges::upper_bound(marks, edit.stamp->serial, {}, serial_of), {edit.stamp, touch.fields});
        ++marks_since_sweep_;
    }
}

void UndoBook::forget_oldest_turned() {
    bytes_ -= turned_.front().step.bytes;
    turned_.pop_front();
}

void UndoBook::drop(Steps& steps, std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) bytes_ -= steps[i].bytes;
    steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(first), steps.begin() + static_cast<std::ptrdiff_t>(end));
}

void UndoBook::unmark(const UndoStep::Edit& edit) {
    for (const Touch& touch : edit.touches) {
        const auto marks = marks_.find(touch.subject);
        if (marks == marks_.end()) continue;
        std::erase_if(marks->second, [&edit](const Mark& mark) { return mark.stamp == edit.stamp; });
        if (marks->second.empty()) marks_.erase(marks);
    }
}

void UndoBook::keep_to_limits(PersonId latest) {
    if (pages_.size() > max_undo_people) {
        const auto oldest = std::ranges::min_element(pages_, {}, [](const auto& page) { return page.second.serial; });
        for (Steps& steps : oldest->second.lists) drop(steps, 0, steps.size());
        pages_.erase(oldest);
    }
    while (bytes_ > max_undo_bytes && !turned_.empty()) forget_oldest_turned();
    // The longest list gives way, so that one busy bot costs a class nothing.
    while (bytes_ > max_undo_bytes) {
        Steps* longest = nullptr;
        std::size_t most = 0;
        for (auto& [person, page] : pages_) {
            for (Steps& steps : page.lists) {
                std::size_t bytes = 0;
                for (const UndoStep& step : steps) {
                    const bool is_newest = person == latest && step.stamp().serial == page.serial;
                    bytes += is_newest ? 0 : step.bytes;
                }
                if (bytes > most) std::tie(longest, most) = std::pair(&steps, bytes);
            }
        }
        if (most <= max_undo_bytes / max_undo_people) break;  // It is the newest step that takes the room.
        drop(*longest, 0, 1);
    }
    if (marks_since_sweep_ > least_marks_between_sweeps + bytes_ / former_part_bytes) sweep_marks();
}

/// Of the marks of forgotten steps, it keeps the latest for each field of a part that some step touches.
void UndoBook::sweep_marks() {
    std::set<const Stamp*> remembered;
    decltype(marks_) kept;
    const auto keep = [&](const UndoStep& step) {
        for (const auto& edit : step.edits) {
            remembered.insert(edit->stamp.get());
            for (const Touch& touch : edit->touches) kept.insert(marks_.extract(touch.subject));
        }
    };
    for (const auto& [person, page] : pages_) std::ranges::for_each(page.lists | std::views::join, keep);
    std::ranges::for_each(turned_, keep, &Turned::step);
    for (auto& [subject, marks] : kept) {
        Fields covered = 0;
        for (Mark& mark : marks | std::views::reverse) {
            if (!remembered.contains(mark.stamp.get())) mark.fields &= ~std::exchange(covered, covered | mark.fields);
        }
        std::erase_if(marks, [](const Mark& mark) { return mark.fields == 0; });
    }
    marks_ = std::move(kept);
    marks_since_sweep_ = 0;
}

const UndoBook::Mark* UndoBook::changed_since(const Stamp& stamp, const Subject& subject, Fields fields) const {
    const auto marks = marks_.find(subject);
    if (marks == marks_.end()) return nullptr;
    for (const Mark& mark : marks->second | std::views::reverse) {
        if (mark.stamp->serial <= stamp.serial) break;
        if (mark.stamp->person != stamp.person && (mark.fields & fields) != 0) return &mark;
    }
    return nullptr;
}

const Stamp* UndoBook::built_since(std::uint64_t serial, PersonId person) const {
    for (const auto& [other, page] : pages_) {
        for (const Steps& steps : page.lists) {
            if (other != person && !steps.empty() && steps.back().stamp().serial > serial) return &steps.back().stamp();
        }
    }
    return nullptr;
}

UndoBook UndoBook::before(std::uint64_t tick) const {
    UndoBook book = *this;
    for (; !book.turned_.empty() && book.turned_.back().tick >= tick; book.turned_.pop_back()) {
        Turned& turned = book.turned_.back();
        for (const auto& edit : turned.step.edits) book.mark(turned.direction, *edit);
        Steps& steps = book.pages_[turned.step.stamp().person][turned.direction];
        const auto serial_of = [](const UndoStep& step) { return step.stamp().serial; };
        const auto place = std::ranges::upper_bound(steps, serial_of(turned.step), {}, serial_of);
        steps.insert(place, std::move(turned.step));
    }
    for (auto& [person, page] : book.pages_) {
        for (Steps& steps : page.lists) {
            const auto later = std::ranges::lower_bound(steps, tick, {}, [](auto& step) { return step.stamp().tick; });
            book.drop(steps, static_cast<std::size_t>(later - steps.begin()), steps.size());
        }
    }
    for (auto& [subject, marks] : book.marks_) {
        std::erase_if(marks, [tick](const Mark& mark) { return mark.stamp->tick >= tick; });
    }
    return book;
}

}  // namespace tautline::room
