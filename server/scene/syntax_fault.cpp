#include "server/scene/syntax_fault.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "server/scene/fault.hpp"
#include "server/scene/utf8.hpp"
#include "server/scene/wording.hpp"

namespace tautline::scene {
namespace {

constexpr std::string_view spaces = " \t\r\n";
constexpr std::string_view word_characters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+-";

struct Advice {
    std::string_view sign;
    std::string_view cause;
};

/// By a phrase in the parser's complaint, for faults within a token.
constexpr std::array token_advice{
    Advice{"ill-formed UTF-8", "this text is not UTF-8; save the file as UTF-8 or UTF-16"},
    Advice{"U+000A", "the closing quote is missing"},
    Advice{"U+000D", "the closing quote is missing"},
    Advice{"control character", "text cannot hold a tab or another control character"},
    Advice{"invalid string", R"(this is not a valid escape; write a backslash as \\)"},
    Advice{"number overflow", "this number is too large"},
};

/// By the character found, for those that other languages and word processors use.
constexpr std::string_view use_straight_quotes = R"(keys and text go in straight double quotes, as in "name")";
constexpr std::string_view use_hyphen = "write a minus sign as the plain hyphen -";
constexpr std::array character_advice{
    Advice{"'", use_straight_quotes},
    Advice{"\u2018", use_straight_quotes},
    Advice{"\u201C", use_straight_quotes},
    Advice{"\u201D", use_straight_quotes},
    Advice{"\u201E", use_straight_quotes},
    Advice{"\u2212", use_hyphen},
    Advice{"\u2013", use_hyphen},
    Advice{"#", "a comment starts with //, and a colour goes in double quotes"},
    Advice{";", "values are separated by commas"},
    Advice{"(", "a vector goes in square brackets, as in [1.5, 2]"},
};

/// By what the parser was in the middle of.
constexpr std::array context_advice{
    Advice{"expected end of input", "nothing may follow the scene's closing }"},
    Advice{"parsing object key", "expected a key in double quotes"},
    Advice{"parsing object separator", "expected a colon after the key"},
    Advice{"parsing object", "expected a comma or } before it"},
    Advice{"parsing array", "expected a comma or ] before it"},
};

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool in_word(char c) { return word_characters.find(c) != std::string_view::npos; }

/// The token that the parser stopped in, or just after when it was looking for the rest of a word.
std::string_view token_at(std::string_view text, std::size_t stop, std::string_view complaint) {
    if (contains(complaint, "unexpected string literal")) {
        const std::size_t start = text.rfind('"', stop - 1);
        return text.substr(start, stop + 1 - start);
    }
    const bool after_broken_word = contains(complaint, "invalid ") && stop > 0 && in_word(text[stop - 1]) &&
                                   (contains(complaint, "invalid number") || !is_digit(text[stop - 1]));
    if (!in_word(text[stop]) && !after_broken_word) return first_character(text.substr(stop));
    std::size_t start = stop;
    while (start > 0 && in_word(text[start - 1])) --start;
    return text.substr(start, text.find_first_not_of(word_characters, start) - start);
}

bool is_json_number(std::string_view token) {
    const auto skip = [&token](std::string_view any_of) {
        const bool found = !token.empty() && contains(any_of, token.substr(0, 1));
        token.remove_prefix(found ? 1 : 0);
        return found;
    };
    const auto skip_digits = [&skip] {
        bool found = false;
        while (skip("0123456789")) found = true;
        return found;
    };
    skip("-");
    if (!skip("0") && !skip_digits()) return false;
    if (skip(".") && !skip_digits()) return false;
    if (!skip("eE")) return token.empty();
    skip("+-");
    return skip_digits() && token.empty();
}

std::string_view advice_for(std::string_view before, std::string_view token, std::string_view complaint) {
    const bool follows_digit_and_comma = before.size() >= 2 && before.back() == ',' && is_digit(before.end()[-2]);
    if (follows_digit_and_comma && std::ranges::all_of(token, is_digit)) {
        return "write a decimal point, not a decimal comma, as in 0.5";
    }
    if (contains("+-.0123456789", token.substr(0, 1)) && !is_json_number(token)) {
        return "write a number as in 2, -0.5 or 1e-3, with no unit";
    }
    for (const Advice& advice : character_advice) {
        if (token == advice.sign) return advice.cause;
    }
    for (const Advice& advice : context_advice) {
        if (contains(complaint, advice.sign)) return advice.cause;
    }
    if (before.find_first_not_of(spaces) == std::string_view::npos) return "a scene file is JSON, and starts with {";
    return "expected a number, text in double quotes, true, false, a [list] or an {object}";
}

}  // namespace

void throw_syntax_fault(std::string_view text, std::size_t bytes_read, std::string_view complaint) {
    const std::size_t last_written = text.find_last_not_of(spaces);
    if (last_written == std::string_view::npos)
        throw TextFault(0, R"(the file is empty; a scene looks like {"bodies": [...]})");
    if (bytes_read > text.size()) {
        throw TextFault(last_written, "the file ends too early; it is cut off, or a closing bracket is missing");
    }

    // The complaint ends by quoting the user's text, which must not be taken for the parser's own words.
    const std::size_t expectation = complaint.rfind("; expected ");
    std::string said(complaint.substr(0, complaint.find("; last read")));
    if (expectation != std::string_view::npos && expectation > said.size()) said += complaint.substr(expectation);

    const std::size_t stop = std::max<std::size_t>(bytes_read, 1) - 1;
    for (const Advice& advice : token_advice) {
        if (contains(said, advice.sign)) throw TextFault(stop, std::string(advice.cause));
    }
    const std::string_view token = token_at(text, stop, said);
    const auto start = static_cast<std::size_t>(token.data() - text.data());
    const bool has_quotes = token.size() >= 2 && token.front() == '"';
    throw TextFault(start, "unexpected " + in_quotes(has_quotes ? token.substr(1, token.size() - 2) : token) + "; " +
                               std::string(advice_for(text.substr(0, start), token, said)));
}

}  // namespace tautline::scene
