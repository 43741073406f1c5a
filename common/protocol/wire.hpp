#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <tautline/v1/session.pb.h>
#include <tautline/anchor.hpp>
#include <tautline/vec2.hpp>

// Small conversions to and from the generated messages.
namespace tautline {

/// Serialised messages, without framing, to be sent in this order.
using Messages = std::vector<std::string>;

template <class Message>
[[nodiscard]] bool parse(std::string_view bytes, Message& message) {
#if GOOGLE_PROTOBUF_VERSION < 4022000
    // Protobuf reports bad UTF-8 straight to standard error, where a full pipe would block the network's thread.
    const google::protobuf::LogSilencer silence;
#endif
    return message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

/// Unlike ==, this tells 0 from -0, so a vector that is left out of a message by this test loses nothing.
inline bool same_bits(Vec2 a, Vec2 b) {
    using Bits = std::array<std::uint64_t, 2>;
    return std::bit_cast<Bits>(a) == std::bit_cast<Bits>(b);
}

inline Vec2 from_wire(const v1::Vector& vector) { return {vector.x(), vector.y()}; }

inline void to_wire(Vec2 vector, v1::Vector* out) {
    out->set_x(vector.x);
    out->set_y(vector.y);
}

inline Anchor from_wire(v1::Anchor anchor) {
    return v1::Anchor_IsValid(anchor) ? static_cast<Anchor>(anchor) : Anchor::center;
}

inline v1::Anchor to_wire(Anchor anchor) { return static_cast<v1::Anchor>(anchor); }

}  // namespace tautline
