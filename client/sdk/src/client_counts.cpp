#include <tautline/client.hpp>

#include "client/sdk/src/client_inside.hpp"

namespace tautline {

std::uint64_t Client::snapshots_received() const {
    return inside_->read([](const ClientSession& session) { return session.replica().snapshots_received(); });
}

}  // namespace tautline
