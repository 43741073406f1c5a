#include "server/room/room_values.hpp"

#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <tautline/printable.hpp>

#include "server/room/outcome.hpp"

namespace tautline::room {
namespace {

void check(const v1::Value& value) {
    check_name("a value's name", value.name(), max_value_name_bytes);
    const auto refuse = [&value](v1::Refusal::Reason reason, const std::string& cause) {
        throw Refusal(reason, "the value " + quoted_name(value.name()) + ' ' + cause);
    };
    if (value.name().find_first_of("{}") != std::string::npos)
        refuse(v1::Refusal::INVALID, "must have no braces in its name, or no label could show it");
    if (!std::isfinite(value.number())) refuse(v1::Refusal::NOT_FINITE, "must be finite, not NaN or infinite");
    if (value.text().size() > max_value_text_bytes) {
        refuse(v1::Refusal::OVER_LIMIT,
               fmt::format("must be at most {} bytes long, not {}", max_value_text_bytes, value.text().size()));
    }
    if (printable(value.text()) != value.text())
        refuse(v1::Refusal::INVALID, "must be one line without control characters");
}

}  // namespace

void RoomValues::change(const List& changes) {
    std::map<std::string, v1::Value> changed = values_;
    for (const v1::Value& value : changes) {
        check(value);
        if (value.kind_case() == v1::Value::KIND_NOT_SET) {
            changed.erase(value.name());
        } else {
            (changed[value.name()] = value).DiscardUnknownFields();
        }
    }
    if (changed.size() > max_values) {
        throw Refusal(v1::Refusal::OVER_LIMIT, fmt::format("a room keeps at most {} values, and this would make {}",
                                                           max_values, changed.size()));
    }
    values_ = std::move(changed);
}

void RoomValues::write(List& out) const {
    for (const auto& [name, value] : values_) *out.Add() = value;
}

}  // namespace tautline::room
