#pragma once

#include <cstdint>

namespace tautline {

// Each kind counts up from 1 in the order of creation and is never reused, so a stale id names nothing. 0 is no id.
enum class BodyId : std::uint64_t {};
enum class StringId : std::uint64_t {};
enum class WallId : std::uint64_t {};
enum class ZoneId : std::uint64_t {};
enum class RodId : std::uint64_t {};
enum class SpringId : std::uint64_t {};
enum class LabelId : std::uint64_t {};

/// Someone who joins rooms. 0 is nobody.
enum class PersonId : std::uint64_t {};

/// The number behind an id, as it is printed and sent.
template <class Id>
constexpr std::uint64_t number(Id id) {
    return static_cast<std::uint64_t>(id);
}

}  // namespace tautline
