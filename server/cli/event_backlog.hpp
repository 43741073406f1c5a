#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <variant>

#include "server/scene/event_facts.hpp"

namespace tautline::cli {

struct NotedEvent {
    double time = 0;  ///< s
    scene::EventFacts facts;
};

using NotedEvents = std::deque<NotedEvent>;

/// The events that wait for the next printed tick, and a tally of the whole run.
class EventBacklog {
public:
    static constexpr std::size_t default_capacity = 1'000'000;

    explicit EventBacklog(std::size_t capacity = default_capacity) : capacity_(capacity) {}

    /// Past the capacity only removals are kept; the bodies bound their number.
    void add(std::span<const physics::Event> events, const scene::Scene& scene) {
        for (const physics::Event& event : events) {
            const bool is_removal = std::holds_alternative<physics::BodyLost>(event.what);
            if (is_removal && removals_++ == 0) first_removal_ = event;
            if (is_removal || waiting_.size() < capacity_) {
                note(event, scene);
            } else {
                ++dropped_;
            }
        }
    }

    [[nodiscard]] const NotedEvents& waiting() const { return waiting_; }

    void clear_waiting() {
        waiting_.clear();
        names_.clear();
    }

    [[nodiscard]] std::uint64_t removals() const { return removals_; }
    [[nodiscard]] const std::optional<physics::Event>& first_removal() const { return first_removal_; }

    /// For the user. Empty if none was dropped.
    [[nodiscard]] std::optional<std::string> warning() const {
        if (dropped_ == 0) return std::nullopt;
        return std::to_string(dropped_) + " events were left out, since a printed tick holds at most " +
               std::to_string(capacity_) + "; lower --every";
    }

private:
    void note(const physics::Event& event, const scene::Scene& scene) {
        scene::EventFacts facts = facts_of(event, scene);
        if (facts.subject) facts.subject->name = *names_.emplace(facts.subject->name).first;
        if (facts.other) facts.other->name = *names_.emplace(facts.other->name).first;
        waiting_.push_back({event.time, facts});
    }

    std::size_t capacity_;
    NotedEvents waiting_;
    std::unordered_set<std::string> names_;  ///< In `waiting_`, since a part may be gone before its event is printed.
    std::uint64_t dropped_ = 0;
    std::uint64_t removals_ = 0;
    std::optional<physics::Event> first_removal_;
};

}  // namespace tautline::cli
