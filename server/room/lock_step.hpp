#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/time.hpp"
#include "server/room/round.hpp"

namespace tautline::room {

constexpr std::size_t max_barrier_members = 1024;
constexpr std::chrono::seconds default_barrier_timeout{5};
constexpr std::chrono::hours max_barrier_timeout{24};

/// Stands before a room, and holds back the steps of a barrier's members until all have come. It has no clock.
class LockStep {
public:
    /// Passes the request on or holds it, and appends the answers that are now due, which may be to earlier ones too.
    /// Throws as `Room::apply` does.
    void take(const Request& request, Room& room, Time now, std::vector<Answer>& answers);

    /// The steps that are to be made now, if the latest request completed them.
    [[nodiscard]] std::optional<Round> take_round() { return std::exchange(round_, std::nullopt); }

    /// Refuses the round if its time is up.
    [[nodiscard]] std::vector<Answer> advance(Time now);
    [[nodiscard]] Time deadline() const { return deadline_; }

    [[nodiscard]] std::vector<Answer> give_up(v1::Refusal::Reason reason, const std::string& message);

    /// Drops the steps that wait, and whose senders would send them again to another server.
    void drop_resent_steps();

    /// Returns the answers to any steps that waited. Throws Refusal.
    std::vector<Answer> set(const v1::Barrier& barrier);

private:
    struct Member {
        std::string name;
        std::optional<Request> step;
    };

    void hold(const Request& step, Time now);  ///< Throws Refusal.

    [[nodiscard]] static bool has_asked(const Member& member) { return member.step.has_value(); }
    [[nodiscard]] std::vector<Answer> withdraw(PersonId person);
    [[nodiscard]] Member* find(const Actor& actor);
    [[nodiscard]] std::vector<Request> end_round();

    std::vector<Member> members_;
    std::optional<Round> round_;
    Duration timeout_{};
    Time deadline_ = Time::max();
};

}  // namespace tautline::room
