#include "server/scene/text.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>

#include <fmt/format.h>

#include "server/scene/fault.hpp"
#include "server/scene/utf8.hpp"

namespace tautline::scene {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view no_break_space = "\xC2\xA0";

/// The name of the encoding, or null for UTF-8. JSON starts with ASCII, so without a mark the zero bytes tell.
const char* wide_encoding_of(std::string_view text) {
    if (text.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
    if (text.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
    if (text.starts_with("\xFF\xFE"sv)) return "UTF-16LE";
    if (text.starts_with("\xFE\xFF"sv)) return "UTF-16BE";
    std::string zeros(text.substr(0, 4));
    for (char& c : zeros) c = c == '\0' ? '0' : 'x';
    if (zeros == "x000") return "UTF-32LE";
    if (zeros == "000x") return "UTF-32BE";
    if (zeros == "x0x0") return "UTF-16LE";
    if (zeros == "0x0x") return "UTF-16BE";
    return nullptr;
}

void convert_from(const char* encoding, std::string& text) {
    iconv_t opened = iconv_open("UTF-8", encoding);
    if (opened == reinterpret_cast<iconv_t>(-1)) {  // NOLINT(performance-no-int-to-ptr): how iconv reports failure.
        throw TextFault(0, fmt::format("this system cannot read {}; save the file as UTF-8", encoding));
    }
    const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);

    std::string wide;
    wide.swap(text);
    char* in = wide.data();
    std::size_t in_left = wide.size();
    std::array<char, 16'384> chunk{};
    while (in_left > 0) {
        char* out = chunk.data();
        std::size_t out_left = chunk.size();
        const bool stopped = iconv(converter.get(), &in, &in_left, &out, &out_left) == static_cast<std::size_t>(-1);
        const int reason = stopped ? errno : 0;
        text.append(chunk.data(), chunk.size() - out_left);
        if (reason == EINVAL) throw TextFault(text.size(), "the file ends within a character; it is cut off");
        if (reason != 0 && reason != E2BIG) {
            throw TextFault(text.size(), fmt::format("this is not valid {}; save the file as UTF-8", encoding));
        }
    }
}

/// Where the string that opens at `start` ends. A broken one ends with its line, and the parser reports it.
std::size_t end_of_string(std::string_view text, std::size_t start) {
    for (std::size_t at = start + 1; at < text.size(); ++at) {
        if (text[at] == '"' || text[at] == '\n') return at + 1;
        if (text[at] == '\\') ++at;
    }
    return text.size();
}

/// Where the comment or odd space at `start` ends; `start` if there is none.
std::size_t end_of_extra(std::string_view text, std::size_t start) {
    const std::string_view rest = text.substr(start);
    if (rest.starts_with(no_break_space)) return start + no_break_space.size();
    if (rest.starts_with("//")) return std::min(text.find_first_of("\r\n", start), text.size());
    if (!rest.starts_with("/*")) return start;
    const std::size_t close = text.find("*/", start + 2);
    if (close == std::string_view::npos) throw TextFault(start, "this comment is never closed with */");
    return close + 2;
}

bool is_line_break(char c) { return c == '\n' || c == '\r'; }

}  // namespace

void convert_to_utf8(std::string& text) {
    if (const char* encoding = wide_encoding_of(text)) convert_from(encoding, text);
    std::size_t marks_end = 0;  // A file that has been through two tools can have two.
    while (std::string_view(text).substr(marks_end).starts_with(byte_order_mark)) marks_end += byte_order_mark.size();
    text.erase(0, marks_end);

    // The parser would take a zero byte for the end, and miss whatever follows.
    if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
        throw TextFault(zero, "found a zero byte; the file is damaged or is not text");
    }
}

void blank_out_extras(std::string& text) {
    char previous = '[';  // The latest character that is neither space nor comment.
    std::size_t comma_after_value = std::string_view::npos;
    for (std::size_t at = 0; at < text.size();) {
        const char c = text[at];
        const std::size_t extra_end = c == '/' || c == no_break_space[0] ? end_of_extra(text, at) : at;
        if (extra_end > at) {
            for (; at < extra_end; ++at) text[at] = is_line_break(text[at]) ? text[at] : ' ';
        } else if (c == ' ' || c == '\t' || is_line_break(c)) {
            ++at;
        } else {
            if ((c == ']' || c == '}') && comma_after_value != std::string_view::npos) text[comma_after_value] = ' ';
            comma_after_value =
                c == ',' && "[{,:"sv.find(previous) == std::string_view::npos ? at : std::string_view::npos;
            previous = c;
            at = c == '"' ? end_of_string(text, at) : at + 1;
        }
    }
}

TextPosition position_of(std::size_t offset, std::string_view text) {
    TextPosition position;
    char previous = '\0';
    for (const char c : text.substr(0, offset)) {
        if (is_line_break(c)) {
            if (c != '\n' || previous != '\r') ++position.line;
            position.column = 1;
        } else if (!is_continuation_byte(c)) {
            ++position.column;
        }
        previous = c;
    }
    return position;
}

}  // namespace tautline::scene
