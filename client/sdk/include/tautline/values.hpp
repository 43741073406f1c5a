#pragma once

#include <concepts>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <tautline/structure.hpp>

// What a room keeps for a game, and how labels show it. It is other people's text: show it through `printable`.
namespace tautline {

/// A number, a text or a flag. Read it with `std::get` or `std::get_if`.
struct Value : std::variant<double, std::string, bool> {
    using variant::variant;

    template <std::integral Whole>
        requires(!std::same_as<Whole, bool>)
    Value(Whole whole) : variant(static_cast<double>(whole)) {}  // NOLINT(google-explicit-constructor)
};

using Values = std::map<std::string, Value>;

/// As in `{{"red", 3}, {"turn", "Ann"}, {"winner", std::nullopt}}`, where the last is removed.
using ValueChanges = std::map<std::string, std::optional<Value>>;

/// As in "3", "0.25", "Ann" or "true".
[[nodiscard]] std::string text_of(const Value& value);

/// With the values in place of their names. Empty if one of those is not set, and the label is then not shown.
[[nodiscard]] std::optional<std::string> text_of(const LabelInfo& label, const Values& values);

/// Those that no label is showing.
[[nodiscard]] Values values_not_shown(const std::vector<LabelInfo>& labels, const Values& values);

}  // namespace tautline
