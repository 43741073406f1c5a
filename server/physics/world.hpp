#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "server/physics/checkpoint.hpp"
#include "server/physics/events.hpp"
#include "server/physics/parts.hpp"
#include "server/physics/world_error.hpp"

namespace tautline::physics {

/// Circles, strings and walls, stepped a tick at a time. The same calls give the same bits on any machine.
///
/// A call with an unknown id or a value outside `ranges.hpp` throws WorldError and changes nothing.
/// Use a world from one thread at a time.
class World {
public:
    explicit World(const Settings& settings = {});
    explicit World(const Checkpoint& checkpoint);
    World(World&&) noexcept;
    World& operator=(World&&) noexcept;
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World();

    void step();
    [[nodiscard]] std::uint64_t tick() const;
    [[nodiscard]] double time() const;  ///< s
    [[nodiscard]] Checkpoint save() const;

    /// How many threads `step` may use. The result does not depend on it.
    void set_threads(int count);

    [[nodiscard]] const Settings& settings() const;
    void set_gravity(Vec2 gravity);

    BodyId add(const Body& body);
    StringId add(const String& string);
    WallId add(const Wall& wall);
    ZoneId add(const Zone& zone);

    void set(BodyId id, const Body& body);
    void set(StringId id, const String& string);
    void set(WallId id, const Wall& wall);
    void set(ZoneId id, const Zone& zone);

    void remove(BodyId id);  ///< Removes its strings too.
    void remove(StringId id);
    void remove(WallId id);
    void remove(ZoneId id);

    void apply_impulse(BodyId id, Vec2 impulse);  ///< N s. Refuses a fixed body.
    void set_force(BodyId id, Vec2 force);
    void set_length(StringId id, double length);

    /// Rises whenever a part is added, set or removed (by `step` too) or a setting changes; motion leaves it alone.
    [[nodiscard]] std::uint64_t structure_version() const;

    // In rising order, which is the order of creation. Valid until the next change or step.
    [[nodiscard]] std::span<const BodyId> body_ids() const;
    [[nodiscard]] std::span<const StringId> string_ids() const;
    [[nodiscard]] std::span<const WallId> wall_ids() const;
    [[nodiscard]] std::span<const ZoneId> zone_ids() const;

    [[nodiscard]] bool contains(BodyId id) const;
    [[nodiscard]] bool contains(StringId id) const;
    [[nodiscard]] bool contains(WallId id) const;
    [[nodiscard]] bool contains(ZoneId id) const;

    [[nodiscard]] Body body(BodyId id) const;
    [[nodiscard]] String string(StringId id) const;
    [[nodiscard]] Wall wall(WallId id) const;
    [[nodiscard]] Zone zone(ZoneId id) const;

    /// Fills `out` with every body's motion, in the order of `body_ids`.
    void read_motions(std::vector<Motion>& out) const;

    [[nodiscard]] double tension(StringId id) const;  ///< N at the end of the latest tick; snaps are not counted.
    [[nodiscard]] double kinetic_energy() const;      ///< J
    [[nodiscard]] double potential_energy() const;    ///< J, of gravity and constant forces; zero at the origin.
    [[nodiscard]] Vec2 momentum() const;              ///< N s
    [[nodiscard]] bool at_rest() const;

    /// Events cost time, so only BodyLost is reported until this is switched on. The motion is the same either way.
    void report_events(bool wanted);

    /// What happened in the latest tick, in time order. Valid until the next step.
    [[nodiscard]] std::span<const Event> events() const;

private:
    struct Inside;
    std::unique_ptr<Inside> inside_;
};

}  // namespace tautline::physics
