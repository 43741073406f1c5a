#pragma once

#include <string_view>

namespace tautline {

/// Protocol Buffers refuses a whole message over one text field that fails this.
[[nodiscard]] bool is_utf8(std::string_view text);

}  // namespace tautline
