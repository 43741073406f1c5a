#include "server/room/outcome.hpp"

#include <fmt/format.h>
#include <tautline/printable.hpp>

#include "common/utf8.hpp"

namespace tautline::room {

Outcome refuse(const v1::Command& command, v1::Refusal::Reason reason, const std::string& message) {
    Outcome outcome;
    outcome.reply.set_number(command.number());
    outcome.reply.mutable_refusal()->set_reason(reason);
    outcome.reply.mutable_refusal()->set_message(message);
    return outcome;
}

Refusal unknown_room(std::string_view name) {
    return {v1::Refusal::UNKNOWN_ROOM, "no room is named " + quoted_name(name)};
}

Refusal cannot_store(const std::string& trouble) {
    return {v1::Refusal::CANNOT_STORE, "the server takes no changes while it cannot store them: " + trouble};
}

Refusal not_stored(const std::string& trouble) {
    return {v1::Refusal::NOT_STORED,
            "the command applied, but is lost if the server stops before it can be stored: " + trouble};
}

void check_name(const char* what, const std::string& name, std::size_t max_bytes) {
    if (name.find_first_not_of(' ') == std::string::npos || name.size() > max_bytes || printable(name) != name) {
        throw Refusal(v1::Refusal::INVALID,
                      fmt::format("{} must be one line of 1 to {} bytes, not {}", what, max_bytes, quoted_name(name)));
    }
    if (!is_blank(name)) return;
    throw Refusal(v1::Refusal::INVALID,
                  fmt::format("{} must have a character that can be seen, unlike {}", what, quoted_name(name)));
}

std::string quoted_name(std::string_view name) {
    constexpr std::size_t max_bytes = 200;
    const std::string_view start = name.substr(0, max_bytes);
    std::string text;
    for (const char c : start) {
        if (c == '"' || c == '\\') text += '\\';
        text += c;
    }
    const bool is_hidden = is_blank(start) && start.find_first_not_of(' ') != std::string_view::npos;
    return '"' + (is_hidden ? escaped_bytes(start) : printable(text)) + (name.size() > max_bytes ? "...\"" : "\"");
}

}  // namespace tautline::room
