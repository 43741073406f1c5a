#include "client/sdk/src/itinerary.hpp"

#include <gmock/gmock.h>

namespace tautline {
namespace {

using ::testing::ElementsAre;

std::vector<std::string> next_tries(Itinerary& itinerary, int count) {
    std::vector<std::string> tries;
    for (int i = 0; i < count; ++i) {
        itinerary.move_on();
        tries.push_back(itinerary.detour() ? itinerary.detour()->text() : "home");
    }
    return tries;
}

TEST(Itinerary, TriesHomeBetweenTheOtherServers) {
    Itinerary itinerary("balancer:3");
    itinerary.arrive({"a:1", "not an address", "b:2"});
    EXPECT_THAT(next_tries(itinerary, 6), ElementsAre("home", "a:1", "home", "b:2", "home", "a:1"));
    itinerary.arrive({});
    EXPECT_THAT(next_tries(itinerary, 2), ElementsAre("home", "home"));
}

TEST(Itinerary, TriesAnotherServerFirstIfHomeRanTheRoom) {
    Itinerary itinerary("c:3");
    itinerary.arrive({"a:1", "b:2", "c:3"});
    EXPECT_THAT(next_tries(itinerary, 5), ElementsAre("a:1", "home", "b:2", "home", "a:1"));
    itinerary.arrive({"c:3", "a:1", "b:2"});
    EXPECT_THAT(next_tries(itinerary, 4), ElementsAre("home", "a:1", "home", "b:2"));
}

TEST(Itinerary, FollowsOneRedirectAndIsPassedOnIfThatFails) {
    Itinerary itinerary("balancer:3");
    itinerary.redirect("a:1");
    EXPECT_EQ(itinerary.detour().value().text(), "a:1");
    EXPECT_FALSE(itinerary.may_redirect());
    EXPECT_THAT(next_tries(itinerary, 1), ElementsAre("home"));
    EXPECT_FALSE(itinerary.may_redirect());
    itinerary.arrive({"a:1", "b:2"});
    EXPECT_TRUE(itinerary.may_redirect());
}

}  // namespace
}  // namespace tautline
