#pragma once

#include <new>
#include <vector>

namespace tautline {

/// Does the work, and returns false if memory ran out in it. One room can take the last of it for a moment, which must
/// end no thread that the others need.
template <class Work>
bool has_memory_for(const Work& work) try {
    work();
    return true;
} catch (const std::bad_alloc&) {
    return false;
}

/// After this, one more item can be moved in with no risk of running out of memory.
template <class Item>
void make_space_in(std::vector<Item>& items) {
    if (items.size() == items.capacity()) items.reserve(2 * items.size() + 1);
}

}  // namespace tautline
