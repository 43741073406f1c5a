#pragma once

#include <cstddef>
#include <span>

namespace tautline::physics {

/// Asks for an object's memory ahead of its use.
template <class Object>
void prefetch(const Object& object) {
    constexpr std::size_t cache_line = 64;
    const std::byte* bytes = std::as_bytes(std::span(&object, 1)).data();
    for (std::size_t offset = 0; offset < sizeof(Object); offset += cache_line) __builtin_prefetch(bytes + offset);
    if (alignof(Object) < cache_line) __builtin_prefetch(bytes + sizeof(Object) - 1);
}

}  // namespace tautline::physics
