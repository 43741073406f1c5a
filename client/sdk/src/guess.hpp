#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "client/sdk/src/drawn_point.hpp"
#include "client/sdk/src/flight.hpp"
#include "common/time.hpp"

namespace tautline {

/// What a frame's guesses need to know besides its world.
struct GuessTerms {
    Time now;
    double clock_speed = 1;  ///< Of the newest snapshot.
    double interval = 0;     ///< s of world time between snapshots.
    double max_force = 0;    ///< N, of this person's hand; 0 for no cap.
    double overrun = 0;      ///< s of world time by which the frame has run straight on from the newest snapshot.
};

/// One body, drawn ahead of the others by the time that this person's acts take to show, so that they show at once.
///
/// Each frame it flies from the frame's own state for that *lead*, with the acts that are yet to show. Whatever would
/// make that jump goes into an *offset*, which fades. Once all acts show, the lead fades too, and the guess is over.
class Guess {
public:
    /// `world` is what is drawn at `now`, and has the body.
    Guess(const Snapshot& world, BodyId body, Time now);

    [[nodiscard]] BodyId body() const { return own_.id; }
    [[nodiscard]] bool is_held() const;

    /// The act's time is the time drawn when it was sent.
    void add(std::uint64_t ticket, const Act& act);

    /// `applied` is the world time at which the server applied it, or empty if it did not. Ignores others' tickets.
    void hear_answer(std::uint64_t ticket, std::optional<double> applied);

    /// Forgets the acts, and goes back to the server's path.
    void give_up();

    /// Moves the body in `world`. False once the guess is over.
    bool draw(Snapshot& world, const GuessTerms& terms);

private:
    struct Input {
        std::uint64_t ticket = 0;
        Act act;
        std::optional<double> applied{};
        bool is_flown = false;  ///< `own_` has it.
    };

    [[nodiscard]] std::vector<Act> take_new_acts();
    [[nodiscard]] std::vector<Act> acts_after(double time) const;
    void drop_shown(double time, double interval);
    [[nodiscard]] bool must_reckon() const;
    [[nodiscard]] double range_from(const BodyState& truth, const Snapshot& world, double elapsed) const;
    [[nodiscard]] double fade(double waited, double clock_speed);

    std::uint64_t epoch_;
    std::uint64_t placements_;
    std::deque<Input> inputs_;  ///< Those that the frames do not show yet, and the grab that they do.
    double lead_ = 0;           ///< s of world time.
    bool knows_lead_ = false;
    bool has_news_ = false;  ///< A push has come to show, or been refused.
    bool is_ahead_ = true;   ///< Whether `own_` is anything but the frame's own state.
    BodyState own_;          ///< At the end of the lead.
    Vec2 offset_;
    DrawnPoint drawn_;
    double rejoin_time_;  ///< Real s in which the lead and the offset are to be gone.
    double time_;         ///< Of the frame before, as is the next.
    Time drawn_at_;
};

}  // namespace tautline
