#include "server/room/outcome.hpp"

#include <fmt/format.h>
#include <tautline/printable.hpp>

namespace tautline::room {

Outcome refuse(const v1::Command& command, v1::Refusal::Reason reason, const std::string& message) {
    Outcome outcome;
    outcome.reply.set_number(command.number());
    outcome.reply.mutable_refusal()->set_reason(reason);
    outcome.reply.mutable_refusal()->set_message(message);
    return outcome;
}

void check_name(const char* what, const std::string& name, std::size_t max_bytes) {
    if (name.find_first_not_of(' ') != std::string::npos && name.size() <= max_bytes && printable(name) == name) return;
    throw Refusal(v1::Refusal::INVALID,
                  fmt::format("{} must be one line of 1 to {} bytes, not {}", what, max_bytes, quoted_name(name)));
}

std::string quoted_name(std::string_view name) {
    constexpr std::size_t max_bytes = 200;
    return '"' + printable(name.substr(0, max_bytes)) + (name.size() > max_bytes ? "...\"" : "\"");
}

}  // namespace tautline::room
