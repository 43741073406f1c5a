#pragma once

#include <algorithm>
#include <cstddef>
#include <tuple>

#include "common/protocol/wire.hpp"

namespace tautline {

/// The most that `pad_to_one_size` adds to the longest message: a tag and a length.
constexpr std::size_t padding_overhead = 2;

/// Gives all of a snapshot's parts but the last one size, since the system can send such a run of datagrams for little
/// more than the price of one.
inline void pad_to_one_size(Messages& parts) {
    constexpr std::size_t max_padding = 127;  // Its length takes one byte.
    const std::size_t longest = std::ranges::max_element(parts, {}, &std::string::size)->size();
    v1::ServerMessage padding;
    for (std::size_t i = 0; i + 1 < parts.size(); ++i) {
        const std::size_t missing = longest - parts[i].size();
        if (missing > max_padding) continue;
        padding.set_padding(std::string(missing, '\0'));
        std::ignore = padding.AppendToString(&parts[i]);
    }
}

}  // namespace tautline
