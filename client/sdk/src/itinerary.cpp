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
    // If home runs the room, it is what will have failed, and a try at one that hangs takes long.
    home_is_next_ = servers.empty() || servers.back() != home_;
    next_server_ = 0;
    servers_.clear();
    if (servers.size() == 1) return;  // That is home.
    for (const std::string& server : servers) {
        try {
            if (server != home_) servers_.push_back(parse_address(server));
        } catch (const std::invalid_argument&) {  // NOLINT(bugprone-empty-catch): the others will do.
        }
    }
}

void Itinerary::move_on() {
    if (std::exchange(is_redirected_, false)) {
        detour_ = before_redirect_;
        must_be_passed_on_ = true;
    } else if (std::exchange(home_is_next_, false) || servers_.empty()) {
        detour_.reset();
    } else {
        detour_ = servers_[next_server_++ % servers_.size()];
        home_is_next_ = true;
    }
}

}  // namespace tautline
