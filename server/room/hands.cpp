#include "server/room/hands.hpp"

#include <algorithm>
#include <cmath>

#include "server/physics/ranges.hpp"

namespace tautline::room {
namespace {

// The hand steers the velocity towards one that closes the distance, at these rates (1/s). With the first a quarter of
// the second, the approach is critically damped.
constexpr double closing_rate = 12;
constexpr double steering_rate = 48;

Vec2 held_to(Vec2 vector, double most) { return length(vector) > most ? vector * (most / length(vector)) : vector; }

Vec2 force_of(const Hand& hand, const physics::Body& body, const physics::Settings& settings) {
    // The force is fixed for a tick, so a faster response than the tick's would overshoot.
    const double slowing = std::min(1.0, settings.tick_rate / steering_rate);
    const Vec2 weight = settings.gravity + body.force / body.mass;
    double strength = max_grab_acceleration + length(weight);
    if (hand.max_force > 0) strength = std::min(strength, hand.max_force / body.mass);

    // No faster than half the hand's strength can brake within the distance.
    const Vec2 way = hand.target - body.position;
    const double safe_speed = std::sqrt(std::min(strength, max_grab_acceleration) * length(way));
    const Vec2 velocity = held_to(way * (closing_rate * slowing), std::min(safe_speed, max_grab_speed));
    const Vec2 steering = held_to((velocity - body.velocity) * (steering_rate * slowing), max_grab_acceleration);
    return held_to(steering - weight, strength) * body.mass;
}

}  // namespace

void Hands::grab(PersonId person, const Hand& hand) {
    Hand& held = hands_[person];
    if (held.body != hand.body) ++version_;
    held = hand;
}

void Hands::let_go(PersonId person) { version_ += hands_.erase(person); }

void Hands::check(const physics::World& world) {
    version_ += std::erase_if(hands_, [&world](const auto& entry) { return !can_hold(entry.second.body, world); });
}

std::vector<Pull> Hands::pulls(const physics::World& world) const {
    struct Sum {
        Vec2 force;
        double hands = 0;
    };
    std::map<BodyId, Sum> sums;
    for (const auto& [person, hand] : hands_) {
        Sum& sum = sums[hand.body];
        sum.force += force_of(hand, world.body(hand.body), world.settings());
        ++sum.hands;
    }
    std::vector<Pull> pulls;
    for (const auto& [id, sum] : sums) {
        const physics::Body body = world.body(id);
        const Vec2 force = sum.force / sum.hands;
        if (length(body.force + force) <= physics::ranges::max_acceleration * body.mass) pulls.push_back({id, force});
    }
    return pulls;
}

}  // namespace tautline::room
