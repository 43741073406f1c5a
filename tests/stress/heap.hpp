#pragma once

#include <atomic>
#include <cstddef>

namespace tautline::stress {

/// What a program has asked of operator new, which heap.cpp replaces.
struct Heap {
    std::atomic<long> allocations = 0;
    std::atomic<long> refused_from = -1;  ///< Once there have been this many allocations, all throw std::bad_alloc.
    std::atomic<std::size_t> bytes = 0;   ///< In use.
    std::atomic<std::size_t> peak = 0;    ///< Of `bytes`.

    /// Starts a new peak, and returns the bytes in use.
    std::size_t mark() { return peak = bytes.load(); }
};

Heap& heap();

}  // namespace tautline::stress
