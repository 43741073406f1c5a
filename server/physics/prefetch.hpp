#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace tautline::physics {

[[gnu::always_inline]] inline void prefetch_line(std::uintptr_t address) {
    __builtin_prefetch(std::bit_cast<const void*>(address));
    asm volatile("");  // Else GCC finds that a caller which only asks has no effect, and drops the call.
}

/// Asks for the first `Bytes` of an object's memory ahead of its use, or of the one that lies `ahead` further on in its
/// array. That may be past the end, since asking reads nothing.
template <std::size_t Bytes, class Object>
[[gnu::always_inline]] inline void prefetch_part(const Object& object, std::size_t ahead = 0) {
    constexpr std::size_t cache_line = 64;
    const std::uintptr_t address = std::bit_cast<std::uintptr_t>(&object) + ahead * sizeof(Object);
#pragma GCC unroll 16
    for (std::size_t offset = 0; offset < Bytes; offset += cache_line) prefetch_line(address + offset);
    if (Bytes > alignof(Object) && alignof(Object) < cache_line && ahead == 0) prefetch_line(address + Bytes - 1);
}

template <class Object>
[[gnu::always_inline]] inline void prefetch(const Object& object, std::size_t ahead = 0) {
    prefetch_part<sizeof(Object)>(object, ahead);
}

}  // namespace tautline::physics
