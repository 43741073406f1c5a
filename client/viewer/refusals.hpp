#pragma once

#include <chrono>
#include <deque>
#include <future>
#include <optional>
#include <string>

#include <tautline/client.hpp>

#include "common/time.hpp"

namespace tautline::viewer {

/// Follows commands to their answers without waiting for them, and holds the latest refusal long enough to be read.
class Refusals {
public:
    static constexpr std::chrono::seconds shown_for{5};
    static constexpr std::size_t max_followed = 64;  ///< Beyond it, the oldest command's answer goes unread.

    void follow(std::future<Receipt> answer);

    /// The reason to show at `now`, if there is one.
    [[nodiscard]] std::optional<std::string> poll(Time now);

private:
    std::deque<std::future<Receipt>> answers_;
    std::string reason_;
    Time shown_until_ = Time::min();
};

}  // namespace tautline::viewer
