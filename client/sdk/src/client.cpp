#include <tautline/client.hpp>

#include <utility>

#include "client/sdk/src/client_inside.hpp"

namespace tautline {

Client::Client(std::string_view address, const ClientOptions& options)
    : inside_(std::make_unique<Inside>(parse_address(address), options)) {
    inside_->join();
}

Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

Snapshot Client::latest() const {
    return *inside_->read([](const ClientSession& session) { return session.replica().latest(); });
}

double Client::render_time() const {
    return inside_->read([](const ClientSession& session) { return session.replica().render_time(Clock::now()); });
}

Snapshot Client::sample(double time) const {
    return inside_->read([](const ClientSession& session) { return session.replica().timeline(); }).sample(time);
}

ConnectionStatus Client::status() const {
    return inside_->read([](const ClientSession& session) { return session.status(); });
}

std::uint64_t Client::snapshots_received() const {
    return inside_->read([](const ClientSession& session) { return session.replica().snapshots_received(); });
}

Snapshot Client::state() {
    return inside_->answer(inside_->send([](Commands& commands) { return commands.get_state(); }));
}

std::optional<Snapshot> Client::next_snapshot(std::uint64_t after_sequence, std::chrono::milliseconds patience) const {
    const auto timeline = inside_->wait(Clock::now() + bounded(patience), [&](const ClientSession& session) {
        const Timeline& kept = session.replica().timeline();
        const std::uint64_t newest = kept.newest().sequence;
        // A restarted server counts from the start again, and all that it sends comes after what the old one sent.
        if (newest < after_sequence && after_sequence <= session.former_sequence()) after_sequence = 0;
        return newest > after_sequence ? std::optional(kept) : std::nullopt;
    });
    return timeline ? timeline->after(after_sequence) : std::nullopt;
}

Snapshot Client::wait_until(const std::function<bool(const Snapshot&)>& condition) const {
    const Time deadline = Clock::now() + inside_->timeout;
    std::shared_ptr<const Snapshot> tried;
    do {
        tried = inside_->wait(deadline, [&](const ClientSession& session) {
            const std::shared_ptr<const Snapshot>& newest = session.replica().latest();
            return newest != tried ? newest : nullptr;
        });
        if (tried && condition(*tried)) return *tried;
    } while (tried && Clock::now() < deadline);
    throw inside_->timed_out("no snapshot met the condition");
}

Snapshot Client::wait_for_tick(std::uint64_t tick) const {
    return wait_until([tick](const Snapshot& snapshot) { return snapshot.tick >= tick; });
}

void Client::close() { inside_->close(); }

}  // namespace tautline
