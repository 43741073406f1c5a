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
        for (const WallId id : scene.wall_ids()) add(scene.wall(id));
    }

    void step(double seconds) override { cpSpaceStep(space_, seconds); }

    [[nodiscard]] physics::Motion motion(BodyId id) const override {
        const cpVect position = cpBodyGetPosition(bodies_[index_of(id)]);
        const cpVect velocity = cpBodyGetVelocity(bodies_[index_of(id)]);
        return {{position.x, position.y}, {velocity.x, velocity.y}};
    }

private:
    /// For discs of like size this is faster than the default tree.
    void use_spatial_hash(const physics::World& scene) {
        double diameter = 0;
        for (const BodyId id : scene.body_ids()) diameter = std::max(diameter, 2 * scene.body(id).radius);
        if (diameter > 0) cpSpaceUseSpatialHash(space_, 1.5 * diameter, static_cast<int>(10 * scene.body_ids().size()));
    }

    void add(const physics::Body& body) {
        cpBody* made = bodies_.emplace_back(body.fixed ? cpBodyNewStatic() : cpBodyNew(body.mass, INFINITY));
        cpBodySetPosition(made, to_chipmunk(body.position));
        cpBodySetVelocity(made, to_chipmunk(body.velocity));
        if (body.force != Vec2{} || body.drag > 0) {
            cpBodySetUserData(made, &pushed_or_dragged_.emplace_back(body));
            cpBodySetVelocityUpdateFunc(made, push_and_drag);
        }
        cpSpaceAddBody(space_, made);
        if (body.radius > 0) attach(cpCircleShapeNew(made, body.radius, cpvzero), body.restitution, body.friction);
    }

    void add(const physics::String& string) {
        cpSpaceAddConstraint(
            space_, cpSlideJointNew(bodies_[index_of(string.a)], bodies_[index_of(string.b)],
                                    to_chipmunk(string.offset_a), to_chipmunk(string.offset_b), 0, string.length));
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
};

}  // namespace

std::unique_ptr<Peer> make_peer(const physics::World& scene, const Tuning& tuning) {
    return std::make_unique<Chipmunk>(scene, tuning);
}

}  // namespace tautline::peers
