#include <algorithm>
#include <tuple>

#include "common/protocol/protocol_error.hpp"
#include "server/net/web/site.hpp"
#include "server/net/web/web_socket.hpp"
#include "tests/fuzz/host.hpp"
#include "tests/fuzz/targets.hpp"

namespace tautline::fuzz {
namespace {

constexpr std::size_t read_bytes = 61;  // Small and odd, so that frames are cut at every kind of place.

/// Feeds it a byte at a time until it has a verdict, and returns what follows.
std::string_view read_request(net::RequestReader& reader, std::string_view stream) {
    for (; !stream.empty() && reader.request() == nullptr && !reader.refusal(); stream.remove_prefix(1))
        reader.feed(stream.substr(0, 1));
    return stream;
}

bool same_request(const net::HttpRequest* a, const net::HttpRequest* b) {
    if (a == nullptr || b == nullptr) return a == b;
    return std::tie(a->method, a->path, a->headers, a->wants_upgrade) ==
           std::tie(b->method, b->path, b->headers, b->wants_upgrade);
}

void check_response(const net::HttpResponse& response) {
    const std::string head = response.bytes(false);
    require(head.starts_with("HTTP/1.1 ") && head.find("\r\n\r\n") == head.size() - 4, "a response must have one head");
    require(std::ranges::count(head, '\n') == std::ranges::count(head, '\r'), "a response's lines must end in CRLF");
}

void take_messages(net::WebSocket& socket, Host& host, std::string_view bytes) {
    const std::size_t limit = host.session.max_message_bytes();
    try {
        socket.set_limit(limit);
        socket.feed(bytes);
        while (const std::optional<std::string_view> message = socket.next()) {
            require(message->size() <= limit, "a message must keep to the limit");
            host.session.receive(*message, host.now);
        }
    } catch (const net::WebSocketError& error) {
        host.session.close(v1::Close::MALFORMED, error.what());
    } catch (const ProtocolError& error) {
        host.session.close(v1::Close::MESSAGE_TOO_LARGE, error.what());
    }
}

/// Returns how many commands applied.
std::size_t converse(Host& host, const std::string& response, std::string_view stream) {
    net::WebSocket socket(response);
    std::string sent;
    std::size_t accepted = 0;
    for (std::size_t at = 0; at < stream.size() && !host.session.close_reason(); at += read_bytes) {
        take_messages(socket, host, stream.substr(at, read_bytes));
        accepted += host.apply_commands();
        socket.append_due(sent);
        while (const std::optional<std::string> message = host.session.take_outgoing()) socket.append(sent, *message);
    }
    socket.append_close(sent);
    require(sent.starts_with(response), "the upgrade's answer must go out first");
    require(socket.closed(), "a WebSocket must be able to close");
    return accepted;
}

}  // namespace

Reach run_web(std::string_view stream) {
    net::RequestReader reader;
    const std::string_view rest = read_request(reader, stream);
    net::RequestReader at_once;
    at_once.feed(stream);
    require(same_request(reader.request(), at_once.request()), "a request must not depend on how it is cut up");
    if (reader.refusal()) check_response(*reader.refusal());
    if (reader.request() == nullptr) return {};

    Host host;
    net::Site site({.prefix = "/lab", .files = {{"", {"text/html", "the page"}}}}, true, *host.lobby);
    const net::HttpResponse response = site.answer(*reader.request());
    check_response(response);
    if (response.status == net::http_status::switching_protocols) return {converse(host, response.bytes(), rest)};
    return {response.status == net::http_status::ok ? 1U : 0U};
}

}  // namespace tautline::fuzz
