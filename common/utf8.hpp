#pragma once

#include <string>
#include <string_view>

namespace tautline {

/// Protocol Buffers refuses a whole message over one text field that fails this.
[[nodiscard]] bool is_utf8(std::string_view text);

/// Whether nothing would show of it: it has only spaces, and characters that are drawn as nothing.
[[nodiscard]] bool is_blank(std::string_view text);

/// Each byte as `\xNN`.
[[nodiscard]] std::string escaped_bytes(std::string_view text);

}  // namespace tautline
