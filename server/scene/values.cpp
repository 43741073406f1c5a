#include "server/scene/values.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tautline/printable.hpp>

#include "server/scene/utf8.hpp"
#include "server/scene/wording.hpp"

namespace tautline::scene::values {
namespace {

using json::Node;
using Kind = Node::Kind;

std::string describe(const Node& node) {
    switch (node.kind) {
        case Kind::null:
            return "null";
        case Kind::boolean:
            return node.boolean ? "true" : "false";
        case Kind::number:
            return fmt::format("{}", node.number);
        case Kind::text:
            return "the text " + in_quotes(node.text);
        case Kind::list:
            return node.size == 0 ? "an empty list" : fmt::format("a list of {}", node.size);
        case Kind::object:
            break;
    }
    return "an object";
}

bool is_whole_number(const Node& node) { return node.kind == Kind::number && node.number == std::trunc(node.number); }

/// [1,5, 2] is valid JSON, but whoever wrote it meant [1.5, 2].
bool may_have_decimal_commas(const Node& list) {
    return list.kind == Kind::list && (list.size == 3 || list.size == 4) &&
           std::ranges::count_if(list.children, is_whole_number) >= 2;
}

}  // namespace

WrongValue::WrongValue(const std::string& wanted, const Node& found)
    : std::runtime_error("must be " + wanted + ", not " + describe(found)) {}

double number(const Node& node) {
    if (node.kind == Kind::text) throw WrongValue("a number without quotes, such as 0.5", node);
    if (node.kind != Kind::number) throw WrongValue("a number", node);
    return node.number;
}

std::size_t count(const Node& node, std::size_t least, std::size_t most) {
    if (!is_whole_number(node) || node.number < static_cast<double>(least) || node.number > static_cast<double>(most)) {
        throw WrongValue(fmt::format("a whole number from {} to {}", least, most), node);
    }
    return static_cast<std::size_t>(node.number);
}

bool boolean(const Node& node) {
    if (node.kind != Kind::boolean) throw WrongValue("true or false", node);
    return node.boolean;
}

Vec2 vector(const Node& node) {
    if (may_have_decimal_commas(node)) {
        throw WrongValue(fmt::format(
            "must be two numbers [x, y], not {}; write a decimal point, not a decimal comma, as in [1.5, 2]",
            node.size));
    }
    if (node.kind != Kind::list || node.size != 2) throw WrongValue("two numbers [x, y]", node);
    if (node.children.size() != 2) throw WrongValue("must be two numbers [x, y], not a list of objects");
    for (const Node& coordinate : node.children) {
        if (coordinate.kind != Kind::number)
            throw WrongValue("must be two numbers [x, y], but holds " + describe(coordinate));
    }
    return {node.children[0].number, node.children[1].number};
}

Turn turn(const Node& node) {
    for (const Turn way : {Turn::cw, Turn::ccw}) {
        if (node.text == word_for(way)) return way;
    }
    throw WrongValue(R"("cw" (clockwise) or "ccw" (anticlockwise))", node);
}

Anchor anchor(const Node& node) {
    const auto found = std::ranges::find(anchor_names, node.text);
    if (found != anchor_names.end()) return static_cast<Anchor>(found - anchor_names.begin());
    throw WrongValue(fmt::format(R"(one of "{}")", fmt::join(anchor_names, R"(", ")")), node);
}

Groups groups(const Node& node) {
    const std::string wanted = fmt::format("a list of groups from 0 to {}, such as [1, 2]", Groups::count - 1);
    if (node.kind != Kind::list || node.children.size() != node.size) throw WrongValue(wanted, node);
    Groups all;
    for (const Node& group : node.children) {
        if (!is_whole_number(group) || group.number < 0 || group.number >= Groups::count)
            throw WrongValue("must be " + wanted + ", but holds " + describe(group));
        all |= {static_cast<std::size_t>(group.number)};
    }
    return all;
}

std::uint32_t color(const Node& node) {
    std::string digits = node.text.starts_with('#') ? node.text.substr(1) : "";
    if (digits.size() == 3) digits = {digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]};
    std::uint32_t rgb = 0;
    const char* end = digits.data() + digits.size();
    if (digits.size() != 6 || std::from_chars(digits.data(), end, rgb, 16).ptr != end) {
        throw WrongValue(R"(a colour such as "#e8833a" or "#e83")", node);
    }
    return rgb;
}

std::string text(const Node& node, std::size_t max_length) {
    if (node.kind != Kind::text) throw WrongValue("text in double quotes", node);
    if (const std::size_t length = count_characters(node.text); length > max_length) {
        throw WrongValue(fmt::format("must be at most {} characters long, not {}", max_length, length));
    }
    if (printable(node.text) != node.text) throw WrongValue("one line without control characters", node);
    return node.text;
}

std::string name(const Node& node, std::size_t max_length) {
    if (node.kind == Kind::text && node.text.empty()) throw WrongValue("must not be empty");
    return text(node, max_length);
}

}  // namespace tautline::scene::values
