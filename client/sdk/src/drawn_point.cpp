#include "client/sdk/src/drawn_point.hpp"

#include <algorithm>
#include <cstddef>

#include "common/hand.hpp"

namespace tautline {
namespace {

constexpr std::size_t max_way_points = 256;
constexpr double taut_slack = 0.01;  // Of a string's length.

/// Lifts a point out of the bodies that it grazes. One that is deep in a body is lifted less, so that it cannot leap
/// from one side to the other.
Vec2 kept_apart(const Surroundings& around, Vec2 point) {
    for (const Bystander& other : around.bystanders()) {
        const Vec2 away = point - other.position;
        point += no_longer_than(away, std::max(-other.gap_at(point, 0), 0.0));
    }
    return point;
}

}  // namespace

bool DrawnPoint::move(const Surroundings& around, Vec2 wanted, Vec2 guess, Vec2 truth, double share) {
    const Vec2 before = position_;
    // What it is tied to, or lies on, has moved since the last frame.
    position_ = around.step(position_, position_).value_or(truth);
    const bool is_joined = around.joins(position_, guess);
    if (is_joined) {
        position_ = around.slide(position_, kept_taut(around, around.leashed(kept_apart(around, wanted)), guess));
    } else {
        go_back(around, truth, share);
    }

    if (way_.size() >= max_way_points) position_ = truth;
    if (around.joins(position_, truth)) {
        way_.clear();
    } else {
        if (way_.empty() || way_.front() != before) way_.push_front(before);
        if (way_.back() != truth_) way_.push_back(truth_);
    }
    truth_ = truth;
    return is_joined;
}

/// The straight way between two points of a swing would show its string slack.
Vec2 DrawnPoint::kept_taut(const Surroundings& around, Vec2 wanted, Vec2 guess) const {
    for (const Barrier& barrier : around.barriers()) {
        if (!barrier.tethers) continue;
        const double slack = std::max(barrier.gap_at(position_).size, barrier.gap_at(guess).size);
        const Barrier::Gap gap = barrier.gap_at(wanted);
        if (slack < taut_slack * barrier.distance && gap.size > slack && wanted != guess)
            wanted -= gap.normal * (gap.size - slack);
    }
    return wanted;
}

void DrawnPoint::go_back(const Surroundings& around, Vec2 truth, double share) {
    if (way_.empty()) way_.push_back(truth_);
    way_.push_back(truth);
    const auto reaches = [&](Vec2 point) { return around.joins(position_, point); };
    const auto farthest = std::find_if(way_.rbegin(), way_.rend(), reaches);
    if (farthest == way_.rend() || *farthest == position_) {
        position_ = truth;  // As when a wall has been built between them.
        return;
    }
    way_.erase(way_.begin(), farthest.base() - 1);
    double left = length(way_.front() - position_);
    for (std::size_t i = 1; i < way_.size(); ++i) left += length(way_[i] - way_[i - 1]);
    const double pace = share * left + length(truth - truth_);
    position_ = around.slide(position_, position_ + no_longer_than(way_.front() - position_, pace));
}

}  // namespace tautline
