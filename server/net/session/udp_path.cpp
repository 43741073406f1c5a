#include "server/net/session/udp_path.hpp"

#include <utility>

#include "common/security/secrets.hpp"

namespace tautline::net {

v1::ProbeAnswer UdpPath::answer(const v1::Probe& probe, const UdpAddress& from) {
    const auto is_sender = [&](const std::optional<Challenged>& known) { return known && known->address == from; };
    if (is_sender(candidate_) && probe.challenge() == candidate_->challenge) {
        proven_ = std::exchange(candidate_, std::nullopt);
    }
    const bool proven = is_sender(proven_);
    if (!proven && !is_sender(candidate_)) candidate_ = Challenged{from, unguessable_number()};

    v1::ProbeAnswer answer;
    answer.set_challenge(proven ? proven_->challenge : candidate_->challenge);
    answer.set_proven(proven);
    return answer;
}

}  // namespace tautline::net
