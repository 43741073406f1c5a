#include "server/group/callee.hpp"

#include <gtest/gtest.h>

namespace tautline::group {
namespace {

using namespace std::chrono_literals;
using store::postgres::Member;

constexpr Time reached = Time() + 1h;

Member member(std::int64_t id, const char* address = "a:1", Duration time_left = 2s) {
    return {.id = id, .address = address, .time_left = time_left};
}

TEST(Callee, HasLeftOnceItIsOffTheListEvenIfItsAddressIsStillOnIt) {
    Callee callee("a:1", reached);
    EXPECT_FALSE(callee.has_left({member(1), member(2, "b:1")}, reached + 1s));
    EXPECT_FALSE(callee.has_left({member(1, "a:1", -1s), member(3)}, reached + 2s));
    EXPECT_TRUE(callee.has_left({member(3)}, reached + 3s));
}

TEST(Callee, HasLeftIfTheFirstListAfterTheCallLacksItsAddress) {
    EXPECT_TRUE(Callee("a:1", reached).has_left({member(2, "b:1")}, reached + 1s));
}

TEST(Callee, IsNotJudgedByAListThatIsOlderThanTheCall) {
    Callee callee("a:1", reached);
    EXPECT_FALSE(callee.has_left({member(1)}, reached - 2ms));
    EXPECT_FALSE(callee.has_left({}, reached - 1ms));
    EXPECT_FALSE(callee.has_left({member(3)}, reached + 1s));
}

TEST(Callee, IsTheSuccessorOfOneThatHasExpired) {
    const Member expired = member(1, "a:1", -1s);
    for (const std::vector<Member>& both : {std::vector{expired, member(3)}, std::vector{member(3), expired}}) {
        Callee callee("a:1", reached);
        EXPECT_FALSE(callee.has_left(both, reached + 1s));
        EXPECT_FALSE(callee.has_left({member(3)}, reached + 2s));
    }
}

}  // namespace
}  // namespace tautline::group
