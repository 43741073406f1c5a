// Chipmunk 7, which has no continuous collision. What it allocates lives until the program ends.

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <deque>
#include <vector>

#include <chipmunk/chipmunk.h>

#include "tests/bench/peers/peer.hpp"

namespace tautline::peers {
namespace {

cpVect to_chipmunk(Vec2 vector) { return {vector.x, vector.y}; }

/// Debian's build greets on standard output, so send that to standard error.
cpSpace* new_space() {
    const int out = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    cpSpace* space = cpSpaceNew();
    std::fflush(stdout);
    dup2(out, STDOUT_FILENO);
    close(out);
    return space;
}

/// Mixes materials by Tautline's rule.
cpBool use_smaller(cpArbiter* arbiter, cpSpace* /*space*/, void* /*data*/) {
    CP_ARBITER_GET_SHAPES(arbiter, a, b);
    cpArbiterSetRestitution(arbiter, std::min(cpShapeGetElasticity(a), cpShapeGetElasticity(b)));
    cpArbiterSetFriction(arbiter, std::min(cpShapeGetFriction(a), cpShapeGetFriction(b)));
    return cpTrue;
}

void push_and_drag(cpBody* made, cpVect gravity, cpFloat /*damping*/, cpFloat seconds) {
    const auto& body = *static_cast<const physics::Body*>(cpBodyGetUserData(made));
    cpBodyUpdateVelocity(made, gravity + to_chipmunk(body.force / body.mass), std::exp(-body.drag * seconds), seconds);
}

struct Driven {
    cpBody* body;
    physics::Drive drive;
    cpVect next_velocity;
};

void aim_drive(cpBody* made, cpVect /*gravity*/, cpFloat /*damping*/, cpFloat /*seconds*/) {
    cpBodySetVelocity(made, static_cast<const Driven*>(cpBodyGetUserData(made))->next_velocity);
}

cpBody* new_body(const physics::Body& body) {
    if (body.drive) return cpBodyNewKinematic();
    return body.fixed ? cpBodyNewStatic() : cpBodyNew(body.mass, INFINITY);
}

class Chipmunk : public Peer {
public:
    Chipmunk(const physics::World& scene, const Tuning& tuning) {
        cpSpaceSetGravity(space_, to_chipmunk(scene.settings().gravity));
        cpSpaceSetCollisionSlop(space_, 0.001);  // m; the default, 0.1, is meant for pixels.
        if (tuning.sleep) {
            cpSpaceSetSleepTimeThreshold(space_, 0.5);
            cpSpaceSetIdleSpeedThreshold(space_, 0.05);
        }
        cpSpaceAddDefaultCollisionHandler(space_)->preSolveFunc = use_smaller;
        use_spatial_hash(scene);
        for (const BodyId id : scene.body_ids()) add(scene.body(id));
        for (const StringId id : scene.string_ids()) {
            if (can_pull(scene, scene.string(id))) add(scene.string(id));
        }
        for (const RodId id : scene.ids<RodId>()) {
            if (can_pull(scene, scene.rod(id))) add(scene.rod(id));
        }
        for (const SpringId id : scene.ids<SpringId>()) {
            if (can_pull(scene, scene.spring(id))) add(scene.spring(id));
        }
        for (const WallId id : scene.wall_ids()) add(scene.wall(id));
    }

    void step(double seconds) override {
        // A step moves bodies by the velocities that the step before it solved for. So a driven body is aimed twice:
        // here for this move, and in `aim_drive` for the next.
        for (Driven& driven : drives_) {
            cpBodySetVelocity(driven.body, to_chipmunk(step_velocity(driven.drive, time_, seconds)));
            driven.next_velocity = to_chipmunk(step_velocity(driven.drive, time_ + seconds, seconds));
        }
        time_ += seconds;
        for (const auto& [rope, first_length, reel] : winches_)
            cpSlideJointSetMax(rope, reeled_length(first_length, reel, time_));
        cpSpaceStep(space_, seconds);
    }

    [[nodiscard]] physics::Motion motion(BodyId id) const override {
        const cpVect position = cpBodyGetPosition(bodies_[index_of(id)]);
        const cpVect velocity = cpBodyGetVelocity(bodies_[index_of(id)]);
        return {{position.x, position.y}, {velocity.x, velocity.y}};
    }

private:
    struct Winch {
        cpConstraint* rope;
        double first_length;
        physics::Reel reel;
    };

    /// For discs of like size this is faster than the default tree.
    void use_spatial_hash(const physics::World& scene) {
        double diameter = 0;
        for (const BodyId id : scene.body_ids()) diameter = std::max(diameter, 2 * scene.body(id).radius);
        if (diameter > 0) cpSpaceUseSpatialHash(space_, 1.5 * diameter, static_cast<int>(10 * scene.body_ids().size()));
    }

    void add(const physics::Body& body) {
        cpBody* made = bodies_.emplace_back(new_body(body));
        cpBodySetPosition(made, to_chipmunk(body.position));
        cpBodySetVelocity(made, to_chipmunk(body.velocity));
        if (body.drive) {
            cpBodySetUserData(made, &drives_.emplace_back(Driven{made, *body.drive, cpvzero}));
            cpBodySetVelocityUpdateFunc(made, aim_drive);
        } else if (body.force != Vec2{} || body.drag > 0) {
            cpBodySetUserData(made, &pushed_or_dragged_.emplace_back(body));
            cpBodySetVelocityUpdateFunc(made, push_and_drag);
        }
        cpSpaceAddBody(space_, made);
        if (body.radius > 0) attach(cpCircleShapeNew(made, body.radius, cpvzero), body.restitution, body.friction);
    }

    cpConstraint* join(const physics::Tied auto& tie, auto new_joint, auto... settings) {
        return cpSpaceAddConstraint(
            space_, new_joint(bodies_[index_of(tie.a)], bodies_[index_of(tie.b)], to_chipmunk(tie.offset_a),
                              to_chipmunk(tie.offset_b), settings...));
    }

    void add(const physics::String& string) {
        cpConstraint* rope = join(string, cpSlideJointNew, 0.0, string.length);
        if (string.reel) winches_.push_back({rope, string.length, *string.reel});
    }

    void add(const physics::Rod& rod) { cpPinJointSetDist(join(rod, cpPinJointNew), rod.length); }

    void add(const physics::Spring& spring) {
        join(spring, cpDampedSpringNew, spring.length, spring.stiffness, spring.damping);
    }

    void add(const physics::Wall& wall) {
        attach(cpSegmentShapeNew(cpSpaceGetStaticBody(space_), to_chipmunk(wall.a), to_chipmunk(wall.b), 0),
               wall.restitution, wall.friction);
    }

    void attach(cpShape* shape, double restitution, double friction) {
        cpShapeSetElasticity(shape, restitution);
        cpShapeSetFriction(shape, friction);
        cpSpaceAddShape(space_, shape);
    }

    cpSpace* space_ = new_space();
    std::vector<cpBody*> bodies_;
    std::deque<physics::Body> pushed_or_dragged_;  ///< Chipmunk keeps pointers into it.
    std::deque<Driven> drives_;                    ///< Likewise.
    std::vector<Winch> winches_;
    double time_ = 0;  ///< s
};

}  // namespace

std::unique_ptr<Peer> make_peer(const physics::World& scene, const Tuning& tuning) {
    return std::make_unique<Chipmunk>(scene, tuning);
}

}  // namespace tautline::peers
