#include "server/scene/wording.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include <fmt/format.h>
#include <tautline/printable.hpp>

#include "server/scene/utf8.hpp"

namespace tautline::scene {
namespace {

constexpr std::size_t max_shown_characters = 60;
constexpr std::size_t max_suggested_edits = 3;
constexpr std::size_t min_abbreviation_length = 3;

std::string shortened(std::string_view text) {
    std::size_t size = 0;
    for (std::size_t shown = 0; shown < max_shown_characters && size < text.size(); ++shown) {
        size += first_character(text.substr(size)).size();
    }
    return printable(text.substr(0, size)) + (size < text.size() ? "..." : "");
}

bool same_letter(char a, char b) {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    return lower(a) == lower(b);
}

/// The insertions, deletions, changes and swaps of neighbours that turn `a` into `b`, ignoring case; at most `cap`.
std::size_t count_edits(std::string_view a, std::string_view b, std::size_t cap) {
    if (std::max(a.size(), b.size()) - std::min(a.size(), b.size()) >= cap) return cap;
    std::vector<std::size_t> two_above(b.size() + 1);
    std::vector<std::size_t> above(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        two_above.swap(above);
        above.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same_letter(a[i - 1], b[j - 1]) ? 0 : 1)});
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
                row[j] = std::min(row[j], two_above[j - 2] + 1);
            }
        }
        if (std::ranges::min(row) > cap) return cap;
    }
    return std::min(row.back(), cap);
}

}  // namespace

std::string in_quotes(std::string_view text) { return '"' + shortened(text) + '"'; }

std::string path_of(const Place& place) {
    std::string path = shortened(place.section);
    if (place.index) path += fmt::format("[{}]", *place.index);
    if (!path.empty() && !place.key.empty()) path += '.';
    return path + shortened(place.key);
}

// A third of a word may be wrong; beyond that, suggestions are noise.
Suggestion::Suggestion(std::string_view typed)
    : typed_(typed), edits_to_beat_(std::min((typed.size() + 1) / 3, max_suggested_edits) + 1) {}

void Suggestion::consider(std::string_view candidate) {
    const std::size_t edits = count_edits(typed_, candidate, edits_to_beat_);
    if (edits < edits_to_beat_) {
        best_ = candidate;
        edits_to_beat_ = edits;
    } else if (best_.empty() && typed_.size() >= min_abbreviation_length &&
               (candidate.starts_with(typed_) || candidate.ends_with(typed_))) {
        best_ = candidate;
    }
}

std::string Suggestion::question_or(std::string_view otherwise) const {
    return best_.empty() ? std::string(otherwise) : "did you mean " + in_quotes(best_) + "?";
}

}  // namespace tautline::scene
