#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "server/scene/fault.hpp"

/// Pieces of error messages.
namespace tautline::scene {

/// `text` made printable, cut short if it is long, in double quotes.
[[nodiscard]] std::string in_quotes(std::string_view text);

/// As in `bodies[3].mass`; empty for the scene as a whole.
[[nodiscard]] std::string path_of(const Place& place);

/// Finds the word that a mistyped one was probably meant to be. The words must outlive it.
class Suggestion {
public:
    explicit Suggestion(std::string_view typed);

    void consider(std::string_view candidate);

    /// `did you mean "mass"?`, or `otherwise` if no candidate came close.
    [[nodiscard]] std::string question_or(std::string_view otherwise) const;

private:
    std::string_view typed_;
    std::string_view best_;
    std::size_t edits_to_beat_;
};

}  // namespace tautline::scene
