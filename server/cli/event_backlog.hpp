#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "server/physics/events.hpp"

namespace tautline::cli {

/// The events that wait for the next printed tick, and a tally of the whole run.
class EventBacklog {
public:
    static constexpr std::size_t default_capacity = 1'000'000;

    explicit EventBacklog(std::size_t capacity = default_capacity) : capacity_(capacity) {}

    /// Past the capacity only removals are kept; the bodies bound their number.
    void add(std::span<const physics::Event> events) {
        for (const physics::Event& event : events) {
            const bool is_removal = std::holds_alternative<physics::BodyLost>(event.what);
            if (is_removal && removals_++ == 0) first_removal_ = event;
            if (is_removal || waiting_.size() < capacity_) {
                waiting_.push_back(event);
            } else {
                ++dropped_;
            }
        }
    }

    [[nodiscard]] std::span<const physics::Event> waiting() const { return waiting_; }
    void clear_waiting() { waiting_.clear(); }

    [[nodiscard]] std::uint64_t dropped() const { return dropped_; }
    [[nodiscard]] std::uint64_t removals() const { return removals_; }
    [[nodiscard]] const std::optional<physics::Event>& first_removal() const { return first_removal_; }

private:
    std::size_t capacity_;
    std::vector<physics::Event> waiting_;
    std::uint64_t dropped_ = 0;
    std::uint64_t removals_ = 0;
    std::optional<physics::Event> first_removal_;
};

}  // namespace tautline::cli
