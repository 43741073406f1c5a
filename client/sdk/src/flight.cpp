#include "client/sdk/src/flight.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "common/hand.hpp"

namespace tautline {
namespace {

constexpr int max_flight_steps = 1024;

class Flyer {
public:
    Flyer(const Flight& flight, BodyState start, double ahead) : flight_(flight), state_(start), ahead_(ahead) {
        state_.position = flight.around.step(start.position, start.position).value_or(start.position);
    }

    void act(const Act& act) {
        // It tries again from rest, since the act may take it away from what it met.
        if (is_waiting_) state_.velocity = {};
        is_waiting_ = false;
        if (act.kind == Act::Kind::push) {
            state_.velocity += act.vector / flight_.body.mass;
        } else {
            hand_ = act.kind == Act::Kind::grab ? std::optional(act.vector) : std::nullopt;
        }
    }

    void fly_until(double end) {
        for (; time_ < end && !is_waiting_ && steps_left_ > 0; --steps_left_) take_step(end);
        time_ = std::max(time_, end);
    }

    [[nodiscard]] BodyState state() const {
        return {state_.id, state_.position, is_waiting_ ? *meeting_velocity_ : state_.velocity};
    }

private:
    [[nodiscard]] Vec2 acceleration() const {
        const BodyInfo& body = flight_.body;
        const Vec2 weight = flight_.structure.gravity + body.force / body.mass;
        Vec2 sum = weight;
        if (hand_) {
            sum += hand_acceleration(*hand_ - state_.position, state_.velocity, weight, flight_.max_force / body.mass,
                                     flight_.structure.tick_rate);
        }
        for (const Tug& tug : flight_.around.tugs()) {
            const Vec2 way = tug.anchor - state_.position;
            if (way == Vec2{}) continue;
            const Vec2 along = way / length(way);
            sum += along * (tug.stiffness * (length(way) - tug.length) +
                            tug.damping * dot(tug.velocity - state_.velocity, along));
        }
        return sum;
    }

    [[nodiscard]] double stride() const {
        double room = flight_.around.room_at(state_.position);
        for (const Bystander& other : flight_.around.bystanders())
            room = std::min(room, std::max(other.gap_at(state_.position, ahead_ + time_), 0.0) + other.distance);
        return room / 2;
    }

    void take_step(double end) {
        const Vec2 pull = acceleration();
        double span = std::min(end - time_, 1 / flight_.structure.tick_rate);
        if (const double speed = length(state_.velocity) + length(pull) * span; speed > 0)
            span = std::min(span, stride() / speed);

        Vec2 velocity = (state_.velocity + pull * span) * std::exp(-flight_.body.drag * span);
        velocity -= no_longer_than(velocity, flight_.body.deceleration * span);
        const Vec2 aim = state_.position + (state_.velocity + velocity) * (span / 2);
        const std::optional<Vec2> reached = flight_.around.step(state_.position, aim);
        if (!reached) {
            state_.velocity = {};
        } else if (const double share = clear_share(*reached, span); share < 1) {
            state_.position =
                flight_.around.slide(state_.position, state_.position + (*reached - state_.position) * share);
            if (!meeting_velocity_) meeting_velocity_ = state_.velocity;
            is_waiting_ = true;
        } else {
            state_ = {state_.id, *reached, rebound(velocity, aim)};
        }
        time_ = span < end - time_ ? time_ + span : end;
    }

    /// How much of a step it makes before it meets a bystander.
    [[nodiscard]] double clear_share(Vec2 to, double span) const {
        double share = 1;
        for (const Bystander& other : flight_.around.bystanders()) {
            const double after = other.gap_at(to, ahead_ + time_ + span);
            if (after >= 0) continue;
            const double before = std::max(other.gap_at(state_.position, ahead_ + time_), 0.0);
            share = std::min(share, before / (before - after));
        }
        return share;
    }

    /// The velocity that is left once the barriers that `aim` breaks have acted.
    [[nodiscard]] Vec2 rebound(Vec2 velocity, Vec2 aim) const {
        for (const Barrier& barrier : flight_.around.barriers()) {
            const Barrier::Gap gap = barrier.gap_at(aim);
            const double approach = dot(barrier.velocity - velocity, gap.normal);
            if (gap.size >= 0 || approach <= 0) continue;
            // What it gained within the step does not come back, or a body that is pressed on a wall would chatter.
            const double arrival = std::clamp(dot(barrier.velocity - state_.velocity, gap.normal), 0.0, approach);
            const double kick = approach + barrier.restitution * arrival;
            const Vec2 sliding = velocity - barrier.velocity + gap.normal * approach;
            velocity += gap.normal * kick - no_longer_than(sliding, barrier.friction * kick);
        }
        return velocity;
    }

    const Flight& flight_;
    BodyState state_;
    double ahead_;
    double time_ = 0;
    std::optional<Vec2> hand_;
    bool is_waiting_ = false;
    std::optional<Vec2> meeting_velocity_;  ///< With which it first met a bystander.
    int steps_left_ = max_flight_steps;
};

}  // namespace

BodyState Flight::fly(BodyState start, std::span<const Act> acts, double duration, double ahead) const {
    Flyer flyer(*this, start, ahead);
    for (const Act& act : acts) {
        flyer.fly_until(std::min(act.time, duration));
        flyer.act(act);
    }
    flyer.fly_until(duration);
    return flyer.state();
}

}  // namespace tautline
