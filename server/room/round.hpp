#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "server/room/room.hpp"

namespace tautline::room {

constexpr std::uint64_t max_ticks_per_step = 100'000'000;

/// Steps that are made together: the edits of each in turn, and then their ticks, once for them all. It goes a tick at
/// a time, so that a long one holds no thread.
class Round {
public:
    /// They ask for the same number of ticks, and need not be from hosts.
    explicit Round(std::vector<Request> steps);

    /// Makes the next tick. Returns the answers once it is over, by its end or a refusal, and none until then. If it
    /// throws physics::Abandoned, it can be called again.
    [[nodiscard]] std::vector<Answer> advance(Room& room);

    /// All of it at once.
    [[nodiscard]] std::vector<Answer> finish(Room& room);

    /// The answers if it goes no further.
    [[nodiscard]] std::vector<Answer> cut_short(Room& room, const std::string& cause) const;

    /// The same, if the server stops without a word.
    [[nodiscard]] std::vector<Answer> answers_if_lost() const;

    [[nodiscard]] bool has_begun() const { return !outcomes_.empty(); }
    [[nodiscard]] bool has_resent_step() const { return std::ranges::any_of(steps_, &Request::is_resent); }
    [[nodiscard]] const Request& first_step() const { return steps_.front(); }
    [[nodiscard]] const std::vector<Request>& steps() const { return steps_; }

private:
    [[nodiscard]] std::uint64_t ticks() const { return first_step().command.step().ticks(); }
    void begin(Room& room);
    [[nodiscard]] std::vector<Answer> end_early(const std::string& message) const;
    [[nodiscard]] std::vector<Answer> refuse_all(v1::Refusal::Reason reason, const std::string& message) const;

    std::vector<Request> steps_;
    std::vector<Outcome> outcomes_;  ///< Empty until the edits are made.
    v1::Subscription wanted_;
    std::vector<v1::Event> events_;
    std::uint64_t done_ = 0;
};

}  // namespace tautline::room
