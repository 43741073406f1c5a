#pragma once

#include "server/physics/coupling/coupling_kind.hpp"
#include "server/physics/drive.hpp"

namespace tautline::physics {

/// A driven body is a held mover of no inverse mass, so its links are like any others. In each sub-step it follows the
/// parabola that takes it to where its drive will be.
class Drives : public CouplingKind {
public:
    using CouplingKind::CouplingKind;

    void clear() { drives_.clear(); }
    [[nodiscard]] bool empty() const { return drives_.empty(); }

    void load(std::uint32_t /*index*/, const Coupling& coupling) {
        const Drive& drive = frame().state.bodies.parts[coupling.part].drive.value();
        const Motion motion = motion_of(drive);
        const std::uint32_t mover = Hook(frame(), coupling.a, {}).mover;
        movers()[mover].path.velocity = motion.velocity;
        holds().hold(mover);
        drives_.add({drive, movers()[mover].path.position - motion.position, mover});
    }

    void begin(const SubstepSettings& /*settings*/) {
        const double duration = clock().substep_end - clock().now;
        for (const Loaded& drive : drives_) {
            const Parabola& path = movers()[drive.mover].path;
            const Vec2 way = motion_at(drive, clock().substep_end).position - path.position;
            rows().weights[drive.mover] = (way / duration - path.velocity) * (2 / duration);
        }
    }

    /// An impact may have cut the sub-step short, where the parabola is a little off.
    void arrive(const SubstepSettings& settings) {
        for (const Loaded& drive : drives_) {
            const Motion end = motion_at(drive, clock().now);
            const Vec2 start = motion_at(drive, clock().substep_start).position;
            const Vec2 mean = (end.position - start) / settings.length;
            movers()[drive.mover].path = {end.position, end.velocity, (end.velocity - mean) * (2 / settings.length)};
            rows().positions[drive.mover] = end.position;
            rows().velocities[drive.mover] = holds()[drive.mover].known_velocity = mean;
        }
    }

    void turn(const SubstepSettings& settings, RowReport& report) {
        constexpr double weight = 0.4;  // Of a phase, beside the angle that a string may turn through.
        for (const Loaded& drive : drives_) {
            report.anchored = true;
            if (rows().count > 0)
                report.turn = std::max(report.turn, weight * angular_frequency(drive.drive) * settings.length);
        }
    }

    /// Calls `visit(mover)` for each.
    template <class Visit>
    void for_each_mover(Visit visit) const {
        for (const Loaded& drive : drives_) visit(drive.mover);
    }

    /// m/s^2: no less than any of them has.
    [[nodiscard]] double acceleration() const {
        double most = 0;
        for (const Loaded& drive : drives_)
            most = std::max(most, top_speed(drive.drive) * angular_frequency(drive.drive));
        return most;
    }

    void start_measuring(double /*moment*/) {
        for (const Loaded& drive : drives_) {
            const double frequency = angular_frequency(drive.drive);
            const Vec2 from_center = movers()[drive.mover].path.position - drive.origin + drive.drive.cosine;
            rows().velocities[drive.mover] -= from_center * (frequency * frequency);
        }
    }

    /// m/s: the fastest one's speed, once more for each cycle that it makes in the frame.
    [[nodiscard]] double speed() const {
        double most = 0;
        for (const Loaded& drive : drives_)
            most = std::max(most, top_speed(drive.drive) * (1 + drive.drive.frequency * frame().duration));
        return most;
    }

private:
    struct Loaded {
        Drive drive;
        Vec2 origin;
        std::uint32_t mover = 0;
    };

    static Motion motion_at(const Loaded& drive, double time) {
        spend(60);
        const Motion motion = motion_of(advanced(drive.drive, time));
        return {drive.origin + motion.position, motion.velocity};
    }

    RareScratch<Loaded> drives_;
};

}  // namespace tautline::physics
