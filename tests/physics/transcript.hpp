#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "server/physics/world.hpp"

namespace tautline::physics {

/// What a world shows, as raw bits. Unlike doubles, two of these differ if one holds -0 where the other holds 0.
class Transcript {
public:
    template <class... Values>
    void write(const Values&... values) {
        (write_one(values), ...);
    }

    bool operator==(const Transcript&) const = default;

private:
    void write_one(double value) { words_.push_back(std::bit_cast<std::uint64_t>(value)); }
    void write_one(Vec2 vector) { write(vector.x, vector.y); }
    void write_one(const Impact& event) { write(event.body, event.other, event.impulse, event.point, event.normal); }
    void write_one(const StringTaut& event) { write(event.string, event.impulse); }
    void write_one(const StringSlack& event) { write(event.string); }
    void write_one(const StringCaught& event) { write(event.string, event.body); }
    void write_one(const StringReleased& event) { write(event.string, event.body); }
    void write_one(const ZoneEntered& event) { write(event.body, event.zone); }
    void write_one(const ZoneLeft& event) { write(event.body, event.zone); }
    void write_one(const BodyLost& event) { write(event.body); }
    void write_one(CameToRest /*event*/) {}

    template <class Id>
        requires std::is_enum_v<Id>
    void write_one(Id id) {
        words_.push_back(number(id));
    }

    template <class... Kinds>
    void write_one(const std::variant<Kinds...>& choice) {
        words_.push_back(choice.index());
        std::visit([this](const auto& chosen) { this->write_one(chosen); }, choice);
    }

    std::vector<std::uint64_t> words_;
};

inline Transcript transcript_of(const World& world) {
    Transcript transcript;
    transcript.write(world.time());
    for (const BodyId id : world.body_ids()) transcript.write(id, world.body(id).position, world.body(id).velocity);
    for (const StringId id : world.string_ids()) transcript.write(id, world.tension(id));
    for (const StringId id : world.routed_strings()) {
        const String string = world.string(id);
        transcript.write(string.length);
        for (const Wrap& wrap : string.over) transcript.write(wrap.body, wrap.angle);
    }
    for (const RodId id : world.ids<RodId>()) transcript.write(id, world.tension(id));
    return transcript;
}

inline Transcript transcript_of(std::span<const Event> events) {
    Transcript transcript;
    for (const Event& event : events) transcript.write(event.time, event.what);
    return transcript;
}

}  // namespace tautline::physics
