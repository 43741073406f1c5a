#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "common/geometry/span.hpp"
#include "server/physics/coupling/hook.hpp"
#include "server/physics/ranges.hpp"
#include "server/physics/solver/coupled_rows.hpp"

namespace tautline::physics {

/// The way that a string would take if it were pulled straight, kept up to date as the bodies move.
///
/// Its length is its spans' and its arcs'. Moving a stop by dx lengthens it by (d_in - d_out).dx, where the d are the
/// directions of the spans on either side, so one tension pulls on every stop. The string catches on a disc when a span
/// touches it, and leaves when the arc has shrunk to nothing. It is straight there both times, so the length and its
/// gradient change smoothly, and neither takes an impulse. What must be right is on which side
/// of each disc the string lies, so the bodies are moved in strides too short for one to cross it unseen.
class Route {
public:
    /// How its spans are turning.
    struct Swing {
        double rate = 0;      ///< rad/s, of the fastest.
        double whirl = 0;     ///< m/s^2 at which turning alone lengthens the route.
        double shortest = 0;  ///< m: of the spans that can turn.
    };

    void load(const Frame& frame, std::uint32_t coupling);

    /// Moves each body straight to `position_of(its mover)`, where it is at `time` (s into the frame).
    template <class PositionOf>
    void follow(double time, PositionOf position_of) {
        for (Point& point : points_) point.goal = position_of(point.hook.mover) + point.hook.offset;
        move_to_goals(time);
    }

    /// When it would first catch or leave on the way that `follow` would take, or `never`. No two points move apart by
    /// more than `apart` (m). `trial` is scratch.
    template <class PositionOf>
    [[nodiscard]] double time_of_change(double time, PositionOf position_of, double apart, Route& trial) const {
        if (!may_change(apart)) return never;
        trial = *this;
        trial.first_change_ = never;
        trial.follow(time, position_of);
        return trial.first_change_;
    }

    [[nodiscard]] double length() const { return length_; }  ///< m
    [[nodiscard]] std::size_t most_terms() const { return points_.size(); }

    /// Writes the pull of a unit tension on each mover, and returns how many terms that takes.
    std::uint32_t write_pulls(std::span<Term> terms) const;

    /// The sum of those pulls.
    [[nodiscard]] Vec2 total_pull() const {
        Vec2 sum;
        for (std::size_t i = 0; i + 1 < bends_.size(); ++i) {
            if (mover_at(i) != 0) sum += bends_[i].span.direction;
            if (mover_at(i + 1) != 0) sum -= bends_[i].span.direction;
        }
        return sum;
    }

    /// m/s at which it grows, if each mover has `velocity_of(mover)`.
    template <class VelocityOf>
    [[nodiscard]] double growth(VelocityOf velocity_of) const {
        double sum = 0;
        for (std::size_t i = 0; i + 1 < bends_.size(); ++i)
            sum += dot(bends_[i].span.direction, velocity_of(mover_at(i + 1)) - velocity_of(mover_at(i)));
        return sum;
    }

    template <class VelocityOf>
    [[nodiscard]] Swing swing(VelocityOf velocity_of) const {
        Swing swing{.shortest = never};
        for (std::size_t i = 0; i + 1 < bends_.size(); ++i) {
            if (!can_turn(i)) continue;
            const double arm = arm_of(i);
            const double sideways =
                std::abs(cross(bends_[i].span.direction, velocity_of(mover_at(i + 1)) - velocity_of(mover_at(i))));
            const double rate = sideways / arm;
            swing = {std::max(swing.rate, rate), swing.whirl + rate * sideways, std::min(swing.shortest, arm)};
        }
        return swing;
    }

    [[nodiscard]] std::size_t span_count() const { return bends_.size() - 1; }
    [[nodiscard]] bool may_pull_on_ground() const;

    /// Whether it has had to pass through a body, having as many wraps as a string may.
    [[nodiscard]] bool overflowed() const { return overflowed_; }

    /// Calls `visit(mover)` for each that it is tied to, runs round or could catch on. The ground may be one.
    template <class Visit>
    void for_each_mover(Visit visit) const {
        for (const Point& point : points_) visit(point.hook.mover);
    }

    /// Adds an event for each wrap that has begun or ended since the last call.
    void report(const Frame& frame, StringId string, Scratch<Event>& events);

    void store(const State& state, CouplingOutcome& outcome) const;

private:
    /// An end of the string, or a body that it runs round or could catch on.
    struct Point {
        Hook hook;
        Vec2 at;
        Vec2 goal;
        Vec2 start;
        double radius = 0;
        double clearance = 0;   ///< m from the nearest span, before the latest stride.
        double changed_at = 0;  ///< s: when a wrap on it last began or ended.
        std::uint32_t body = 0;
        std::uint32_t term = 0;  ///< The first point that has the same mover.
        int unreported = 0;      ///< Wraps that have begun, less those that have ended.
        bool catches = false;
    };

    /// A stop, and the span that leads on from it.
    struct Bend {
        std::uint32_t point = 0;
        Turn turn = Turn::cw;
        double angle = 0;
        double last_angle = 0;  ///< Before the latest stride.
        Span span;
    };

    struct Catch {
        std::size_t span = 0;
        std::uint32_t point = 0;
        Turn turn = Turn::cw;
        double depth = 0;  ///< m by which the span lies in the disc; 0 for no catch.
    };

    [[nodiscard]] std::uint32_t mover_at(std::size_t bend) const { return points_[bends_[bend].point].hook.mover; }
    [[nodiscard]] Stop stop_of(const Bend& bend) const {
        return {points_[bend.point].at, points_[bend.point].radius * sign_of(bend.turn)};
    }

    [[nodiscard]] bool can_turn(std::size_t span) const { return mover_at(span) != 0 || mover_at(span + 1) != 0; }

    [[nodiscard]] double wider_radius(std::size_t span) const {
        return std::max(points_[bends_[span].point].radius, points_[bends_[span + 1].point].radius);
    }

    /// m: a span's length. Stops that meet leave it none, yet it is taken to turn no faster than if it had a little.
    [[nodiscard]] double arm_of(std::size_t span) const {
        return std::max({bends_[span].span.length, 0.05 * wider_radius(span), 0.01 * ranges::min_size});
    }

    [[nodiscard]] bool may_change(double apart) const;
    void note_change(Point& point, double time);
    void move_to_goals(double time);
    void turn_spans();
    void revise(double since);
    void catch_on(const Catch& found, double since);
    bool release_one(double since);
    void take_out(std::size_t bend);
    Catch find_catch();
    [[nodiscard]] bool may_catch(const Catch& found) const;
    void respan(std::size_t first, std::size_t last);

    std::vector<Point> points_;  ///< The ends come first.
    std::vector<Bend> bends_;
    double length_ = 0;
    double time_ = 0;
    double stride_ = 0;     ///< m by which any two points may move apart before it must be looked at again.
    double clearance_ = 0;  ///< m to the nearest disc that it could catch on.
    double first_change_ = 0;
    double sway_squared_ = 0;
    bool overflowed_ = false;
};

}  // namespace tautline::physics
