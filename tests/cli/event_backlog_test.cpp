#include "server/cli/event_backlog.hpp"

#include <gtest/gtest.h>

namespace tautline::cli {
namespace {

TEST(EventBacklog, CountsWhatItDropsWhenFullButKeepsRemovals) {
    const std::vector<physics::Event> events{
        {1, physics::StringSlack{}}, {2, physics::StringSlack{}}, {3, physics::BodyLost{}}, {4, physics::BodyLost{}}};
    EventBacklog backlog(1);
    backlog.add(events, scene::Scene{.world = physics::World()});
    ASSERT_EQ(backlog.waiting().size(), 3U);
    EXPECT_EQ(backlog.waiting()[1].time, 3);
    backlog.clear_waiting();
    EXPECT_TRUE(backlog.waiting().empty());
    EXPECT_TRUE(backlog.warning().value().starts_with("1 events were left out"));
    EXPECT_EQ(backlog.removals(), 2U);
    EXPECT_EQ(backlog.first_removal().value().time, 3);
}

}  // namespace
}  // namespace tautline::cli
