#pragma once

#include <cstdint>
#include <functional>
#include <optional>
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
    [[nodiscard]] bool has_wrapping() const { return !outlines_.empty(); }

private:
    struct Capsule {
        Vec2 from;
        Vec2 line;
        double radius = 0;
    };

    /// A string that wraps.
    struct Outline {
        std::uint32_t coupling = 0;
        std::size_t first_capsule = 0;
        std::size_t capsules = 0;
        Box box;

        // Before `find_missed` searched.
        std::size_t known = 0;  ///< Of its rig's bodies.
        bool was_idle = false;
    };

    enum class Discs : std::uint8_t { awake, later, dormant };

    void disturb_sleepers(std::uint32_t coupling);
    void gather(std::uint32_t coupling, double duration);
    void outline(std::uint32_t coupling);
    void file_outlines();
    void search(const BoxGrid& grid, Discs discs);
    void offer(const Outline& outline, std::uint32_t body, const Reach& reach, double spare);

    const State* state_ = nullptr;
    const Layout* layout_ = nullptr;
    const Limits* limits_ = nullptr;
    Neighbours* neighbours_ = nullptr;
    std::size_t catches_ = 0;  ///< Discs found in this frame, by all strings.

    ScratchList<Rig> rigs_;
    RareScratch<std::uint32_t> active_;
    RareScratch<Outline> outlines_;
    RareScratch<Capsule> capsules_;
    RareScratch<BoxGrid::Entry> entries_;
    std::optional<BoxGrid> grid_;  ///< Of the outlines, with their sways. Made at its first use.
    PairList pairs_;
};

}  // namespace tautline::physics
