#include <array>
#include <concepts>

#include <fmt/format.h>

#include "client/cli/room_text.hpp"
#include "common/program/state_line.hpp"

namespace tautline::client_cli {
namespace {

constexpr std::array role_names{"player", "spectator", "host"};
constexpr std::array part_names{"body", "string", "wall", "zone", "rod", "spring"};

/// Writes a JSON object a member at a time.
class Object {
public:
    Object& raw(std::string_view key, std::string_view json) {
        text_ += (text_.empty() ? "" : ", ") + json_string(key) + ": ";
        text_ += json;
        return *this;
    }

    Object& text(std::string_view key, std::string_view value) { return raw(key, json_string(value)); }
    Object& add(std::string_view key, std::integral auto value) { return raw(key, fmt::format("{}", value)); }

    Object& add(std::string_view key, double value) {
        append_json_number(raw(key, "").text_, value);
        return *this;
    }

    Object& add(std::string_view key, Vec2 value) {
        append_json_vector(raw(key, "").text_, value);
        return *this;
    }

    template <class Items, class Write>
    Object& list(std::string_view key, const Items& items, const Write& write) {
        std::string json;
        for (const auto& item : items) json += (json.empty() ? "" : ", ") + write(item);
        return raw(key, '[' + json + ']');
    }

    [[nodiscard]] std::string finish() const { return '{' + text_ + '}'; }

private:
    std::string text_;
};

std::string clock_json(const ClockState& clock) {
    return Object().add("manual", clock.manual).add("paused", clock.paused).add("speed", clock.speed).finish();
}

Object listing_of(const RoomStatus& room) {
    Object object;
    object.text("name", room.name).text("title", room.title).add("tick", room.tick).add("bodies", room.bodies);
    object.add("clients", room.clients).add("running", room.running).raw("clock", clock_json(room.clock));
    object.add("parts", room.parts).text("health", name_of(room.health)).add("locked", room.rules.locked);
    object.add("unlisted", room.rules.unlisted).add("needs_code", room.needs_code).add("seats", room.rules.seats);
    object.add("seats_taken", room.seats_taken).add("matches", room.rules.matches);
    return object;
}

std::string edit_json(const LatestEdit& edit) {
    return Object().text("verb", edit.verb).text("author", edit.author).add("tick", edit.tick).finish();
}

std::string details_of(const RoomStatus& room) {
    return listing_of(room)
        .list("people", room.people, [](const Person& person) { return json_of(person); })
        .add("ticks", room.ticks)
        .add("mean_tick_seconds", room.mean_tick_cost.count())
        .add("max_tick_seconds", room.max_tick_cost.count())
        .add("dropped_seconds", room.dropped_time.count())
        .add("bytes_sent", room.traffic.bytes_sent)
        .add("bytes_received", room.traffic.bytes_received)
        .add("send_rate", room.traffic.send_rate)
        .add("receive_rate", room.traffic.receive_rate)
        .raw("trouble", room.trouble.empty() ? "null" : json_string(room.trouble))
        .raw("latest_edit", room.latest_edit ? edit_json(*room.latest_edit) : "null")
        .add("inexact_ticks", room.inexact_ticks)
        .raw("server", room.server.empty() ? "null" : json_string(room.server))
        .finish();
}

void add_part(Object& object, const std::string& prefix, const NamedPart& part) {
    if (part.id == 0) return;
    object.raw(prefix + part_names.at(static_cast<std::size_t>(part.kind)),
               Object().add("id", part.id).raw("name", part.name.empty() ? "null" : json_string(part.name)).finish());
}

}  // namespace

std::string json_string(std::string_view text) {
    std::string json;
    append_json_string(json, text);
    return json;
}

std::string json_of(const Person& person) {
    return Object()
        .add("id", number(person.id))
        .text("name", person.name)
        .text("color", fmt::format("#{:06x}", person.color))
        .text("role", role_names.at(static_cast<std::size_t>(person.role)))
        .add("muted", person.muted)
        .finish();
}

std::string json_of(const RoomInfo& info) {
    const auto claim = [](const auto& owned) {
        return Object().add("body", number(owned.first)).add("person", number(owned.second)).finish();
    };
    return Object()
        .add("players_build", info.rules.players_build)
        .add("frozen", info.rules.frozen)
        .add("max_impulse", info.rules.max_impulse)
        .add("max_bodies", info.rules.max_bodies)
        .add("max_parts", info.rules.max_parts)
        .add("keep_running", info.rules.keep_running)
        .add("locked", info.rules.locked)
        .add("unlisted", info.rules.unlisted)
        .text("code", info.rules.code)
        .add("seats", info.rules.seats)
        .add("matches", info.rules.matches)
        .add("close_after", info.rules.close_after)
        .list("owners", info.owners, claim)
        .raw("clock", clock_json(info.clock))
        .add("oldest_tick", info.oldest_tick)
        .finish();
}

std::string json_of(const RoomStatus& room) { return listing_of(room).finish(); }

std::string json_of(const ServerStatus& status) {
    return Object()
        .add("uptime", status.uptime.count())
        .add("stored", status.stored)
        .raw("storage_trouble", status.storage_trouble.empty() ? "null" : json_string(status.storage_trouble))
        .list("rooms", status.rooms, details_of)
        .list("removed", status.removed, [](const Person& person) { return json_of(person); })
        .list("servers", status.servers, [](const std::string& server) { return json_string(server); })
        .finish();
}

std::string json_of(const Event& event) {
    Object object;
    object.text("kind", name_of(event.kind));
    if (event.kind == Event::Kind::gap) return object.finish();
    object.add("tick", event.tick).add("time", event.time);
    add_part(object, "", event.subject);
    add_part(object, event.other.kind == NamedPart::Kind::body ? "other_" : "", event.other);
    if (event.kind == Event::Kind::impact || event.kind == Event::Kind::taut) object.add("impulse", event.impulse);
    if (event.kind == Event::Kind::impact) object.add("point", event.point).add("normal", event.normal);
    if (event.person.id != PersonId{}) object.raw("person", json_of(event.person));
    if (event.kind == Event::Kind::message) {
        object.raw("from", json_of(event.sender))
            .add("private", event.recipient != PersonId{})
            .text("text", event.text);
    }
    return object.finish();
}

std::string json_of(const Values& values) {
    Object object;
    for (const auto& [name, value] : values) {
        if (const auto* amount = std::get_if<double>(&value)) object.raw(name, fmt::format("{}", *amount));
        if (const auto* text = std::get_if<std::string>(&value)) object.text(name, *text);
        if (const auto* flag = std::get_if<bool>(&value)) object.add(name, *flag);
    }
    return object.finish();
}

std::string json_of(const Readings& readings) {
    const auto tension = [](const auto& part) {
        return Object().add("id", number(part.first)).add("tension", part.second).finish();
    };
    Object energy;
    energy.add("kinetic", readings.kinetic_energy).add("potential", readings.potential_energy);
    energy.add("total", readings.kinetic_energy + readings.potential_energy);
    Object object;
    object.text("kind", "readings").add("tick", readings.tick).add("time", readings.time);
    object.raw("energy", energy.finish()).add("momentum", readings.momentum);
    if (readings.inexact_ticks > 0) object.add("inexact_ticks", readings.inexact_ticks);
    if (!readings.tensions.empty()) object.list("strings", readings.tensions, tension);
    if (!readings.rod_tensions.empty()) object.list("rods", readings.rod_tensions, tension);
    if (!readings.spring_tensions.empty()) object.list("springs", readings.spring_tensions, tension);
    return object.finish();
}

}  // namespace tautline::client_cli
