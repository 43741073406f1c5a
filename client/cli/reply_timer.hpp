#pragma once

#include <chrono>
#include <cstdint>
#include <future>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <tautline/client.hpp>

#include "common/time.hpp"

namespace tautline::client_cli {

/// A tally of durations to a hundredth of a millisecond, whose size does not grow with their number.
class Latencies {
public:
    void add(Duration latency);
    [[nodiscard]] std::uint64_t count() const { return count_; }

    /// The least (ms) that `percent` of them do not exceed. Empty if there are none.
    [[nodiscard]] std::optional<double> percentile(std::uint64_t percent) const;

private:
    using Step = std::chrono::duration<std::int64_t, std::ratio<1, 100'000>>;

    std::map<Step, std::uint64_t> counts_;
    std::uint64_t count_ = 0;
};

/// Times many commands' answers from one thread. A time may read up to a millisecond long, and never short.
class ReplyTimer {
public:
    void add(Time sent, std::future<Receipt> answer) { waiting_.push_back({sent, std::move(answer)}); }

    /// Notes answers as they come, until `deadline` or until none is awaited.
    void collect_until(Time deadline);

    /// Counts those still awaited as taking as long as they have so far.
    void give_up();

    [[nodiscard]] const Latencies& latencies() const { return latencies_; }
    [[nodiscard]] std::uint64_t failures() const { return failures_; }  ///< Refused, cut off or given up.

private:
    struct Waiting {
        Time sent;
        std::future<Receipt> answer;
    };

    /// Takes its answer, if that has come.
    void collect(Waiting& command);

    std::vector<Waiting> waiting_;  ///< The oldest first.
    Latencies latencies_;
    std::uint64_t failures_ = 0;
};

}  // namespace tautline::client_cli
