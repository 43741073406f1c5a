#pragma once

#include <cstdint>

#include "server/physics/island/impact_queue.hpp"
#include "server/physics/island/island.hpp"
#include "server/physics/island/wave.hpp"
#include "server/physics/scratch.hpp"

namespace tautline::physics {

/// Finds the instant at which each unbound link closes, and takes those impacts in time order.
class Impacts {
public:
    explicit Impacts(Island& island) : island_(island) {}

    /// For a new frame: predicts the links between movers that are not held, as far as the end of the frame.
    void start();

    /// For a new sub-step: predicts the rows that were picked out as due, as far as its end. That end comes sooner if a
    /// sliding contact is about to stop or to run off its wall, since the solver takes forces to be steady.
    void predict_watched();

    /// Takes the impacts of this sub-step. One that strikes a held mover may end the sub-step at that instant, so
    /// that the solver catches up first; it is then taken at the start of the next.
    void run();

private:
    using Entry = ImpactQueue::Entry;

    void predict(std::uint32_t index);

    [[nodiscard]] double time_to_change(const RowRef& row) const;
    [[nodiscard]] bool is_current(const Entry& entry) const;
    [[nodiscard]] double rest_speed(const Link& link, double restitution, Vec2 normal, const Parabola& line) const;
    [[nodiscard]] double time_to_jolt(const Link& link, const RowRef& row) const;
    bool pop_wave();
    void fetch_ahead() const;
    bool cut_before_wave();
    void take_wave();
    void arrive(std::uint32_t index);
    void leave(const Hit& hit);
    void bind(const Link& link, Vec2 normal);
    void release(const Link& link, bool midway);
    void report(const Link& link, const Hit& hit);
    [[nodiscard]] bool is_spent(const Link& link, double restitution) const;

    Island& island_;
    WaveSolver solver_;
    ImpactQueue queue_;
    Scratch<Entry> wave_;
    Scratch<Hit> hits_;
    Scratch<std::uint32_t> struck_;
    std::size_t work_ = 0;  ///< Predictions in this frame.
    std::size_t budget_ = 0;
    std::size_t cut_work_ = 0;
};

}  // namespace tautline::physics
