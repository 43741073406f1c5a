#pragma once

#include <string>

#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include "server/room/room.hpp"
#include "server/scene/load.hpp"

namespace tautline::room {

/// From protobuf's text format, as in `remove {name: "bob"}`.
template <class Message = v1::Command>
Message from_text(const std::string& text) {
    Message message;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message)) << text;
    return message;
}

inline const Actor ada{PersonId{1}, v1::ROLE_PLAYER, "Ada"};
inline const Actor ben{PersonId{2}, v1::ROLE_PLAYER, "Ben"};
inline const Actor teacher{PersonId{3}, v1::ROLE_HOST, "Teacher"};

/// The refusal's message, which is empty if the command applied.
inline std::string refusal_of(Room& room, const std::string& command, const Actor& actor = {}) {
    return room.apply(from_text(command), actor).reply.refusal().message();
}

/// The world as a scene file, which has every part's values and name.
inline std::string scene_of(Room& room) { return *room.apply(from_text("export_scene {}")).attachment; }

inline physics::Body body_of(const Room& room, const std::string& name) {
    return room.world().body(Transaction(room.sandbox().live()).find_body(name));
}

inline bool has_part(const Room& room, const std::string& name) {
    return room.sandbox().live().names().find(name) != nullptr;
}

/// Every bit of the world, its tags and what the solver remembers.
inline std::string bits_of(const Room& room) { return room.sandbox().save().SerializeAsString(); }

/// A pendulum that hangs at rest, a ball that lies on a floor, and a class.
class Classroom : public ::testing::Test {
protected:
    void does(const Actor& actor, const std::string& command) {
        EXPECT_EQ(refusal_of(room, command, actor), "") << command;
    }
    std::string tries(const Actor& actor, const std::string& command) { return refusal_of(room, command, actor); }

    void sets(const Actor& actor, const std::string& name, const std::string& fields) {
        does(actor, "set {part {name: '" + name + "'} fields: '{" + fields + "}'}");
    }

    void adds(const Actor& actor, const std::string& lists) { does(actor, "add {piece: '{" + lists + "}'}"); }

    /// Returns the summary.
    std::string undoes(const Actor& actor) { return room.apply(from_text("undo {}"), actor).reply.summary(); }

    void run(int ticks) {
        for (int i = 0; i < ticks; ++i) room.step();
    }

    Room room{scene::load_text(R"({"title": "Lab", "bounds": {"min": [-20, -20], "max": [20, 20]},
        "bodies": [{"name": "peg", "position": [0, 5], "radius": 0.1, "fixed": true},
                   {"name": "bob", "position": [0, 3], "color": "#123456"}, {"name": "ball", "position": [3, 0.5]}],
        "strings": [{"name": "cord", "a": "peg", "b": "bob"}], "walls": [{"a": [-5, 0], "b": [5, 0]}]})",
                               "test"),
              {},
              {.keeps_records = true}};
};

}  // namespace tautline::room
