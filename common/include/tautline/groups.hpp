#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <stdexcept>

namespace tautline {

/// A set of the groups that bodies and walls belong to, which are numbered from 0 to 31.
class Groups {
public:
    static constexpr std::size_t count = 32;

    constexpr Groups() = default;

    /// Throws std::out_of_range for a number that is no group's.
    constexpr Groups(std::initializer_list<std::size_t> groups) {
        for (const std::size_t group : groups) {
            if (group >= count) throw std::out_of_range("groups are numbered from 0 to 31");
            bits_ |= bit_of(group);
        }
    }

    /// Leaves out any number that is no group's.
    template <class Numbers>
    static constexpr Groups of(const Numbers& groups) {
        Groups all;
        for (const std::size_t group : groups) all.bits_ |= bit_of(group);
        return all;
    }

    [[nodiscard]] constexpr bool empty() const { return bits_ == 0; }
    [[nodiscard]] constexpr bool contains(std::size_t group) const { return (bits_ & bit_of(group)) != 0; }
    [[nodiscard]] constexpr bool includes(Groups other) const { return (other.bits_ & ~bits_) == 0; }

    /// Calls `visit(group)` in rising order.
    template <class Visit>
    constexpr void for_each(const Visit& visit) const {
        for (std::uint32_t left = bits_; left != 0; left &= left - 1)
            visit(static_cast<std::uint32_t>(std::countr_zero(left)));
    }

    constexpr Groups& operator|=(Groups other) {
        bits_ |= other.bits_;
        return *this;
    }

    constexpr bool operator==(const Groups&) const = default;

private:
    static constexpr std::uint32_t bit_of(std::size_t group) { return group < count ? 1U << group : 0; }

    std::uint32_t bits_ = 0;
};

/// Whether the groups of two bodies, or of a body and a wall, let them collide.
template <class One, class Other>
[[nodiscard]] constexpr bool groups_meet(const One& one, const Other& other) {
    return !one.passes.contains(other.group) && !other.passes.contains(one.group);
}

}  // namespace tautline
