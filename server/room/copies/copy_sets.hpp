#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <vector>

#include "server/room/copies/copies.hpp"
#include "server/room/room.hpp"

namespace tautline::room {

constexpr std::size_t max_copy_sets = 1024;  ///< In one room.

/// The copies that a room's hosts have made, and the commands that wait for them. Each set takes its commands in order,
/// and the sets take turns, so that a long step holds up no other.
class CopySets {
public:
    CopySets(std::shared_ptr<PartBudget> budget, std::function<Time()> now)
        : budget_(std::move(budget)), now_(std::move(now)) {}

    /// Answers a command for Handler::copies, or keeps it for `step` or `show`. Throws Refusal.
    void take(const Request& request, Room& room, std::vector<Answer>& answers);

    /// Goes on with one set's step, if any waits.
    void step(const Copies::Slice& slice, std::vector<Answer>& answers);

    /// Shows a copy that was asked for, or the one that the room follows if that has moved and `interval` has passed.
    /// Returns whether it did.
    bool show(Room& room, Duration interval, bool may_follow, std::vector<Answer>& answers);

    /// When one of those two next has something to do.
    [[nodiscard]] Time next_turn() const;

    /// Whether a step could be shared among threads.
    [[nodiscard]] bool are_many() const;

    /// Drops them all, and returns the refusals of what waited.
    [[nodiscard]] std::vector<Answer> give_up();

private:
    struct Set {
        Set(const Request& request, const Room& room, std::shared_ptr<PartBudget> budget);

        SessionId owner;
        std::uint64_t id;
        Room::Descent descent;
        Copies copies;
        std::deque<Request> waiting;  ///< The client's window of commands bounds these.
        bool has_begun = false;       ///< The first of those is a step, and under way.

        [[nodiscard]] bool waits_to_step() const {
            return !waiting.empty() && waiting.front().command.has_step_copies();
        }
        [[nodiscard]] bool waits_to_show() const { return !waiting.empty() && !waits_to_step(); }
        void answer_first(Outcome outcome, std::vector<Answer>& answers);
    };

    struct Followed {
        const Set* set = nullptr;
        std::size_t copy = 0;
        Actor actor;
        bool has_moved = false;
        Time next_showing{};
    };

    void make(const Request& request, Room& room, std::vector<Answer>& answers);
    void drop_if(const std::function<bool(const Set&)>& condition, const Refusal& why, std::vector<Answer>& answers);
    [[nodiscard]] Set& find(SessionId owner, std::uint64_t id);
    bool show_first(Set& set, Room& room, std::vector<Answer>& answers);

    std::shared_ptr<PartBudget> budget_;
    std::function<Time()> now_;
    std::list<Set> sets_;  ///< The one that has waited longest for a turn comes first.
    std::optional<Followed> followed_;
    std::uint64_t shown_epoch_ = 0;  ///< That which the latest showing began.
};

}  // namespace tautline::room
