#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "server/net/web/open_file.hpp"

// HTTP/1.1 as far as a page of files needs it: one request a connection, with no body.
namespace tautline::net {

/// Of a request's line and headers. Other programs on localhost share their cookies with this one.
constexpr std::size_t max_header_bytes = 32 * 1024;

namespace http_status {
constexpr int switching_protocols = 101;
constexpr int ok = 200;
constexpr int partial_content = 206;
constexpr int found = 302;
constexpr int not_modified = 304;
constexpr int bad_request = 400;
constexpr int forbidden = 403;
constexpr int not_found = 404;
constexpr int method_not_allowed = 405;
constexpr int upgrade_required = 426;
constexpr int headers_too_large = 431;
constexpr int unavailable = 503;
}  // namespace http_status

struct HttpRequest {
    std::string method;
    std::string path;                            ///< Without the query.
    std::map<std::string, std::string> headers;  ///< By their names in lower case. Repeats are joined by commas.
    bool wants_upgrade = false;                  ///< Its Connection header says so.
    std::string query{};                         ///< With its question mark.

    [[nodiscard]] std::string header(const std::string& name) const;  ///< Empty if there is none.
    [[nodiscard]] bool holds(const std::string& entity_tag) const;    ///< The sender has that version already.
};

struct HttpResponse {
    int status = http_status::ok;
    std::string body;
    std::string content_type = "text/plain; charset=utf-8";
    std::map<std::string, std::string> headers;
    FileSpan rest;  ///< Of the body, after `body`.

    /// False for a user's file, which gets no content security policy: only its author knows what it needs.
    bool is_own = true;

    /// With the headers that every answer has, and without `rest`.
    [[nodiscard]] std::string bytes(bool with_body = true) const;
};

/// Reads one request, however its bytes are cut up.
class RequestReader {
public:
    /// Call until there is a request or a refusal. What follows a request's headers is ignored.
    void feed(std::string_view bytes);

    [[nodiscard]] const HttpRequest* request() const { return request_ ? &*request_ : nullptr; }  ///< Null until whole.
    [[nodiscard]] const std::optional<HttpResponse>& refusal() const { return refusal_; }

private:
    /// Returns whether the headers have ended.
    bool gather(std::string_view bytes);
    void parse(bool is_whole);

    std::string head_;  ///< The request's line and headers so far.
    std::size_t bytes_read_ = 0;
    std::optional<HttpRequest> request_;
    std::optional<HttpResponse> refusal_;
};

}  // namespace tautline::net
