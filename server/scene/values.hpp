#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

#include <tautline/anchor.hpp>
#include <tautline/groups.hpp>
#include <tautline/vec2.hpp>
#include <tautline/wrap.hpp>

#include "server/scene/json.hpp"

/// The types of value that a scene file holds. Each reader throws WrongValue for anything else.
namespace tautline::scene::values {

constexpr const char* word_for(Turn turn) { return turn == Turn::cw ? "cw" : "ccw"; }

/// Gives the cause alone; whoever walks the keys knows the place.
class WrongValue : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;

    /// "must be `wanted`, not" what was found.
    WrongValue(const std::string& wanted, const json::Node& found);
};

[[nodiscard]] double number(const json::Node& node);
[[nodiscard]] std::size_t count(const json::Node& node, std::size_t least, std::size_t most);  ///< A whole number.
[[nodiscard]] bool boolean(const json::Node& node);
[[nodiscard]] Vec2 vector(const json::Node& node);
[[nodiscard]] Turn turn(const json::Node& node);
[[nodiscard]] Anchor anchor(const json::Node& node);
[[nodiscard]] Groups groups(const json::Node& node);
[[nodiscard]] std::uint32_t color(const json::Node& node);  ///< 0xRRGGBB

/// One line of at most `max_length` characters.
[[nodiscard]] std::string text(const json::Node& node, std::size_t max_length);

/// The same, and not empty.
[[nodiscard]] std::string name(const json::Node& node, std::size_t max_length);

}  // namespace tautline::scene::values
