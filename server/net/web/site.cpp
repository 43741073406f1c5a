#include "server/net/web/site.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <tautline/printable.hpp>

#include "server/net/lower_case.hpp"

namespace tautline::net {
namespace {

constexpr std::size_t web_socket_key_length = 24;

/// The proof of RFC 6455 that the server has understood the request.
std::string accept_key(const std::string& key) {
    const std::string salted = key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
    std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
    EVP_Digest(salted.data(), salted.size(), digest.data(), nullptr, EVP_sha1(), nullptr);
    std::array<unsigned char, 2 * SHA_DIGEST_LENGTH> text{};
    const int size = EVP_EncodeBlock(text.data(), digest.data(), SHA_DIGEST_LENGTH);
    return {text.begin(), text.begin() + size};
}

/// The "host:port" of "scheme://host:port". Empty if it has another form.
std::string authority_of(const std::string& origin) {
    if (!origin.starts_with("http://") && !origin.starts_with("https://")) return "";
    const std::string authority = origin.substr(origin.find("//") + 2);
    return authority.find('/') == std::string::npos ? authority : "";
}

bool names_loopback(const std::string& authority) {
    if (authority.starts_with("[::1]")) return true;
    const std::string host = authority.substr(0, authority.find(':'));
    return host == "localhost" || host.ends_with(".localhost") ||
           (host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos);
}

}  // namespace

Site::Site(WebOptions options, bool loopback_only, Lobby& lobby)
    : options_(std::move(options)), loopback_only_(loopback_only), lobby_(lobby) {
    std::string& prefix = options_.prefix;
    if (prefix.ends_with('/')) prefix.pop_back();
    const auto is_plain = [](unsigned char c) { return c > ' ' && c <= '~' && c != '?' && c != '#'; };
    if ((!prefix.empty() && !prefix.starts_with('/')) || !std::ranges::all_of(prefix, is_plain)) {
        throw std::invalid_argument("the web's prefix must be a path such as /tautline, not \"" + printable(prefix) +
                                    '"');
    }
    for (std::string& origin : options_.origins) {
        if (origin.ends_with('/')) origin.pop_back();
        origin = lower_case(origin);
        if (!authority_of(origin).empty()) continue;
        throw std::invalid_argument("an origin must be like https://example.org, not \"" + printable(origin) + '"');
    }
}

HttpResponse Site::answer(const HttpRequest& request, bool lacks_tls) {
    if (request.method != "GET" && request.method != "HEAD") {
        return {.status = http_status::method_not_allowed,
                .body = "Only GET and HEAD work here.\n",
                .headers = {{"Allow", "GET, HEAD"}}};
    }
    std::string path = request.path;
    const std::string& prefix = options_.prefix;
    if (path == prefix) return {.status = http_status::found, .headers = {{"Location", prefix + '/'}}};
    if (path.starts_with(prefix + '/')) path.erase(0, prefix.size());

    if (path == "/healthz") {
        return storage_fails() ? HttpResponse{http_status::unavailable, "The data folder cannot be written.\n"}
                               : HttpResponse{http_status::ok, "ok\n"};
    }
    if (lacks_tls) return {http_status::bad_request, "This server uses TLS. Put https:// before its address.\n"};
    if (path == "/ws") return upgrade(request);
    if (path == "/metrics") {
        return {http_status::ok, lobby_.metrics.text(lobby_.roster.present(), lobby_.rooms.size(), storage_fails()),
                "text/plain; version=0.0.4; charset=utf-8"};
    }
    const auto file = path.starts_with('/') ? options_.files.find(path.substr(1)) : options_.files.end();
    if (file != options_.files.end()) return {http_status::ok, file->second.bytes, file->second.content_type};
    return {http_status::not_found, path == "/" ? "This server was built without its page.\n" : "Nothing is here.\n"};
}

HttpResponse Site::upgrade(const HttpRequest& request) const {
    const std::string key = request.header("sec-websocket-key");
    if (request.method != "GET" || !request.wants_upgrade || lower_case(request.header("upgrade")) != "websocket" ||
        request.header("sec-websocket-version") != "13" || key.size() != web_socket_key_length) {
        return {.status = http_status::upgrade_required,
                .body = "This is for WebSockets. A proxy must pass on the headers Upgrade and Connection.\n",
                .headers = {{"Upgrade", "websocket"}, {"Sec-WebSocket-Version", "13"}}};
    }
    if (!may_connect(request)) {
        return {http_status::forbidden, "A page from " + printable(request.header("origin")) +
                                            " may not connect; the server's --web-origin allows it.\n"};
    }
    return {
        .status = http_status::switching_protocols,
        .headers = {{"Upgrade", "websocket"}, {"Connection", "Upgrade"}, {"Sec-WebSocket-Accept", accept_key(key)}}};
}

bool Site::may_connect(const HttpRequest& request) const {
    if (!request.headers.contains("origin")) return true;  // Only browsers send it, and only they act for strangers.
    const std::string origin = lower_case(request.header("origin"));
    if (std::ranges::count(options_.origins, origin) > 0) return true;
    const std::string authority = authority_of(origin);
    // Any site can point its own name at 127.0.0.1, and its page then has the same origin as this one.
    if (authority.empty() || (loopback_only_ && !names_loopback(authority))) return false;
    return authority == lower_case(request.header("host")) ||
           authority == lower_case(request.header("x-forwarded-host"));
}

}  // namespace tautline::net
