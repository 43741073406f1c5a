#include "client/viewer/refusals.hpp"

#include <gtest/gtest.h>

namespace tautline::viewer {
namespace {

constexpr Time start{std::chrono::hours(1)};

TEST(Refusals, ShowsAReasonFromItsArrivalForAWhile) {
    Refusals refusals;
    std::promise<Receipt> accepted;
    std::promise<Receipt> refused;
    refusals.follow(accepted.get_future());
    refusals.follow(refused.get_future());
    EXPECT_EQ(refusals.poll(start), std::nullopt);

    accepted.set_value({});
    EXPECT_EQ(refusals.poll(start), std::nullopt);

    refused.set_exception(std::make_exception_ptr(Refused(ErrorCode::over_limit, "too hard")));
    EXPECT_EQ(refusals.poll(start), "too hard");
    EXPECT_EQ(refusals.poll(start + Refusals::shown_for / 2), "too hard");
    EXPECT_EQ(refusals.poll(start + Refusals::shown_for), std::nullopt);
}

}  // namespace
}  // namespace tautline::viewer
