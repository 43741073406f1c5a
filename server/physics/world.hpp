#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stop_token>

#include "server/physics/checkpoint.hpp"
#include "server/physics/events.hpp"
#include "server/physics/kinds.hpp"
#include "server/physics/world_error.hpp"

namespace tautline::physics {

class Stepper;
class Workers;

struct StepOptions {
    std::stop_token stop{};      ///< Once a stop is requested, the step throws Abandoned within milliseconds.
    Workers* workers = nullptr;  ///< Lent for this step, in place of the world's own threads.
};

/// Circles, what ties them, and walls, stepped a tick at a time. The same calls give the same bits on any machine.
///
/// A call with an unknown id or a value out of range throws WorldError and changes nothing. An edit costs what it
/// touches, and leaves the rest of its work to the next step or the next call that reads the whole world.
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

    /// If this throws, as Abandoned or std::bad_alloc, the world may only be destroyed or assigned to.
    void step(const StepOptions& options = {});

    /// Whether a budget cut the latest tick's work short, so that it did not keep to the laws.
    [[nodiscard]] bool inexact() const;

    [[nodiscard]] std::uint64_t tick() const;
    [[nodiscard]] double time() const;  ///< s
    [[nodiscard]] const Settings& settings() const;

    /// How many threads `step` may use. The result does not depend on it.
    void set_threads(int count);

    /// A Stepper's buffers are far larger than a small world, so worlds that take turns on a thread can share one. It
    /// serves `step` and `tension` until this is called again; null goes back to the world's own. No result changes.
    void use_stepper(Stepper* shared);

    // Edits. Each wakes the bodies that touch or are tied to what it changes.

    BodyId add(const Body& body) { return add(next_id<BodyId>(), body); }
    StringId add(const String& string) { return add(next_id<StringId>(), string); }
    WallId add(const Wall& wall) { return add(next_id<WallId>(), wall); }
    ZoneId add(const Zone& zone) { return add(next_id<ZoneId>(), zone); }
    RodId add(const Rod& rod) { return add(next_id<RodId>(), rod); }
    SpringId add(const Spring& spring) { return add(next_id<SpringId>(), spring); }
    LabelId add(const Label& label) { return add(next_id<LabelId>(), label); }

    /// With an id from `next_id` on.
    template <class Id>
    Id add(Id id, const PartOf<Id>& part);

    /// With the id of a part that has been removed.
    template <class Id>
    void bring_back(Id id, const PartOf<Id>& part);

    template <class Id>
    void set(Id id, const PartOf<Id>& part);

    /// A body takes all that is tied to it. A string that ran round it runs on without it.
    template <class Id>
    void remove(Id id);

    void apply_impulse(BodyId id, Vec2 impulse);  ///< N s. Refuses a fixed body.
    void set_force(BodyId id, Vec2 force);
    void set_length(StringId id, double length);
    void set_gravity(Vec2 gravity);

    /// While this is on, an edit of a wall or a fixed body wakes every body. Old journals replay exactly only so.
    void set_coarse_waking(bool on);

    // Reading one part.

    template <class Id>
    [[nodiscard]] bool contains(Id id) const;

    template <class Id>
    [[nodiscard]] PartOf<Id> get(Id id) const;
    [[nodiscard]] Body body(BodyId id) const { return get(id); }
    [[nodiscard]] String string(StringId id) const { return get(id); }
    [[nodiscard]] Wall wall(WallId id) const { return get(id); }
    [[nodiscard]] Zone zone(ZoneId id) const { return get(id); }

    [[nodiscard]] Rod rod(RodId id) const { return get(id); }
    [[nodiscard]] Spring spring(SpringId id) const { return get(id); }

    /// The strings, rods or springs that end on a body. Valid until the next change or step.
    template <class Id>
    [[nodiscard]] std::span<const Id> tied_to(BodyId id) const;
    [[nodiscard]] std::span<const StringId> strings_of(BodyId id) const { return tied_to<StringId>(id); }
    [[nodiscard]] std::vector<StringId> strings_over(BodyId id) const;  ///< Those that run round it.

    [[nodiscard]] double tension(StringId id) const;  ///< N, as the world is now; snaps are not counted.
    [[nodiscard]] double tension(RodId id) const;     ///< Likewise. A push is negative.
    [[nodiscard]] double tension(SpringId id) const;

    template <class Id>
    [[nodiscard]] std::size_t count() const;

    /// One above the highest ever given.
    template <class Id>
    [[nodiscard]] Id next_id() const;

    // Reading the whole world. Spans are valid until the next change or step.

    /// In rising order, which is the order of creation.
    template <class Id>
    [[nodiscard]] std::span<const Id> ids() const;
    [[nodiscard]] std::span<const BodyId> body_ids() const { return ids<BodyId>(); }
    [[nodiscard]] std::span<const StringId> string_ids() const { return ids<StringId>(); }
    [[nodiscard]] std::span<const WallId> wall_ids() const { return ids<WallId>(); }
    [[nodiscard]] std::span<const ZoneId> zone_ids() const { return ids<ZoneId>(); }

    [[nodiscard]] std::vector<StringId> routed_strings() const;  ///< See `String::is_routed`.
    [[nodiscard]] std::span<const Motion> motions() const;       ///< In the order of `body_ids`.
    [[nodiscard]] double kinetic_energy() const;                 ///< J

    /// J, of springs, gravity and constant forces. The last two have none at the origin.
    [[nodiscard]] double potential_energy() const;

    [[nodiscard]] Vec2 momentum() const;  ///< N s
    [[nodiscard]] bool at_rest() const;
    [[nodiscard]] Checkpoint save() const;

    /// Events cost time, so only BodyLost is reported until this is switched on. The motion is the same either way.
    void report_events(bool wanted);

    /// What happened in the latest tick, in time order. Valid until the next step.
    [[nodiscard]] std::span<const Event> events() const;

    /// The strings, rods or springs that the bodies lost in the latest tick took with them.
    template <class Id>
    [[nodiscard]] std::span<const Id> lost() const;

private:
    struct Inside;
    std::unique_ptr<Inside> inside_;
};

}  // namespace tautline::physics
