#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

// HTTP/1.1 as far as a page of fixed files needs it: one request a connection, with no body.
namespace tautline::net {

/// Of a request's line and headers. Other programs on localhost share their cookies with this one.
constexpr std::size_t max_header_bytes = 32 * 1024;

struct HttpRequest {
    std::string method;
    std::string path;                            ///< Without the query.
    std::map<std::string, std::string> headers;  ///< By their names in lower case. Repeats are joined by commas.
    bool wants_upgrade = false;

    [[nodiscard]] std::string header(const std::string& name) const;  ///< Empty if there is none.
};

struct HttpResponse {
    int status = 200;
    std::string body;
    std::string content_type = "text/plain; charset=utf-8";
    std::map<std::string, std::string> headers;

    /// With the headers that every answer has.
    [[nodiscard]] std::string bytes(bool with_body = true) const;
};

/// Reads one request, however its bytes are cut up.
class RequestReader {
public:
    RequestReader();
    RequestReader(const RequestReader&) = delete;
    RequestReader& operator=(const RequestReader&) = delete;
    ~RequestReader();

    /// Call until there is a request or a refusal.
    void feed(std::string_view bytes);

    [[nodiscard]] const HttpRequest* request() const;  ///< Null until it is whole.
    [[nodiscard]] const std::optional<HttpResponse>& refusal() const { return refusal_; }

private:
    struct Parser;
    std::unique_ptr<Parser> parser_;
    std::size_t bytes_read_ = 0;
    std::optional<HttpResponse> refusal_;
};

[[nodiscard]] std::string lower_case(std::string text);

}  // namespace tautline::net
