#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "server/physics/coupling/coupled_impacts.hpp"
#include "server/physics/coupling/couplings.hpp"
#include "server/physics/island/handover.hpp"
#include "server/physics/island/impact_queue.hpp"
#include "server/physics/island/impulse_meter.hpp"
#include "server/physics/island/link_search.hpp"
#include "server/physics/island/simultaneous_impacts.hpp"
#include "server/physics/scratch.hpp"

namespace tautline::physics {

/// Finds the instant at which each unbound link closes, and takes those impacts in time order.
///
/// Between impacts a link's line is l(t) = l0 + v t + a t^2 / 2 (m). A link of span L closes at the first root of
/// |l(t)|^2 - L^2, which is a quartic, or a quadratic if a is 0; against a wall's face, at that of its height less L.
/// SimultaneousImpacts gives the impulses. The link is then bound if it opens no faster than `Links::rest_speed`:
///
///     P h max(0.06, 2 (1 - e))
///
/// where P (m/s^2) presses it shut, h (s) is the sub-step and e the restitution.
class ImpactSolver {
public:
    struct Result {
        bool struck_midway = false;  ///< A link with a row had an impact after the start of the sub-step.
        bool anchored = false;       ///< The ground pushed on something.
    };

    ImpactSolver(FrameClock& clock, Movers& movers, Links& links, Rows& rows, Holds& holds, LinkSearch& search,
                 Couplings& couplings, Scratch<Event>& events, ImpulseMeter& impulses)
        : clock_(clock),
          movers_(movers),
          links_(links),
          rows_(rows),
          holds_(holds),
          search_(search),
          couplings_(couplings),
          events_(events),
          impulses_(impulses) {}

    /// For a new frame; see `IslandLoader::first_impacts`.
    void start(std::span<const ImpactQueue::Entry> first_impacts, const Ration& ration);

    /// For a new sub-step: predicts the rows that were picked out as due, as far as its end. That end comes sooner if a
    /// sliding contact is about to stop or to run off its wall, or a string to catch or leave, since the solver takes
    /// forces to be steady.
    void predict_due();

    /// Takes the impacts of this sub-step, and the clock to its end. One that strikes a held mover may end the sub-step
    /// at that instant, so that the solver catches up first; it is then taken at the start of the next.
    Result run();

    /// Whether a link was denied a bounce in this frame for want of budget.
    [[nodiscard]] bool ran_out() const { return ran_out_; }

private:
    using Entry = ImpactQueue::Entry;

    void predict(std::uint32_t index);

    [[nodiscard]] double time_to_change(const RowRef& row) const;
    [[nodiscard]] bool is_current(const Entry& entry) const;
    [[nodiscard]] double rest_speed(const Link& link, double restitution, Vec2 normal, const Parabola& line) const;
    [[nodiscard]] double time_to_knock(const Link& link, const RowRef& row);
    bool pop_instant();
    void fetch_ahead() const;
    bool cut_before_instant();
    void take_instant();
    void list_struck(bool is_coupled);
    bool take_coupled();
    void arrive(const Entry& entry);
    void leave(const Hit& hit);
    void hand_over(const Link& link, Vec2 normal, bool rests);
    void bind(const Link& link, Vec2 normal);
    void release(const Link& link, bool midway);
    bool is_spent(const Link& link, double restitution);

    FrameClock& clock_;
    Movers& movers_;
    Links& links_;
    Rows& rows_;
    Holds& holds_;
    LinkSearch& search_;
    Couplings& couplings_;
    Scratch<Event>& events_;
    ImpulseMeter& impulses_;
    Handover handover_{clock_, movers_, links_, rows_, holds_};
    Result result_;
    SimultaneousImpacts simultaneous_;
    std::optional<CoupledImpacts> coupled_;  ///< Made for the first island that has couplings.
    ImpactQueue queue_;
    Scratch<Entry> instant_;  ///< The impacts that are due now.
    Scratch<Hit> hits_;
    bool is_snapping_ = false;  ///< Some routed strings are due too.
    RareScratch<Hit> snaps_;
    Scratch<std::uint32_t> struck_;
    Scratch<std::uint32_t> handed_over_;  ///< Movers whose support changed at this instant.
    std::size_t work_ = 0;                ///< Predictions in this frame.
    std::size_t budget_ = 0;
    std::size_t cut_work_ = 0;
    bool is_rough_ = false;
    bool ran_out_ = false;
};

}  // namespace tautline::physics
