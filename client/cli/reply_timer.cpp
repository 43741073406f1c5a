#include "client/cli/reply_timer.hpp"

#include <algorithm>

namespace tautline::client_cli {
namespace {

/// A thread can wait on one future only, so the others are looked at this often.
constexpr std::chrono::milliseconds poll_interval{1};

}  // namespace

void Latencies::add(Duration latency) {
    ++counts_[std::chrono::ceil<Step>(latency)];
    ++count_;
}

std::optional<double> Latencies::percentile(std::uint64_t percent) const {
    std::uint64_t passed = 0;
    for (const auto& [latency, count] : counts_) {
        passed += count;
        if (passed * 100 >= count_ * percent) return std::chrono::duration<double, std::milli>(latency).count();
    }
    return std::nullopt;
}

void ReplyTimer::collect_until(Time deadline) {
    while (!waiting_.empty()) {
        waiting_.front().answer.wait_until(std::min(deadline, Clock::now() + poll_interval));
        for (Waiting& command : waiting_) collect(command);
        std::erase_if(waiting_, [](const Waiting& command) { return !command.answer.valid(); });
        if (Clock::now() >= deadline) return;
    }
}

void ReplyTimer::collect(Waiting& command) {
    if (command.answer.wait_for(Duration{}) != std::future_status::ready) return;
    latencies_.add(Clock::now() - command.sent);
    try {
        command.answer.get();
    } catch (const Error&) {
        ++failures_;
    }
}

void ReplyTimer::give_up() {
    for (const Waiting& command : waiting_) latencies_.add(Clock::now() - command.sent);
    failures_ += waiting_.size();
    waiting_.clear();
}

}  // namespace tautline::client_cli
