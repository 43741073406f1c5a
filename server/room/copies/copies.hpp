#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <tautline/v1/command.pb.h>

#include "common/time.hpp"
#include "server/room/copies/columns.hpp"
#include "server/room/part_budget.hpp"

namespace tautline::room {

constexpr std::size_t max_copies = 100'000;               ///< Of one set.
constexpr std::size_t max_copy_numbers = 4'000'000;       ///< In all its rows of one kind, which one message carries.
constexpr std::uint64_t max_ticks_of_copies = 1'000'000;  ///< In one step.

/// A copy has no history to be made again from, so its ticks are never abandoned. This bounds how long one takes.
constexpr std::size_t max_parts_of_copy = 25'000;

/// What a copy takes from the PartBudget beyond its own parts, for the memory that any world has.
constexpr std::size_t overhead_parts_of_copy = 30;

/// Copies of a scene that are stepped together. Each is a World of its own, and so has the bits that it would have
/// alone. They share one message, one check, and one Stepper for each thread, which are most of a small world's cost.
class Copies {
public:
    /// What a piece of the work may use.
    struct Slice {
        physics::Workers* workers = nullptr;
        Time end = Time::max();
    };

    /// Throws Refusal.
    Copies(const v1::MakeCopies& command, const LiveScene& scene, std::shared_ptr<PartBudget> budget);
    Copies(const Copies&) = delete;
    Copies& operator=(const Copies&) = delete;
    ~Copies();

    [[nodiscard]] v1::CopyColumns columns() const;
    [[nodiscard]] std::size_t size() const { return worlds_.size(); }

    /// Begins a step, which `advance` must finish before the next. Throws Refusal, and has then changed nothing.
    void begin(const v1::StepCopies& command);

    /// Whether the step is over. All threads call `now`. If it throws std::bad_alloc, the copies are of no more use.
    [[nodiscard]] bool advance(const Slice& slice, const std::function<Time()>& now);

    /// The rows that the latest step ended with, as the protocol has them.
    [[nodiscard]] std::string outputs() const;

    /// Throws Refusal if there is no such copy.
    [[nodiscard]] v1::SavedWorld save(std::size_t copy) const;

private:
    /// What is left of a step for one copy.
    struct Due {
        std::uint64_t ticks = 0;
        std::span<const double> row{};  ///< Of starts if it is reset, and otherwise of inputs.
        bool is_reset = false;
        bool is_done = false;
    };

    class Watch;

    [[nodiscard]] const physics::World& world_of(std::size_t copy) const {
        const std::optional<physics::World>& world = worlds_[copy];
        return world ? *world : untouched_;
    }

    void require_copy(std::size_t copy) const;
    void advance(std::size_t copy, physics::Stepper& stepper, Watch& watch);

    PartBudget::Share share_;
    std::size_t parts_of_one_;
    Columns inputs_;
    Columns outputs_;
    Columns starts_;
    scene::Tags tags_;
    physics::Checkpoint start_;
    physics::World untouched_;  ///< As `start_`.

    /// Building them all at once could take seconds, so each is empty until its first step.
    std::vector<std::optional<physics::World>> worlds_;
    std::vector<std::unique_ptr<physics::Stepper>> steppers_;  ///< By worker.

    std::vector<Due> due_;
    std::uint64_t work_ = 0;  ///< Of the whole step, in ticks of one part.
    std::vector<double> input_rows_;
    std::vector<double> start_rows_;
    std::vector<double> output_rows_;
};

}  // namespace tautline::room
