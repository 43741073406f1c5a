#pragma once

#include <string>

#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include "server/room/room.hpp"

namespace tautline::room {

/// From protobuf's text format, as in `remove {name: "bob"}`.
template <class Message = v1::Command>
Message from_text(const std::string& text) {
    Message message;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message)) << text;
    return message;
}

/// The refusal's message, which is empty if the command applied.
inline std::string refusal_of(Room& room, const std::string& command) {
    return room.apply(from_text(command)).reply.refusal().message();
}

/// Every bit of the world, its labels and what the solver remembers.
inline std::string bits_of(const Room& room) { return room.sandbox().save().SerializeAsString(); }

}  // namespace tautline::room
