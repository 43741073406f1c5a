#include "server/net/web/site.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>
#include <tautline/printable.hpp>

#include "server/net/lower_case.hpp"
#include "server/net/web/digest.hpp"

namespace tautline::net {
namespace {

constexpr std::size_t web_socket_key_length = 24;

/// The proof of RFC 6455 that the server has understood the request.
std::string accept_key(const std::string& key) {
    return base64_digest(key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11", EVP_sha1());
}

}  // namespace

Site::Site(WebOptions options, bool loopback_only, Lobby& lobby)
    : prefix_(std::move(options.prefix)),
      origins_(options.origins, loopback_only || names_loopback(options.published_on)),
      lobby_(lobby) {
    if (prefix_.ends_with('/')) prefix_.pop_back();
    const auto is_plain = [](unsigned char c) { return c > ' ' && c <= '~' && c != '?' && c != '#'; };
    if ((!prefix_.empty() && !prefix_.starts_with('/')) || !std::ranges::all_of(prefix_, is_plain)) {
        throw std::invalid_argument("the web's prefix must be a path such as /tautline, not \"" + printable(prefix_) +
                                    '"');
    }
    for (auto& [name, file] : options.files) add(name, std::move(file));
    if (!options.folder.empty()) folder_.emplace(options.folder);
}

HttpResponse Site::answer(const HttpRequest& request, bool lacks_tls) {
    if (request.method != "GET" && request.method != "HEAD") {
        return {.status = http_status::method_not_allowed,
                .body = "Only GET and HEAD work here.\n",
                .headers = {{"Allow", "GET, HEAD"}}};
    }
    std::string path = request.path;
    if (path == prefix_)
        return {.status = http_status::found, .headers = {{"Location", prefix_ + '/' + request.query}}};
    if (path.starts_with(prefix_ + '/')) path.erase(0, prefix_.size());

    if (path == "/healthz") return health();
    if (path == "/readyz") return readiness();
    if (lacks_tls) return {http_status::bad_request, "This server uses TLS. Put https:// before its address.\n"};
    if (path == "/ws") return upgrade(request);
    if (path == "/metrics") {
        const std::scoped_lock lock(lobby_.mutex);
        return {http_status::ok, lobby_.metrics.text(lobby_.roster.present(), rooms_by_health(), storage_fails()),
                "text/plain; version=0.0.4; charset=utf-8"};
    }
    const auto file = path.starts_with('/') ? files_.find(path.substr(1)) : files_.end();
    if (file != files_.end()) return file->second.answer(request);
    if (folder_) return folder_->answer(path, request);
    return {http_status::not_found, path == "/" ? "This server was built without its page.\n" : "Nothing is here.\n"};
}

HttpResponse Site::upgrade(const HttpRequest& request) const {
    if (!origins_.allow(request)) {
        return {http_status::forbidden, "A page from " + printable(page_origin(request)) +
                                            " may not connect; the server's --web-origin allows it.\n"};
    }
    const std::string key = request.header("sec-websocket-key");
    if (request.method != "GET" || !request.wants_upgrade || lower_case(request.header("upgrade")) != "websocket" ||
        request.header("sec-websocket-version") != "13" || key.size() != web_socket_key_length) {
        return {.status = http_status::upgrade_required,
                .body = "This is for WebSockets. A proxy must pass on the headers Upgrade and Connection.\n",
                .headers = {{"Upgrade", "websocket"}, {"Sec-WebSocket-Version", "13"}}};
    }
    return {
        .status = http_status::switching_protocols,
        .headers = {{"Upgrade", "websocket"}, {"Connection", "Upgrade"}, {"Sec-WebSocket-Accept", accept_key(key)}}};
}

HttpResponse Site::health() const {
    const std::scoped_lock lock(lobby_.mutex);
    // A restart would not bring the database back.
    if (storage_fails() && lobby_.group) return {http_status::ok, "Serving, but the database cannot be written.\n"};
    if (storage_fails()) return {http_status::unavailable, "The data folder cannot be written.\n"};
    const RoomsByHealth rooms = rooms_by_health();
    const std::size_t stuck = rooms[v1::RoomStatus::STUCK];
    const std::size_t failed = rooms[v1::RoomStatus::FAILED];
    if (stuck + failed == 0) return {http_status::ok, "ok\n"};
    // Still 200, since one room must not get the server restarted under all the others.
    return {http_status::ok, fmt::format("Serving, but some rooms are not: {} stuck, {} failed.\n", stuck, failed)};
}

HttpResponse Site::readiness() const {
    const std::scoped_lock lock(lobby_.mutex);
    if (lobby_.group && lobby_.group->is_draining) return {http_status::unavailable, "The server is stopping.\n"};
    if (storage_fails()) return {http_status::unavailable, "Rooms cannot be stored.\n"};
    return {http_status::ok, "ready\n"};
}

RoomsByHealth Site::rooms_by_health() const {
    RoomsByHealth rooms{};
    for (const auto& [name, room] : lobby_.rooms) ++rooms.at(room->status().health());
    return rooms;
}

}  // namespace tautline::net
