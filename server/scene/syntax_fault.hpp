#pragma once

#include <cstddef>
#include <string_view>

namespace tautline::scene {

/// Throws the TextFault that tells a person what to mend, given where nlohmann-json stopped and what it said.
[[noreturn]] void throw_syntax_fault(std::string_view text, std::size_t bytes_read, std::string_view complaint);

}  // namespace tautline::scene
