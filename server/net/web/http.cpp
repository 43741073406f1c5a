#include "server/net/web/http.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include <http_parser.h>

namespace tautline::net {
namespace {

/// The page loads nothing from elsewhere, and runs nothing inline.
constexpr const char* standing_headers =
    "Connection: close\r\n"
    "Cache-Control: no-cache\r\n"
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n"
    "Cross-Origin-Resource-Policy: same-origin\r\n"
    "Referrer-Policy: no-referrer\r\n"
    "X-Content-Type-Options: nosniff\r\n";

}  // namespace

std::string lower_case(std::string text) {
    std::ranges::transform(text, text.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    return text;
}

std::string HttpRequest::header(const std::string& name) const {
    const auto found = headers.find(name);
    return found != headers.end() ? found->second : "";
}

std::string HttpResponse::bytes(bool with_body) const {
    std::string text =
        "HTTP/1.1 " + std::to_string(status) + ' ' + http_status_str(static_cast<http_status>(status)) + "\r\n";
    for (const auto& [name, value] : headers) text.append(name).append(": ").append(value).append("\r\n");
    if (status == HTTP_STATUS_SWITCHING_PROTOCOLS) return text + "\r\n";
    text += "Content-Type: " + content_type + "\r\nContent-Length: " + std::to_string(body.size()) + "\r\n";
    return text + standing_headers + "\r\n" + (with_body ? body : "");
}

struct RequestReader::Parser {
    static Parser& of(http_parser* parser) { return *static_cast<Parser*>(parser->data); }

    Parser() {
        http_parser_init(&state, HTTP_REQUEST);
        state.data = this;
        settings.on_url = [](http_parser* parser, const char* at, std::size_t size) {
            of(parser).request.path.append(at, size);
            return 0;
        };
        settings.on_header_field = [](http_parser* parser, const char* at, std::size_t size) {
            of(parser).end_header();
            of(parser).name.append(at, size);
            return 0;
        };
        settings.on_header_value = [](http_parser* parser, const char* at, std::size_t size) {
            std::optional<std::string>& text = of(parser).value;
            (text ? *text : text.emplace()).append(at, size);
            return 0;
        };
        settings.on_headers_complete = [](http_parser* parser) {
            of(parser).end_request();
            http_parser_pause(parser, 1);  // Whatever follows is of no interest.
            return 0;
        };
    }

    void end_header() {
        if (!value) return;
        std::string& known = request.headers[lower_case(std::exchange(name, {}))];
        known += (known.empty() ? "" : ", ") + *std::exchange(value, std::nullopt);
    }

    void end_request() {
        end_header();
        request.method = http_method_str(static_cast<http_method>(state.method));
        request.path.erase(std::min(request.path.find('?'), request.path.size()));
        request.wants_upgrade = state.upgrade != 0;
        whole = true;
    }

    http_parser state{};
    http_parser_settings settings{};
    HttpRequest request;
    std::string name;
    std::optional<std::string> value;
    bool whole = false;
};

RequestReader::RequestReader() : parser_(std::make_unique<Parser>()) {}
RequestReader::~RequestReader() = default;

void RequestReader::feed(std::string_view bytes) {
    if (refusal_ || parser_->whole || bytes.empty()) return;
    bytes = bytes.substr(0, max_header_bytes - bytes_read_);
    bytes_read_ += bytes.size();
    http_parser_execute(&parser_->state, &parser_->settings, bytes.data(), bytes.size());
    if (parser_->whole) return;
    if (parser_->state.http_errno != HPE_OK) {
        refusal_ = {HTTP_STATUS_BAD_REQUEST, "This is the port for browsers, and that was not HTTP.\n"};
    } else if (bytes_read_ == max_header_bytes) {
        refusal_ = {HTTP_STATUS_REQUEST_HEADER_FIELDS_TOO_LARGE,
                    "The request's headers are over " + std::to_string(max_header_bytes) + " bytes.\n"};
    }
}

const HttpRequest* RequestReader::request() const { return parser_->whole ? &parser_->request : nullptr; }

}  // namespace tautline::net
