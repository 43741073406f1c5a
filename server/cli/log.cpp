#include "server/cli/log.hpp"

#include <cstdlib>
#include <thread>

#include <google/protobuf/stubs/common.h>
#include <spdlog/async.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include "common/program/state_line.hpp"

#if GOOGLE_PROTOBUF_VERSION >= 4022000
#include <absl/log/globals.h>
#endif

namespace tautline::cli {
namespace {

// Beyond this the oldest lines are dropped, so that a blocked terminal cannot hold up a tick.
constexpr std::size_t max_waiting_log_lines = 8192;
constexpr std::chrono::milliseconds log_flush_limit{400};  // Part of the 2 s in which a signal ends the server.

/// JSON has its own escapes, so it drops those that keep a name within its quotes in the text log.
std::string unescaped(std::string_view text) {
    std::string plain;
    for (; !text.empty(); text.remove_prefix(1)) {
        if (text.starts_with("\\\"") || text.starts_with("\\\\")) text.remove_prefix(1);
        plain += text.front();
    }
    return plain;
}

class MessageAsJson final : public spdlog::custom_flag_formatter {
public:
    void format(const spdlog::details::log_msg& message, const std::tm& /*time*/, spdlog::memory_buf_t& line) override {
        std::string text;
        append_json_string(text, unescaped({message.payload.data(), message.payload.size()}));
        line.append(text.data(), text.data() + text.size());
    }

    [[nodiscard]] std::unique_ptr<custom_flag_formatter> clone() const override {
        return std::make_unique<MessageAsJson>();
    }
};

}  // namespace

std::shared_ptr<spdlog::logger> make_log(const LogOptions& options) {
#if GOOGLE_PROTOBUF_VERSION >= 4022000
    // `parse` cannot silence a newer protobuf, since it logs through Abseil, whose level is the whole process's.
    absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
#endif
    spdlog::init_thread_pool(max_waiting_log_lines, 1);
    auto log = spdlog::create_async_nb<spdlog::sinks::stderr_color_sink_mt>("tautline");
    log->set_level(spdlog::level::from_str(options.level));
    auto formatter = std::make_unique<spdlog::pattern_formatter>();
    formatter->add_flag<MessageAsJson>('*').set_pattern(
        options.json ? R"({"time": "%Y-%m-%dT%T.%e%z", "level": "%l", "message": %*})" : "%Y-%m-%d %T.%e %^%l%$: %v");
    log->set_formatter(std::move(formatter));
    return log;
}

void finish_log(int exit_status) {
    std::thread([exit_status] {
        std::this_thread::sleep_for(log_flush_limit);
        std::_Exit(exit_status);
    }).detach();
    spdlog::shutdown();
}

}  // namespace tautline::cli
