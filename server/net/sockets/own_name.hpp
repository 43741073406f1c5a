#pragma once

#include <string>

namespace tautline::net {

/// What others should dial to reach a server that listens on `host`.
[[nodiscard]] std::string name_to_dial(const std::string& host);

}  // namespace tautline::net
