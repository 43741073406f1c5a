#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "server/physics/step/coupling.hpp"
#include "server/physics/step/neighbours.hpp"

namespace tautline::physics {

/// Finds the couplings that the coming frame has to step, and the discs that each string that wraps could catch on.
///
/// A route lies within the capsules between its stops' centres, as wide as its wheels. It moves no farther than its
/// stops do, which is its *sway*. That is guessed from their speeds, and so are the discs' paths. Once the islands have
/// been stepped both are known, and an island whose string came near some other disc is stepped again.
class Rigging {
public:
    /// Call after `neighbours` has searched. Sleepers that a coupling could move are noted there as disturbed.
    void find(const State& state, const Layout& layout, const Limits& limits, double duration, Neighbours& neighbours);

    /// Looks again with the sways in `outcomes`, and among the reaches that bodies took on later, whose items are
    /// places. Calls `missed(one awake body, another)` for each new find, whose islands must be stepped again as one.
    void find_missed(std::span<const CouplingOutcome> outcomes, const BoxGrid* later,
                     const std::function<void(std::uint32_t, std::uint32_t)>& missed);

    [[nodiscard]] std::span<const Rig> rigs() const { return rigs_.all(); }  ///< By coupling.
    [[nodiscard]] std::span<const std::uint32_t> active() const { return active_; }
    [[nodiscard]] bool has_wrapping() const { return !wrapping_.empty(); }

private:
    struct Capsule {
        Vec2 from;
        Vec2 line;
        double radius = 0;
    };

    void disturb_sleepers(std::uint32_t coupling);
    void gather(std::uint32_t coupling, double duration);
    void outline(std::uint32_t coupling);
    void search_awake(std::uint32_t coupling, const BoxGrid& grid, std::span<const std::uint32_t> body_of_item);
    void search_dormant(std::uint32_t coupling);
    [[nodiscard]] std::span<const std::uint32_t> query(const BoxGrid& grid, const Rig& rig);
    void offer(std::uint32_t coupling, std::uint32_t body, const Reach& reach, double spare);

    const State* state_ = nullptr;
    const Layout* layout_ = nullptr;
    const Limits* limits_ = nullptr;
    Neighbours* neighbours_ = nullptr;
    std::int64_t most_work_ = 0;  ///< Of one query.
    std::size_t catches_ = 0;     ///< Discs found in this frame, by all strings.

    ScratchList<Rig> rigs_;
    RareScratch<std::uint32_t> active_;
    RareScratch<std::uint32_t> wrapping_;
    RareScratch<Capsule> capsules_;  ///< Of the route in hand, as is the next.
    Box box_;
    ItemList found_;
};

}  // namespace tautline::physics
