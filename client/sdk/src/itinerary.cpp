#include "client/sdk/src/itinerary.hpp"

#include <stdexcept>
#include <utility>

namespace tautline {

void Itinerary::redirect(const std::string& server) {
    before_redirect_ = std::exchange(detour_, parse_address(server));
    is_redirected_ = true;
}

void Itinerary::arrive(const std::vector<std::string>& servers) {
    is_redirected_ = must_be_passed_on_ = false;
    was_welcomed_ = true;
    servers_.clear();
    for (const std::string& server : servers) {
        try {
            servers_.push_back(parse_address(server));
        } catch (const std::invalid_argument&) {  // NOLINT(bugprone-empty-catch): the others will do.
        }
    }
    if (servers_.size() == 1) servers_.clear();  // That is home.
}

void Itinerary::move_on() {
    if (std::exchange(is_redirected_, false)) {
        detour_ = before_redirect_;
        must_be_passed_on_ = true;
    } else if (std::exchange(was_welcomed_, false) || detour_ || servers_.empty()) {
        detour_.reset();  // Every other try is at home, which may be a balancer and the only way in.
    } else {
        detour_ = servers_[next_server_++ % servers_.size()];
    }
}

}  // namespace tautline
