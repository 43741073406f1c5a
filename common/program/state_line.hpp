#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <tautline/ids.hpp>
#include <tautline/snapshot.hpp>
#include <tautline/vec2.hpp>

namespace tautline {

/// Writes a world's state as one line of JSON, the form that `simulate`, `watch` and `state` print:
///
///     {"tick":60,"time":1.0,"bodies":[{"id":1,"name":"bob","position":[0.1,1.0],"velocity":[-4.4,0.4]}]}
///
/// Call `begin`, `add_body` for each body, `add_member` for anything else, then `finish`. Keep one writer for many
/// lines, since it reuses its memory.
class StateLine {
public:
    void begin(std::uint64_t tick, double time);

    /// An empty name is written as null.
    void add_body(BodyId id, std::string_view name, Vec2 position, Vec2 velocity);

    /// Adds a member after the bodies. `json` is its value, already in JSON.
    void add_member(std::string_view key, std::string_view json);

    /// Adds the member `"routes":[{"id":1,"length":3.9,"over":[{"body":1,"turn":"cw","angle":3.1}]}]`.
    void add_routes(std::span<const StringRoute> routes);

    /// The line with its newline. Valid until the next `begin`.
    [[nodiscard]] std::string_view finish();

private:
    void close_bodies();

    std::string text_;
    bool in_bodies_ = false;
};

/// Appends the shortest decimal that reads back as the same double; null if it is not finite.
void append_json_number(std::string& out, double value);

void append_json_vector(std::string& out, Vec2 value);

/// Appends `text` in quotes. Control characters are escaped, so it cannot drive a terminal, and bytes that are not
/// UTF-8 are replaced.
void append_json_string(std::string& out, std::string_view text);

/// Appends `"id":1,"name":"bob"`, the members by which any part is known. An empty name is written as null.
void append_json_identity(std::string& out, std::uint64_t id, std::string_view name);

}  // namespace tautline
