#pragma once

#include <string>
#include <string_view>

namespace tautline {

/// `text` made safe for a terminal or a log: control characters and bytes that are not UTF-8 become `\xNN`.
[[nodiscard]] std::string printable(std::string_view text);

}  // namespace tautline
