#include <tautline/client.hpp>

#include <algorithm>
#include <utility>

#include "client/sdk/src/link.hpp"

namespace tautline {
namespace {

/// A wait of `milliseconds::max()` must not overflow the clock.
Duration bounded(std::chrono::milliseconds wait) {
    constexpr std::chrono::milliseconds longest = std::chrono::years(10);
    return std::clamp(wait, {}, longest);
}

bool is_refusal(ErrorCode code) {
    return code == ErrorCode::version_mismatch || code == ErrorCode::server_full || code == ErrorCode::refused;
}

}  // namespace

struct Client::Inside {
    Inside(const Address& address, const ClientOptions& options)
        : timeout(bounded(options.timeout)),
          shared(new SharedSession{ClientSession(address.text(), options.transport)}),
          link(options.thread ? *options.thread : NetworkThread(), address, timeout, shared) {}

    Inside(const Inside&) = delete;
    Inside& operator=(const Inside&) = delete;
    // NOLINTNEXTLINE(bugprone-exception-escape): only for lack of memory, and the thread could then never be joined.
    ~Inside() { close(); }

    /// Reads the session under its lock. Take only handles here, and copy large things after.
    template <class Read>
    auto read(const Read& reader) const {
        const std::scoped_lock lock(shared->mutex);
        return reader(shared->session);
    }

    /// Waits until `reader` returns something true, or the deadline passes. Throws if the session ends first.
    template <class Read>
    auto wait(Time deadline, const Read& reader) const {
        const ClientSession& session = shared->session;
        std::unique_lock lock(shared->mutex);
        shared->changed.wait_until(lock, deadline, [&] { return reader(session) || session.status().ended; });
        auto result = reader(session);
        if (!result && session.status().ended) throw ConnectionError(*session.status().ended);
        return result;
    }

    template <class Submit>
    auto send(const Submit& submit) {
        auto future = read([&](ClientSession& session) { return submit(session.commands()); });
        link.wake();
        return future;
    }

    template <class Result>
    Result answer(std::future<Result> future) const {
        if (future.wait_for(timeout) != std::future_status::ready) throw timed_out("the server did not answer");
        return future.get();
    }

    [[nodiscard]] TimedOut timed_out(const std::string& what) const {
        const auto milliseconds = std::chrono::duration_cast<std::chrono::milliseconds>(timeout).count();
        return TimedOut(what + " within " + std::to_string(milliseconds) + " ms");
    }

    void join() {
        ClientSession& session = shared->session;
        std::unique_lock lock(shared->mutex);
        shared->changed.wait_for(lock, timeout, [&] { return session.joined() || session.status().ended; });
        if (session.joined()) return;
        session.give_up_joining();
        const ConnectionError& error = *session.status().ended;
        if (is_refusal(error.code())) throw Refused(error.code(), error.what());
        throw ConnectionError(error);
    }

    void close() {
        read([](ClientSession& session) { session.end(ErrorCode::closed, "the client was closed"); });
        link.wake();
    }

    Duration timeout;
    std::shared_ptr<SharedSession> shared;
    Link link;
};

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

Snapshot Client::state() {
    return inside_->answer(inside_->send([](Commands& commands) { return commands.get_state(); }));
}

std::optional<Snapshot> Client::next_snapshot(std::uint64_t after_sequence, std::chrono::milliseconds patience) const {
    const auto timeline = inside_->wait(Clock::now() + bounded(patience), [&](const ClientSession& session) {
        const Timeline& kept = session.replica().timeline();
        return kept.newest().sequence > after_sequence ? std::optional(kept) : std::nullopt;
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

Receipt Client::push(const BodyRef& body, Vec2 impulse) { return inside_->answer(push_async(body, impulse)); }

std::future<Receipt> Client::push_async(const BodyRef& body, Vec2 impulse) {
    return inside_->send([&](Commands& commands) { return commands.push(body, impulse); });
}

void Client::close() { inside_->close(); }

}  // namespace tautline
