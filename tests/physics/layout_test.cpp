// A Layout holds nothing that its State does not, or a restored world would not carry on with the same bits.

#include <vector>

#include <gtest/gtest.h>

#include "server/physics/editor.hpp"
#include "tests/physics/laboratory.hpp"

namespace tautline::physics {
namespace {

std::vector<std::uint32_t> things_in_order(const Layout& layout) {
    return {layout.dormant.items().begin(), layout.dormant.items().end()};
}

TEST(Layout, FilesWhatStaysPutAsAFreshOneWouldAfterADiscHasGrown) {
    State state;
    Layout layout;
    Editor editor{state, layout};
    editor.add(BodyId{1}, Body{.position = {-50, 0}, .radius = 0.1});
    for (int i = 0; i < 40; ++i)
        editor.add(static_cast<BodyId>(i + 2),
                   Body{.position = polar(0.2 * i, 2.4 * i), .radius = 0.05, .fixed = true});
    editor.flush();
    layout.refresh(state);

    editor.set(0, Body{.position = {-50, 0}, .radius = 2});
    editor.flush();
    layout.refresh(state);
    Layout fresh;
    fresh.refresh(state);
    EXPECT_EQ(things_in_order(layout), things_in_order(fresh));
}

}  // namespace
}  // namespace tautline::physics
