#include "tests/stress/heap.hpp"

#include <malloc.h>

#include <cstdlib>
#include <new>

tautline::stress::Heap& tautline::stress::heap() {
    static constinit Heap heap;
    return heap;
}

// The array and nothrow forms call these.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void* operator new(std::size_t size, std::align_val_t alignment) {
    tautline::stress::Heap& heap = tautline::stress::heap();
    if (heap.allocations++ >= heap.refused_from && heap.refused_from >= 0) throw std::bad_alloc();
    const auto unit = static_cast<std::size_t>(alignment);
    void* memory = std::aligned_alloc(unit, (size / unit + 1) * unit);
    if (memory == nullptr) throw std::bad_alloc();
    const std::size_t bytes = heap.bytes += malloc_usable_size(memory);
    if (bytes > heap.peak) heap.peak = bytes;
    return memory;
}
void* operator new(std::size_t size) { return operator new(size, std::align_val_t{alignof(std::max_align_t)}); }
[[gnu::noinline]] void operator delete(void* memory) noexcept {
    tautline::stress::heap().bytes -= malloc_usable_size(memory);
    std::free(memory);
}
void operator delete(void* memory, std::size_t /*size*/) noexcept { operator delete(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { operator delete(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
    operator delete(memory);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
