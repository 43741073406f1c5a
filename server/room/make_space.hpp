#pragma once

#include <vector>

namespace tautline::room {

/// After this, one more item can be moved in with no risk of running out of memory.
template <class Item>
void make_space_in(std::vector<Item>& items) {
    if (items.size() == items.capacity()) items.reserve(2 * items.size() + 1);
}

}  // namespace tautline::room
