#pragma once

#include <chrono>
#include <cstdint>
#include <ostream>

namespace tautline::cli {

/// One line on a terminal that tells how far a long run has come. Short runs never see it.
class Progress {
public:
    using Time = std::chrono::steady_clock::time_point;

    Progress(std::ostream& terminal, std::uint64_t total_ticks, Time start);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() { erase(); }

    /// `tick` is from 1 to the total.
    void update(std::uint64_t tick, Time now);

    /// Call before anything else is printed on the same terminal.
    void erase();

private:
    std::ostream& terminal_;
    std::uint64_t total_ticks_;
    Time start_;
    Time next_drawing_;
    bool is_shown_ = false;
};

}  // namespace tautline::cli
