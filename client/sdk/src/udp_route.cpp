#include "client/sdk/src/udp_route.hpp"

#include <algorithm>
#include <utility>

#include "common/protocol/framing.hpp"
#include "common/protocol/limits.hpp"

namespace tautline {
namespace {

using namespace std::chrono_literals;

constexpr Duration first_probe_interval = 100ms;  // Doubles while there is no answer.
constexpr Duration max_probe_interval = 1s;
constexpr Duration keep_alive_interval = 400ms;  // Finds a changed address before the patience runs out.

// While the world stands still, probes are rare, but one that is not answered is soon repeated.
constexpr Duration still_probe_interval = 1s;

// A path that answers probes yet loses snapshots costs a pause at each try, so the tries grow rare.
constexpr Duration first_rest = 2s;
constexpr Duration max_rest = 60s;

// A probe is nearly as long as a snapshot's datagrams, unless those test the path. Then it only outweighs its answer.
constexpr std::size_t probe_field_bytes = 16;
constexpr std::size_t long_padding = limits::max_datagram_bytes - datagram_header_bytes - probe_field_bytes;
constexpr std::size_t short_padding = 16;

}  // namespace

UdpRoute::UdpRoute(double snapshot_rate, bool may_fall_back, Time now)
    : patience_(std::max<Duration>(min_patience, from_seconds(3 / snapshot_rate))),
      may_fall_back_(may_fall_back),
      probe_interval_(first_probe_interval),
      next_probe_(now + first_probe_interval),
      rest_(first_rest),
      resting_until_(now) {}

void UdpRoute::hear_answer(const v1::ProbeAnswer& answer, Time now) {
    if (std::exchange(challenge_, answer.challenge()) != answer.challenge()) probe_due_ = true;
    if (!answer.proven() || now < resting_until_) return;
    if (!std::exchange(in_use_, true)) {
        in_use_since_ = now;
        patience_ends_ = now + patience_;
    }
    if (!expects_snapshots_) note_life(now);
}

void UdpRoute::hear_whole_snapshot(Time now) {
    if (in_use_) note_life(now);
}

void UdpRoute::expect_snapshots(bool expected, Time now) {
    if (std::exchange(expects_snapshots_, expected) != expected && in_use_) note_life(now);
}

void UdpRoute::note_life(Time now) {
    // While snapshots come, their acknowledgements hold the path open.
    next_probe_ = now + (expects_snapshots_ ? keep_alive_interval : still_probe_interval);
    patience_ends_ = expects_snapshots_ ? now + patience_ : next_probe_ + min_patience;
    if (now - in_use_since_ > max_rest) rest_ = first_rest;
}

void UdpRoute::advance(Time now) {
    if (in_use_ && may_fall_back_ && now >= patience_ends_) {
        in_use_ = false;
        resting_until_ = now + rest_;
        next_probe_ = resting_until_;
        rest_ = std::min(2 * rest_, max_rest);
    }
    if (now < next_probe_) return;
    probe_due_ = true;
    probe_interval_ = !in_use_             ? std::min(2 * probe_interval_, max_probe_interval)
                      : expects_snapshots_ ? keep_alive_interval
                                           : first_probe_interval;
    next_probe_ = now + probe_interval_;
}

Time UdpRoute::deadline() const {
    return in_use_ && may_fall_back_ ? std::min(next_probe_, patience_ends_) : next_probe_;
}

std::optional<std::string> UdpRoute::take_probe() {
    if (!std::exchange(probe_due_, false)) return std::nullopt;
    v1::ClientMessage message;
    message.mutable_probe()->set_challenge(challenge_);
    message.mutable_probe()->mutable_padding()->resize(in_use_ && expects_snapshots_ ? short_padding : long_padding);
    return message.SerializeAsString();
}

}  // namespace tautline
