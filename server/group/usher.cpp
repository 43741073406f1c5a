#include "server/group/usher.hpp"

#include <mutex>
#include <utility>

#include <fmt/format.h>

#include "common/protocol/wire.hpp"
#include "server/net/sockets/bind.hpp"

namespace tautline::group {

/// Counts against the lobby's limits on handshakes for as long as it exists.
class Usher::Handshake {
public:
    Handshake(std::shared_ptr<net::Lobby> lobby, net::Origin origin)
        : lobby_(std::move(lobby)), origin_(std::move(origin)) {
        const std::scoped_lock lock(lobby_->mutex);
        refusal_ = lobby_->begin_handshake(origin_);
    }

    Handshake(const Handshake&) = delete;
    Handshake& operator=(const Handshake&) = delete;

    ~Handshake() {
        const std::scoped_lock lock(lobby_->mutex);
        if (!refusal_) lobby_->end_handshake(origin_);
    }

    [[nodiscard]] const std::optional<v1::Close>& refusal() const { return refusal_; }

    [[nodiscard]] bool has_secrets(const v1::Hello& hello) const {
        const std::scoped_lock lock(lobby_->mutex);
        return lobby_->has_secrets(hello, origin_, Clock::now());
    }

private:
    std::shared_ptr<net::Lobby> lobby_;
    net::Origin origin_;
    std::optional<v1::Close> refusal_;
};

/// A client whose bytes are passed on, for as long as either direction lasts.
class Usher::Relay {
public:
    explicit Relay(Usher& usher) : usher_(usher) { count(1); }
    Relay(const Relay&) = delete;
    Relay& operator=(const Relay&) = delete;
    ~Relay() { count(-1); }

    /// It reads no more until that is written, so a slow client holds its server back as a direct one does.
    static Task<> pump(std::shared_ptr<Relay> /*kept*/, std::shared_ptr<Channel> from, std::shared_ptr<Channel> to) {
        try {
            for (;;) {
                std::string bytes = co_await from->read();
                co_await to->write(std::move(bytes));
            }
        } catch (const std::runtime_error&) {
            to->finish();
            from->end_at(Clock::now() + net::linger_limit);
        }
    }

private:
    void count(int change) {
        usher_.relays_ += static_cast<std::size_t>(change);
        usher_.context_.listener.metrics().count_passed_on(change);
    }

    Usher& usher_;
};

void Usher::receive(net::Line line) {
    if (net::move_socket(line.socket, context_.loop)) context_.loop.spawn(usher(std::move(line)));
}

Task<> Usher::usher(net::Line line) try {
    const auto channel = std::make_shared<Channel>(context_.loop, std::move(line));
    const asio::ip::tcp::endpoint from = channel->line.socket.remote_endpoint();
    std::optional<Handshake> handshake(std::in_place, context_.listener.lobby(), net::origin_of(from.address()));
    channel->line.referral.refusal = handshake->refusal();
    channel->end_at(Clock::now() + net::handshake_limit);
    net::keep_latency_low(channel->line.socket);

    // Whatever is amiss, the client hears it from a session of this server.
    bool is_for_here = handshake->refusal().has_value();
    if (!is_for_here && !channel->line.web_socket) {
        const char first = co_await channel->peek();
        if (first == PeerLink::first_byte) {
            const auto link = co_await PeerLink::accept(channel, peers_.key());
            handshake.reset();
            co_return co_await errands_.serve(link);
        }
        is_for_here = channel->line.tls && !starts_as_tls({&first, 1});
    }
    if (!is_for_here) {
        const std::optional<v1::Hello> hello = co_await read_hello(*channel);
        channel->end_at(Time::max());
        if (hello) {
            const auto link = co_await direct(*hello, handshake->has_secrets(*hello), channel->line.referral);
            if (link) co_return co_await pass_on(channel, link, from);
        }
    }
    handshake.reset();
    context_.listener.admit(std::move(channel->line));
} catch (const std::runtime_error& error) {
    context_.log.debug("a connection ended before any session began: {}", error.what());
}

Task<std::optional<v1::Hello>> Usher::read_hello(Channel& client) const {
    std::string response;
    if (client.line.web_socket) client.line.web_socket->append_due(response);
    co_await client.establish();
    co_await client.write(std::move(response));

    const std::size_t limit = context_.options.admission.max_message_bytes;
    FrameReader frames(limit);
    net::WebSocket web_socket("");
    web_socket.set_limit(limit);
    std::string all;
    v1::ClientMessage message;
    for (bool is_whole = false; !is_whole && all.size() <= 2 * limit;) {
        const std::string bytes = co_await client.read();
        all += bytes;
        try {
            client.line.web_socket ? web_socket.feed(bytes) : frames.feed(bytes);
            const std::optional<std::string_view> first = client.line.web_socket ? web_socket.next() : frames.next();
            is_whole = first.has_value();
            if (first && !parse(*first, message)) message.Clear();
        } catch (const std::runtime_error&) {
            is_whole = true;
        }
    }
    client.put_back(all);
    if (message.has_hello()) co_return message.hello();
    client.line.referral.refusal = net::closing(v1::Close::MALFORMED, "a hello must be the first message");
    co_return std::nullopt;
}

Task<std::shared_ptr<PeerLink>> Usher::direct(const v1::Hello& hello, bool has_secrets, net::Referral& referral) {
    // Without the secrets it may still be resuming, but wakes no room and learns of no server.
    const std::string room = hello.room().empty() ? main_room : hello.room();
    const Finder::Found found = co_await finder_.search(room, has_secrets ? v1::Knock::WAKE : v1::Knock::FIND);
    if (found.kind != v1::Whereabouts::NOWHERE || !has_secrets) referral.if_absent = room_has_left();
    if (found.kind == v1::Whereabouts::UNKNOWN)
        referral.if_absent = net::closing(v1::Close::SERVER_FULL, finder_.explain_failure(room));
    if (found.kind != v1::Whereabouts::ELSEWHERE) co_return nullptr;

    if (hello.follows_redirects() && has_secrets) {
        referral.refusal = net::closing(v1::Close::ELSEWHERE, "the room is at " + found.server);
        referral.refusal->set_server(found.server);
    } else if (relays_ >= context_.options.admission.max_clients) {
        referral.refusal = net::closing(
            v1::Close::SERVER_FULL,
            fmt::format(
                "the server passes on all the clients that it may; try again, or raise its --max-clients from {}",
                relays_));
    }
    co_return referral.refusal ? nullptr : found.link;
}

Task<> Usher::pass_on(std::shared_ptr<Channel> client, std::shared_ptr<PeerLink> link,
                      const asio::ip::tcp::endpoint& from) {
    v1::PeerRequest request;
    v1::Passage& passage = *request.mutable_passage();
    passage.set_address(from.address().to_string());
    passage.set_port(from.port());
    passage.set_is_web_socket(client->line.web_socket != nullptr);
    co_await link->send(request, Clock::now() + peer_patience);
    const std::shared_ptr<Channel> server = link->take_channel();
    const auto relay = std::make_shared<Relay>(*this);
    context_.loop.spawn(Relay::pump(relay, client, server));
    context_.loop.spawn(Relay::pump(relay, server, client));
}

}  // namespace tautline::group
