#pragma once

#include <cstddef>
#include <map>
#include <string>

#include <tautline/v1/room.pb.h>

namespace tautline::room {

// Together they keep a RoomInfo, which every client gets at each change, under 100 kB.
constexpr std::size_t max_values = 256;
constexpr std::size_t max_value_name_bytes = 64;
constexpr std::size_t max_value_text_bytes = 256;

/// What a room keeps for a game, by name.
class RoomValues {
public:
    using List = google::protobuf::RepeatedPtrField<v1::Value>;

    /// Sets each in turn, or removes it if it is of no kind. Throws Refusal, and has then changed nothing.
    void change(const List& changes);

    /// In the order of their names.
    void write(List& out) const;

private:
    std::map<std::string, v1::Value> values_;
};

}  // namespace tautline::room
