#include "client/sdk/src/simulated_link.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tautline {

SimulatedLink::SimulatedLink(const LinkConditions& conditions, Direction direction)
    : conditions_(conditions), random_(direction == Direction::to_server ? conditions.seed : ~conditions.seed) {
    validate(conditions);
}

void SimulatedLink::send(Packet packet, Time now) {
    const bool lost = draw_loss();
    Time arrival = now + draw_delay();
    if (packet.kind != Packet::Kind::datagram) {
        if (lost) arrival += retransmission_wait + from_seconds(2 * conditions_.delay.count());
        stream_arrival_ = std::max(stream_arrival_, arrival);
        return hold(std::move(packet), stream_arrival_);
    }
    if (lost || full()) return;
    if (draw_share() < conditions_.duplicate) hold(packet, now + draw_delay());
    if (draw_share() < conditions_.reorder) arrival += reordering_hold;
    hold(std::move(packet), arrival);
}

std::optional<Packet> SimulatedLink::take(Time now) {
    if (held_.empty() || held_.begin()->first > now) return std::nullopt;
    Packet packet = std::move(held_.extract(held_.begin()).mapped());
    held_bytes_ -= packet.bytes.size();
    return packet;
}

void SimulatedLink::hold(Packet packet, Time arrival) {
    held_bytes_ += packet.bytes.size();
    held_.emplace(arrival, std::move(packet));
}

// The standard's distributions differ between libraries, and a seed should not.
double SimulatedLink::draw_share() { return std::ldexp(static_cast<double>(random_() >> 11), -53); }

// Gilbert's model: a burst ends with chance 1 / burst, and begins as often as gives the mean loss.
bool SimulatedLink::draw_loss() {
    const double loss = conditions_.loss;
    const double ends = std::min(1 / conditions_.burst, 1 - loss);  // Bursts are no shorter than chance makes them.
    const double begins = loss < 1 ? ends * loss / (1 - loss) : 1;
    in_burst_ = in_burst_ ? draw_share() >= ends : draw_share() < begins;
    return in_burst_;
}

Duration SimulatedLink::draw_delay() {
    return from_seconds(std::max(0.0, (conditions_.delay + (2 * draw_share() - 1) * conditions_.jitter).count()));
}

}  // namespace tautline
