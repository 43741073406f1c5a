#include <tautline/values.hpp>

#include <array>
#include <charconv>
#include <string_view>

namespace tautline {
namespace {

constexpr int shown_digits = 15;  // A double has at least as many, so 0.1 + 0.2 shows as 0.3.

/// A label can name a long text many times over. Once it is this long, each further value shows as an ellipsis.
constexpr std::size_t max_filled_bytes = 1024;

/// Adds the names that it meets to `names`.
std::optional<std::string> fill_in(std::string_view text, const Values& values, std::vector<std::string>& names) {
    std::string filled;
    while (!text.empty()) {
        const std::size_t end = text.front() == '{' ? text.find_first_of("{}", 1) : std::string_view::npos;
        if (end == std::string_view::npos || end == 1 || text[end] != '}') {
            filled += text.front();
            text.remove_prefix(text.starts_with("{{") || text.starts_with("}}") ? 2 : 1);
            continue;
        }
        const auto value = values.find(names.emplace_back(text.substr(1, end - 1)));
        if (value == values.end()) return std::nullopt;
        filled += filled.size() < max_filled_bytes ? text_of(value->second) : "…";
        text.remove_prefix(end + 1);
    }
    return filled;
}

}  // namespace

std::string text_of(const Value& value) {
    if (const auto* text = std::get_if<std::string>(&value)) return *text;
    if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
    std::array<char, 32> digits{};
    const double number = std::get<double>(value) + 0.0;  // Never -0.
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number,
                                         std::chars_format::general, shown_digits)
                               .ptr};
}

std::optional<std::string> text_of(const LabelInfo& label, const Values& values) {
    std::vector<std::string> names;
    return fill_in(label.text, values, names);
}

Values values_not_shown(const std::vector<LabelInfo>& labels, const Values& values) {
    Values others = values;
    for (const LabelInfo& label : labels) {
        std::vector<std::string> names;
        if (!fill_in(label.text, values, names)) continue;
        for (const std::string& name : names) others.erase(name);
    }
    return others;
}

}  // namespace tautline
