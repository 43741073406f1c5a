#pragma once

#include <cstdint>
#include <vector>

#include "server/physics/island/island.hpp"
#include "server/physics/island/wave.hpp"

namespace tautline::physics {

/// Finds the instant at which each unbound link closes, and takes those impacts in time order.
class Impacts {
public:
    explicit Impacts(Island& island) : island_(island) {}

    /// For a new frame: predicts the links between movers that are not held, as far as the end of the frame.
    void start();

    /// For a new sub-step: predicts the links of the held movers, as far as its end.
    void predict_watched();

    /// Takes the impacts of this sub-step. One that strikes a held mover may end the sub-step at that instant, so
    /// that the solver catches up first; it is then taken at the start of the next.
    void run();

private:
    struct Entry {
        double time;
        std::uint32_t link;
        std::uint32_t stamp;
    };

    void predict(std::uint32_t index);
    [[nodiscard]] double time_to_close(const Link& link, double horizon) const;
    [[nodiscard]] double time_to_jolt(const Link& link) const;
    void push(const Entry& entry);
    bool pop_wave();
    bool cut_before_wave();
    void take_wave();
    void arrive(std::uint32_t index);
    void leave(const Hit& hit);
    void bind(Link& link, Vec2 normal);
    void release(Link& link);
    void report(const Link& link, const Hit& hit);
    [[nodiscard]] bool is_spent(const Link& link) const;

    Island& island_;
    WaveSolver solver_;
    std::vector<Entry> queue_;
    std::vector<Entry> wave_;
    std::vector<Hit> hits_;
    std::vector<std::uint32_t> struck_;
    std::size_t work_ = 0;  ///< Predictions in this frame.
    std::size_t budget_ = 0;
    std::size_t cut_work_ = 0;
};

/// Whether a link's impact is left to the solver, which takes it dead. Deep in a large heap that is how it would
/// end anyway, after many small bounces.
inline bool is_buried(const Island& island, const Link& link, Vec2 relative_velocity) {
    constexpr double lively = 0.7;
    const Mover& b = island.movers[link.b];
    if (!island.is_heap() || link.is_string() || island.movers[link.a].loads < 2 || b.loads < 2) return false;
    const double speed = std::abs(relative_velocity.x) + std::abs(relative_velocity.y);
    return speed * island.substep < link.size / 2 &&
           (link.restitution < lively || speed * speed < 0.1 * b.pull * link.size);
}

}  // namespace tautline::physics
