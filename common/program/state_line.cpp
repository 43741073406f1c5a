#include "common/program/state_line.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <nlohmann/json.hpp>

namespace tautline {
namespace {

template <class Number>
void append_digits(std::string& out, Number value) {
    std::array<char, 32> digits{};  // The longest double takes 24.
    const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
    out.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

bool needs_no_escape(char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; }

/// JSON allows DEL and U+0080 to U+009F unescaped, but terminals obey them.
bool has_high_control(std::string_view text) {
    unsigned char previous = 0;
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        if (byte == 0x7F || (previous == 0xC2 && byte < 0xA0)) return true;
        previous = byte;
    }
    return false;
}

}  // namespace

void append_json_number(std::string& out, double value) {
    if (!std::isfinite(value)) {
        out += "null";
        return;
    }
    const std::size_t start = out.size();
    append_digits(out, value);
    // Many readers take "-0" for an integer and lose its sign.
    if (value == std::trunc(value) && out.find('e', start) == std::string::npos) out += ".0";
}

void append_json_vector(std::string& out, Vec2 value) {
    out += '[';
    append_json_number(out, value.x);
    out += ',';
    append_json_number(out, value.y);
    out += ']';
}

void append_json_string(std::string& out, std::string_view text) {
    if (std::ranges::all_of(text, needs_no_escape)) {
        out += '"';
        out += text;
        out += '"';
        return;
    }
    const bool ascii_only = has_high_control(text);
    out += nlohmann::json(text).dump(-1, ' ', ascii_only, nlohmann::json::error_handler_t::replace);
}

void append_json_identity(std::string& out, std::uint64_t id, std::string_view name) {
    out += R"("id":)";
    append_digits(out, id);
    out += R"(,"name":)";
    if (name.empty()) {
        out += "null";
    } else {
        append_json_string(out, name);
    }
}

void StateLine::begin(std::uint64_t tick, double time) {
    text_ = R"({"tick":)";
    append_digits(text_, tick);
    text_ += R"(,"time":)";
    append_json_number(text_, time);
    text_ += R"(,"bodies":[)";
    in_bodies_ = true;
}

void StateLine::add_body(BodyId id, std::string_view name, Vec2 position, Vec2 velocity) {
    if (text_.back() != '[') text_ += ',';
    text_ += '{';
    append_json_identity(text_, number(id), name);
    text_ += R"(,"position":)";
    append_json_vector(text_, position);
    text_ += R"(,"velocity":)";
    append_json_vector(text_, velocity);
    text_ += '}';
}

void StateLine::add_member(std::string_view key, std::string_view json) {
    close_bodies();
    text_ += ',';
    append_json_string(text_, key);
    text_ += ':';
    text_ += json;
}

void StateLine::add_routes(std::span<const StringRoute> routes) {
    add_member("routes", "[");
    for (const StringRoute& route : routes) {
        text_ += text_.back() == '[' ? R"({"id":)" : R"(,{"id":)";
        append_digits(text_, number(route.id));
        text_ += R"(,"length":)";
        append_json_number(text_, route.length);
        text_ += R"(,"over":[)";
        for (const Wrap& wrap : route.over) {
            text_ += text_.back() == '[' ? R"({"body":)" : R"(,{"body":)";
            append_digits(text_, number(wrap.body));
            text_ += wrap.turn == Turn::cw ? R"(,"turn":"cw","angle":)" : R"(,"turn":"ccw","angle":)";
            append_json_number(text_, wrap.angle);
            text_ += '}';
        }
        text_ += "]}";
    }
    text_ += ']';
}

std::string_view StateLine::finish() {
    close_bodies();
    text_ += "}\n";
    return text_;
}

void StateLine::close_bodies() {
    if (in_bodies_) text_ += ']';
    in_bodies_ = false;
}

}  // namespace tautline
