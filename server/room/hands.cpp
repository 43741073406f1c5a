#include "server/room/hands.hpp"

#include <algorithm>
#include <cmath>

#include "common/hand.hpp"
#include "server/physics/ranges.hpp"

namespace tautline::room {
namespace {

Vec2 force_of(const Hand& hand, const physics::Body& body, const physics::Settings& settings) {
    const Vec2 weight = settings.gravity + body.force / body.mass;
    return hand_acceleration(hand.target - body.position, body.velocity, weight, hand.max_force / body.mass,
                             settings.tick_rate) *
           body.mass;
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
