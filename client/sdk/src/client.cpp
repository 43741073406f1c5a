#include <tautline/client.hpp>

#include <tuple>
#include <utility>

#include "client/sdk/src/client_inside.hpp"

namespace tautline {

Client::Client(std::string_view address, const ClientOptions& options)
    : inside_(std::make_shared<Inside>(parse_address(address), options)) {
    inside_->join(options.waits_for_world);
}

Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

Snapshot Client::latest() const {
    inside_->watch_repeats(0);
    return *inside_->world();
}

double Client::render_time() const {
    inside_->note_drawing();
    return inside_->read([](const ClientSession& session) { return session.replica().render_time(Clock::now()); });
}

Snapshot Client::sample(double time) const {
    std::ignore = inside_->world();
    return inside_->read([](const ClientSession& session) { return session.replica().timeline(); }).sample(time);
}

Snapshot Client::sample() const {
    inside_->note_drawing();
    std::ignore = inside_->world();
    Time now;
    const auto [timeline, time] = inside_->read([&now](const ClientSession& session) {
        now = Clock::now();
        return std::pair(session.replica().timeline(), session.replica().draw_time(now));
    });
    Snapshot world = timeline.sample(time);
    inside_->read([&](ClientSession& session) { session.draw_ahead(world, now); });
    return world;
}

ConnectionStatus Client::status() const {
    return inside_->read([](const ClientSession& session) { return session.status(); });
}

std::uint64_t Client::snapshots_received() const {
    if (!inside_->counts_snapshots.exchange(true)) inside_->watch_repeats(1);  // For good, or its rate would be 0.
    return inside_->read([](const ClientSession& session) { return session.replica().snapshots_received(); });
}

Snapshot Client::state() {
    return inside_->answer(inside_->send([](Commands& commands) { return commands.get_state(); }));
}

std::optional<Snapshot> Client::next_snapshot(std::uint64_t after_sequence, std::chrono::milliseconds patience) const {
    const Inside::RepeatWatcher watcher(*inside_);
    const auto timeline = inside_->wait(Clock::now() + bounded(patience), [&](const ClientSession& session) {
        const Timeline& kept = session.replica().timeline();
        const std::uint64_t newest = kept.empty() ? 0 : kept.newest().sequence;
        // A restarted server counts from the start again, and all that it sends comes after what the old one sent.
        if (newest < after_sequence && after_sequence <= session.former_sequence()) after_sequence = 0;
        return newest > after_sequence ? std::optional(kept) : std::nullopt;
    });
    return timeline ? timeline->after(after_sequence) : std::nullopt;
}

Snapshot Client::Inside::wait_until(const std::function<bool(const Snapshot&)>& condition) const {
    const Time deadline = Clock::now() + timeout;
    std::shared_ptr<const Snapshot> tried;
    do {
        tried = wait(deadline, [&](const ClientSession& session) {
            const std::shared_ptr<const Snapshot>& newest = session.replica().latest();
            return newest != tried ? newest : nullptr;
        });
        if (tried && condition(*tried)) return *tried;
    } while (tried && Clock::now() < deadline);
    throw timed_out("no snapshot met the condition");
}

Snapshot Client::wait_until(const std::function<bool(const Snapshot&)>& condition) const {
    const Inside::RepeatWatcher watcher(*inside_);
    return inside_->wait_until(condition);
}

Snapshot Client::wait_for_tick(std::uint64_t tick) const {
    return inside_->wait_until([tick](const Snapshot& snapshot) { return snapshot.tick >= tick; });
}

void Client::close() { inside_->close(); }

}  // namespace tautline
