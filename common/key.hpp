#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <variant>

#include <tautline/ids.hpp>
#include <tautline/vec2.hpp>

/// The keys of scene files, as the .proto files describe them. generated/keys.hpp has a struct for each kind of part,
/// with a constant for each key, and `each(visit, parts...)`, which calls `visit(key, parts.member...)` for the keys
/// that hold plain values. It takes any struct with members of those names. One may lack the motion, and the ends `a`
/// and `b`. `each_nested` calls `visit(key, keys of the object, parts.member...)` for the keys of a part that hold an
/// object, or a list of them.
namespace tautline::keys {

/// For a key that code of its own reads, such as a name or a list.
struct NoValue {};

/// The name of the body that a rope is tied to, or the point where it lies loose.
using RopeEnd = std::variant<std::string, Vec2>;

constexpr double no_limit = std::numeric_limits<double>::infinity();

/// `message Key` in world.proto explains the members.
template <class Value>
struct Key {
    std::string_view name;
    bool is_required = false;
    std::string_view unit;
    double min = -no_limit;
    double max = no_limit;
    bool or_zero = false;
    double max_size = no_limit;
    Value usual{};  ///< Its default, if it has one.

    /// `max`, for a key that counts or whose length is counted.
    [[nodiscard]] constexpr std::size_t most() const { return static_cast<std::size_t>(max); }
};

}  // namespace tautline::keys
