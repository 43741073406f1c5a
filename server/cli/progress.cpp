#include "server/cli/progress.hpp"

#include <cmath>
#include <string>

#include <fmt/format.h>

namespace tautline::cli {
namespace {

constexpr std::chrono::seconds first_drawing_after{1};
constexpr std::chrono::milliseconds drawing_period{250};
constexpr const char* erase_line = "\r\x1b[K";

std::string rough_duration(double seconds) {
    constexpr double minute = 60;
    constexpr double hour = 60 * minute;
    if (seconds < 2 * minute) return fmt::format("{:.0f} s", std::ceil(seconds));
    if (seconds < 2 * hour) return fmt::format("{:.0f} min", seconds / minute);
    return fmt::format("{:.0f} h", seconds / hour);
}

}  // namespace

Progress::Progress(std::ostream& terminal, std::uint64_t total_ticks, Time start)
    : terminal_(terminal), total_ticks_(total_ticks), start_(start), next_drawing_(start + first_drawing_after) {}

void Progress::update(std::uint64_t tick, Time now) {
    if (now < next_drawing_) return;
    next_drawing_ = now + drawing_period;
    const double elapsed = std::chrono::duration<double>(now - start_).count();
    const double left = elapsed * static_cast<double>(total_ticks_ - tick) / static_cast<double>(tick);
    terminal_ << fmt::format("{}tick {} of {} ({}%), about {} left", erase_line, tick, total_ticks_,
                             100 * tick / total_ticks_, rough_duration(left))
              << std::flush;
    is_shown_ = true;
}

void Progress::erase() {
    if (is_shown_) terminal_ << erase_line << std::flush;
    is_shown_ = false;
}

}  // namespace tautline::cli
