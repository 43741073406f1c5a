#include "server/physics/island/movers.hpp"

namespace tautline::physics {
namespace {

/// (1 - e^-x) / x from the series of e^x, since the library's exponential differs between processors.
double mean_decay(double x) {
    const double tail = 1 + x / 2 * (1 + x / 3 * (1 + x / 4 * (1 + x / 5)));
    return tail / (1 + x * tail);
}

}  // namespace

void Movers::reset(const Frame& frame, std::span<const std::uint32_t> places) {
    frame_ = &frame;
    places_ = places;
    last_mark_ = 0;
    movers_.resize(places.size() + 1);
    movers_[0] = {};
}

[[gnu::flatten]] Movers::Needs Movers::load(std::size_t region) {
    // In locals, which the stores below cannot be suspected of changing.
    const Traits* const all_traits = frame_->layout.traits.data();
    const Motion* const motions = frame_->state.motions.data();
    const BodyMemory* const memories = frame_->state.memories.data();
    const std::uint8_t* const remembered = frame_->state.remembered.data();
    const BoxGrid::Rooms rooms = frame_->awake.rooms();
    Needs needs;
    walk(
        movers_.data(), region,
        [&](std::uint32_t body) {
            prefetch(all_traits[body]);
            prefetch(motions[body]);
            if (remembered[body] != 0) prefetch(memories[body]);
        },
        [&](std::uint32_t place, std::uint32_t body, Mover& mover) {
            // Field by field, since a whole Mover would be built on the stack and then copied.
            const Traits& traits = all_traits[body];
            mover.path.position = motions[body].position;
            mover.path.velocity = motions[body].velocity;
            mover.path.acceleration = traits.acceleration;
            mover.clock = 0;
            mover.radius = traits.radius;
            mover.room = traits.radius > 0 ? rooms[place] : CoarseBox::around(widened({}, never));
            mover.inverse_mass = traits.inverse_mass;
            mover.material = {traits.restitution, traits.friction};
            mover.first_link = no_link;
            mover.body = body;
            mover.mark = 0;
            mover.pull = traits.pull;
            mover.strings = traits.strings;
            mover.resisted = traits.resisted;
            mover.role = Role::free;
            mover.walls = 0;
            mover.supports = 0;
            mover.load_count = 0;
            mover.searches = 0;
            if (remembered[body] != 0 || traits.strings > 0 || traits.resisted) recall(mover, needs);
        });
    return needs;
}

/// For a mover that may be in more than free flight.
inline void Movers::recall(Mover& mover, Needs& needs) const {
    const State& state = frame_->state;
    bool held = mover.strings > 0;
    if (state.remembered[mover.body] != 0) {
        const BodyMemory& memory = state.memories[mover.body];
        mover.supports = static_cast<std::uint8_t>(memory.supports);
        mover.load_count = static_cast<std::uint8_t>(memory.load_count);
        if (memory.supports > 0) prefetch(state.loads[mover.body]);
        needs.pace = pace::finer(needs.pace, memory.pace);
        held |= memory.supports > 0;
    }
    if (mover.resisted) {
        const double drag = state.bodies.parts[mover.body].drag;
        needs.resisted = true;
        needs.braked |= state.bodies.parts[mover.body].deceleration > 0;
        needs.drag = std::max(needs.drag, drag);
        held |= drag * frame_->duration > max_drag_step;
    }
    mover.role = held ? Role::held : Role::free;
    needs.held |= held;
}

void Movers::resist(Mover& mover, double duration) const {
    if (duration <= 0) return;
    const Body& body = frame_->state.bodies.parts[mover.body];
    const Vec2 velocity = mover.path.velocity;
    const double share = mean_decay(body.drag * duration);
    const Vec2 dragged = (mover.path.acceleration - velocity * body.drag) * share;
    mover.path.acceleration = dragged;
    if (body.deceleration == 0) return;
    const Vec2 unbraked = velocity + dragged * duration;
    const double braking = body.deceleration * share;
    if (length(unbraked) <= braking * duration && dot(velocity, unbraked) >= 0) {
        mover.path.acceleration = -velocity / duration;
        return;
    }
    // Against the mean velocity and never past stopping that, it does no work even where the body turns round.
    const Vec2 mean = (velocity + unbraked) / 2;
    mover.path.acceleration -= mean * std::min(braking / length(mean), 2 / duration);
}

void Movers::note_waypoint(const Mover& mover, double time) {
    if (waypoints_.size() <= frame_->limits.waypoints)
        waypoints_.add({mover.body, time, mover.path.position, mover.path.acceleration});
}

}  // namespace tautline::physics
