#include "server/net/web/http.hpp"

#include <cassert>

#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/status.hpp>

#include "server/net/lower_case.hpp"

namespace tautline::net {
namespace {

namespace beast = boost::beast::http;

using Parser = beast::request_parser<beast::empty_body>;

/// The page loads nothing from elsewhere, and runs nothing inline.
constexpr const char* own_policy =
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n";

constexpr const char* standing_headers =
    "Connection: close\r\n"
    "Cache-Control: no-cache\r\n"
    "Cross-Origin-Resource-Policy: same-origin\r\n"
    "Referrer-Policy: no-referrer\r\n"
    "X-Content-Type-Options: nosniff\r\n";

/// Beast takes any word for a method and any text for a target.
bool is_well_formed(const beast::request_header<>& head) {
    const std::string target(head.target());
    const bool is_target = target.starts_with('/') || target == "*" || target.find(':') != std::string::npos;
    return head.method() != beast::verb::unknown && is_target;
}

HttpRequest request_in(const Parser& parser) {
    const std::string target(parser.get().target());
    HttpRequest request{.method = std::string(parser.get().method_string()),
                        .path = target.substr(0, target.find('?')),
                        .wants_upgrade = parser.upgrade()};
    request.query = target.substr(request.path.size());
    for (const auto& field : parser.get()) {
        std::string& known = request.headers[lower_case(std::string(field.name_string()))];
        known += (known.empty() ? "" : ", ") + std::string(field.value());
    }
    return request;
}

}  // namespace

std::string HttpRequest::header(const std::string& name) const {
    const auto found = headers.find(name);
    return found != headers.end() ? found->second : "";
}

bool HttpRequest::holds(const std::string& entity_tag) const {
    const std::string held = header("if-none-match");
    return held == "*" || held.find(entity_tag) != std::string::npos;
}

std::string HttpResponse::bytes(bool with_body) const {
    const std::string reason(beast::obsolete_reason(static_cast<beast::status>(status)));
    std::string text = "HTTP/1.1 " + std::to_string(status) + ' ' + reason + "\r\n";
    for (const auto& [name, value] : headers) text.append(name).append(": ").append(value).append("\r\n");
    if (status == http_status::switching_protocols) return text + "\r\n";
    if (is_own) text += own_policy;
    if (status == http_status::not_modified) return text + standing_headers + "\r\n";
    text += "Content-Type: " + content_type + "\r\nContent-Length: " + std::to_string(body.size() + rest.size) + "\r\n";
    return text + standing_headers + "\r\n" + (with_body ? body : "");
}

void RequestReader::feed(std::string_view bytes) {
    if (request_ || refusal_) return;
    assert(bytes_read_ < max_header_bytes);
    bytes = bytes.substr(0, max_header_bytes - bytes_read_);
    bytes_read_ += bytes.size();
    const bool is_first = head_.empty();
    const bool is_whole = gather(bytes);
    const bool is_full = bytes_read_ == max_header_bytes;

    // The first bytes are parsed too, so that a client that speaks another protocol is told at once. Parsing after
    // every piece would let one that sends a byte at a time cost the square of its length.
    if (is_first || is_whole || is_full) parse(is_whole);
    if (is_full && !request_ && !refusal_) {
        refusal_ = {http_status::headers_too_large,
                    "The request's headers are over " + std::to_string(max_header_bytes) + " bytes.\n"};
    }
}

// RFC 9112 lets a server skip empty lines before a request, and take a bare LF for CRLF, as `echo` and `nc` send it.
// Beast does neither.
bool RequestReader::gather(std::string_view bytes) {
    for (const char byte : bytes) {
        if (head_.empty() && (byte == '\r' || byte == '\n')) continue;
        if (byte == '\n' && !head_.ends_with('\r')) head_ += '\r';
        head_ += byte;
        if (head_.ends_with("\r\n\r\n")) return true;
    }
    return false;
}

void RequestReader::parse(bool is_whole) {
    Parser parser;
    parser.header_limit(2 * max_header_bytes + 1);  // Beyond what `gather` can make, so that only our limit applies.
    parser.skip(true);                              // The body, whatever length it claims.
    boost::beast::error_code error;
    parser.put(boost::asio::buffer(head_), error);
    if (error == beast::error::need_more && !is_whole) return;
    if (error || !is_well_formed(parser.get())) {
        refusal_ = {http_status::bad_request, "This is the port for browsers, and that was not HTTP.\n"};
    } else {
        request_ = request_in(parser);
    }
}

}  // namespace tautline::net
