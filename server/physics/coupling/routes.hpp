#pragma once

#include <optional>

#include "server/physics/coupling/coupling_kind.hpp"
#include "server/physics/coupling/route.hpp"
#include "server/physics/island/blow.hpp"
#include "server/physics/island/simultaneous_impacts.hpp"

namespace tautline::physics {

/// A routed string is one row over all of its stops, whose gap is its length less its Route's. It is bound, rests and
/// snaps by the same rules as a plain one.
class Routes : public CouplingKind {
public:
    using CouplingKind::CouplingKind;

    void clear();
    void load(std::uint32_t index, const Coupling& coupling);

    void begin(const SubstepSettings& settings);
    void arrive(const SubstepSettings& settings);
    void aim(const SubstepSettings& settings, bool first_round, RowReport& report);
    void redirect();
    void turn(const SubstepSettings& settings, RowReport& report);
    void read_forces(const SubstepSettings& settings, Reading reading, RowReport& report);
    void measure(double rate, PositionError& error);
    void start_measuring(double moment);
    void finish_measuring();
    void store(Outcome& outcome);

    /// As in ImpulseMeter.
    void note_first_impulses();

    /// Adds the events of the sub-step that has just ended.
    void report(Scratch<Event>& events);

    /// Call once PositionSolver has run. Adds the events that its moves caused.
    void follow_correction(Scratch<Event>& events);

    /// m/s, of the fastest winch that is running.
    [[nodiscard]] double reel_speed() const;
    [[nodiscard]] double fastest_whirl() const;  ///< rad/s, at the start of the frame.
    [[nodiscard]] bool overflowed() const;

    // For ImpactSolver. A snap is a Hit whose `link` is the number of its row.

    /// s until a string that pulls will catch or leave, after `least` and within this sub-step. Its force jumps then.
    [[nodiscard]] double time_to_change(double least);

    /// Finds when each string will snap in this sub-step, if the movers keep to their paths.
    void predict_all();

    /// The same for those that have just snapped, or one of whose movers has this mark.
    /// Returns how many that was.
    std::size_t predict_marked(std::uint32_t mark);

    /// For the rest of the frame, each string snaps at most so many times.
    void limit_snaps(std::uint32_t most) { most_snaps_ = most; }

    /// s into the frame; `never` if none is due in this sub-step.
    [[nodiscard]] double first_snap() const { return first_snap_; }

    /// The greatest of those that snap by `time`.
    [[nodiscard]] double restitution_by(double time) const;

    /// Lists those that snap by `time`, which is now or all but, and are still closing.
    void arrive_at_snaps(double time, Scratch<Hit>& snaps);

    /// Call once the snaps have their impulses.
    void leave_snaps(std::span<const Hit> snaps, Scratch<Event>& events);

private:
    /// An end that passes through an eye reverses its span, and a pull along the old one would throw it on. So the
    /// sub-step's pull is taken back, once, and given along the new one.
    enum class Reversal : std::uint8_t { none, due, done };

    struct Loaded {
        Route route;
        Route settled;  ///< While the solver tries positions: where the route last truly was. Each try starts from it.
        const String* part = nullptr;
        std::uint32_t coupling = 0;
        std::uint32_t row = 0;
        float least_length = 0;  ///< As in StringMemory.
        double force = 0;
        double snap_time = never;
        std::uint32_t impacts = 0;
        bool taut = false;
        std::optional<Blow> blow;

        // As in RowBlock.
        double floor = 0;
        double rest_speed = 0;
        double pressing = 0;
        bool bound = false;

        Reversal reversal = Reversal::none;
    };

    [[nodiscard]] CoupledRow& row_of(const Loaded& string) const { return coupled().rows[string.row]; }
    [[nodiscard]] static double gap_at(const Loaded& string, const Route& route, double time);
    [[nodiscard]] static double growth_at(const Loaded& string, double time);
    double target_for(Loaded& string, double spare);
    [[nodiscard]] double closing_speed(const Loaded& string, const Route& route, double time) const;
    [[nodiscard]] double speed_noise(const Loaded& string) const;
    [[nodiscard]] double touch(const Loaded& string) const;
    [[nodiscard]] bool is_spent(const Loaded& string) const;
    [[nodiscard]] Route::Swing swing_of(const Loaded& string) const;
    [[nodiscard]] Route::Swing swing_on_paths(const Loaded& string) const;
    [[nodiscard]] double top_speed(const Loaded& string) const;
    [[nodiscard]] StringId id_of(const Loaded& string) const;
    void follow_points(Loaded& string) const;
    void follow_paths(Route& route, double time) const;
    double direct(const Loaded& string) const;
    void look_for_landing(Loaded& string) const;
    void predict(Loaded& string);
    double time_to_close(const Loaded& string);
    double refine(const Loaded& string, double base, double low, double high);
    void set_taut(Loaded& string, bool taut, double time, double impulse, Scratch<Event>& events) const;

    ScratchList<Loaded> strings_;
    double first_snap_ = never;
    std::uint32_t most_snaps_ = 0;
    Route before_;  ///< While predicting: at the latest time that is known to be before the snap.
    Route trial_;
    RareScratch<Term> pulls_;
};

}  // namespace tautline::physics
