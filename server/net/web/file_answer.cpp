#include "server/net/web/file_answer.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <string_view>

#include <fmt/format.h>

#include "server/net/lower_case.hpp"

namespace tautline::net {
namespace {

std::string content_type_of(const std::string& name) {
    static const std::map<std::string, std::string> types{
        {".avif", "image/avif"},     {".css", "text/css"},          {".csv", "text/csv"},
        {".gif", "image/gif"},       {".glb", "model/gltf-binary"}, {".htm", "text/html"},
        {".html", "text/html"},      {".ico", "image/x-icon"},      {".jpeg", "image/jpeg"},
        {".jpg", "image/jpeg"},      {".js", "text/javascript"},    {".json", "application/json"},
        {".m4a", "audio/mp4"},       {".map", "application/json"},  {".md", "text/plain"},
        {".mjs", "text/javascript"}, {".mp3", "audio/mpeg"},        {".mp4", "video/mp4"},
        {".ogg", "audio/ogg"},       {".otf", "font/otf"},          {".pdf", "application/pdf"},
        {".png", "image/png"},       {".svg", "image/svg+xml"},     {".ttf", "font/ttf"},
        {".txt", "text/plain"},      {".wasm", "application/wasm"}, {".wav", "audio/wav"},
        {".webm", "video/webm"},     {".webp", "image/webp"},       {".webmanifest", "application/manifest+json"},
        {".woff", "font/woff"},      {".woff2", "font/woff2"},      {".xml", "application/xml"}};
    const auto found = types.find(lower_case(name.substr(std::min(name.rfind('.'), name.size()))));
    if (found == types.end()) return "application/octet-stream";
    return found->second + (found->second.starts_with("text/") ? "; charset=utf-8" : "");
}

/// Safari plays no sound or film without ranges. This takes "bytes=FIRST-" and "bytes=FIRST-LAST" within the file, and
/// returns false for the rest, which RFC 9110 lets a server ignore.
bool narrow_to_range(FileSpan& span, const std::string& range) {
    constexpr std::string_view unit = "bytes=";
    if (!range.starts_with(unit)) return false;
    const char* end = range.data() + range.size();
    std::uint64_t first = 0;
    std::uint64_t last = UINT64_MAX;
    const auto [dash, error] = std::from_chars(range.data() + unit.size(), end, first);
    if (error != std::errc() || *dash != '-' || std::from_chars(dash + 1, end, last).ptr != end) return false;
    if (first > last || first >= span.size) return false;
    span.from = first;
    span.size = std::min(last, span.size - 1) - first + 1;
    return true;
}

}  // namespace

HttpResponse answer_with_file(OpenFile file, const struct stat& facts, const std::string& name,
                              const HttpRequest& request) {
    // Unlike the time of modification, that of the last change cannot be set back.
    const std::string tag = fmt::format("\"{:x}-{:x}-{:x}.{:x}\"", facts.st_ino, facts.st_size, facts.st_ctim.tv_sec,
                                        facts.st_ctim.tv_nsec);
    HttpResponse response{
        .content_type = content_type_of(name), .headers = {{"ETag", tag}, {"Accept-Ranges", "bytes"}}, .is_own = false};
    if (request.holds(tag)) {
        response.status = http_status::not_modified;
        return response;
    }
    FileSpan& span = response.rest;
    span = {std::make_shared<OpenFile>(std::move(file)), 0, static_cast<std::uint64_t>(facts.st_size)};
    const std::string wanted = request.header("if-range");
    if ((wanted.empty() || wanted == tag) && narrow_to_range(span, request.header("range"))) {
        response.status = http_status::partial_content;
        response.headers["Content-Range"] =
            fmt::format("bytes {}-{}/{}", span.from, span.from + span.size - 1, facts.st_size);
    }
    return response;
}

}  // namespace tautline::net
