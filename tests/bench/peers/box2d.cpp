// Box2D 2.4. Its speed cap, 2 m a step, is fixed when the library is compiled.

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <box2d/box2d.h>

#include "tests/bench/peers/peer.hpp"

namespace tautline::peers {
namespace {

float single(double value) { return static_cast<float>(value); }
b2Vec2 single(Vec2 vector) { return {single(vector.x), single(vector.y)}; }

/// Where a string that comes from `end` meets a wheel that it goes round by `turn`.
Vec2 tangent_point(Vec2 end, const physics::Body& wheel, Turn turn) {
    const Vec2 to_wheel = wheel.position - end;
    const double sine = (turn == Turn::cw ? wheel.radius : -wheel.radius) / length(to_wheel);
    const double cosine = std::sqrt(1 - sine * sine);
    return end + (to_wheel * cosine + perpendicular(to_wheel) * sine) * cosine;
}

class Box2d : public Peer, b2ContactListener {
public:
    Box2d(const physics::World& scene, const Tuning& tuning) : world_(single(scene.settings().gravity)) {
        // The default, 1 m/s, deadens slow impacts. Below one step's fall, resting bodies hop and creep.
        bounce_threshold_ = 1.2 * length(scene.settings().gravity) / (scene.settings().tick_rate * tuning.steps);
        world_.SetAllowSleeping(tuning.sleep);
        world_.SetContactListener(this);
        for (const BodyId id : scene.body_ids()) add(scene.body(id), tuning.continuous);
        for (const StringId id : scene.string_ids()) {
            const physics::String string = scene.string(id);
            if (!can_pull(scene, string)) continue;
            if (string.over.empty()) {
                add(string);
            } else {
                add_pulley(scene, string);
            }
        }
        for (const RodId id : scene.ids<RodId>()) {
            if (can_pull(scene, scene.rod(id))) add(scene.rod(id));
        }
        for (const SpringId id : scene.ids<SpringId>()) {
            if (can_pull(scene, scene.spring(id))) add(scene.spring(id));
        }
        const b2BodyDef fixed;
        b2Body& ground = *world_.CreateBody(&fixed);
        for (const WallId id : scene.wall_ids()) add(scene.wall(id), ground);
    }

    void step(double seconds) override {
        for (const auto& [body, force] : forces_) body->ApplyForceToCenter(force, false);
        for (const auto& [body, drive] : drives_) body->SetLinearVelocity(single(step_velocity(drive, time_, seconds)));
        time_ += seconds;
        for (const auto& [rope, first_length, reel] : winches_)
            rope->SetMaxLength(single(reeled_length(first_length, reel, time_)));
        world_.Step(single(seconds), 8, 3);  // The iteration counts that its manual suggests.
    }

    [[nodiscard]] physics::Motion motion(BodyId id) const override {
        const b2Vec2 position = bodies_[index_of(id)]->GetPosition();
        const b2Vec2 velocity = bodies_[index_of(id)]->GetLinearVelocity();
        return {{position.x, position.y}, {velocity.x, velocity.y}};
    }

private:
    struct Winch {
        b2DistanceJoint* rope;
        double first_length;
        physics::Reel reel;
    };

    void add(const physics::Body& body, bool continuous) {
        b2BodyDef definition;
        definition.type = body.fixed ? b2_staticBody : b2_dynamicBody;
        if (body.drive) definition.type = b2_kinematicBody;
        definition.position = single(body.position);
        definition.linearVelocity = single(body.velocity);
        definition.linearDamping = single(body.drag);
        definition.fixedRotation = true;
        definition.bullet = continuous;
        b2Body& made = *bodies_.emplace_back(world_.CreateBody(&definition));
        b2CircleShape circle;
        circle.m_radius = single(body.radius);
        if (body.radius > 0) attach(made, circle, body.restitution, body.friction);
        const b2MassData mass{single(body.mass), {0, 0}, 0};
        made.SetMassData(&mass);
        if (body.force != Vec2{}) forces_.emplace_back(&made, single(body.force));
        if (body.drive) drives_.emplace_back(&made, *body.drive);
    }

    template <class Joint>
    [[nodiscard]] Joint joining(const physics::Tied auto& tie) const {
        Joint joint;
        joint.bodyA = bodies_[index_of(tie.a)];
        joint.bodyB = bodies_[index_of(tie.b)];
        joint.localAnchorA = single(tie.offset_a);
        joint.localAnchorB = single(tie.offset_b);
        joint.collideConnected = true;
        return joint;
    }

    void add(const physics::String& string) {
        auto rope = joining<b2DistanceJointDef>(string);  // It is one when it has no stiffness and no least length.
        rope.length = rope.maxLength = single(string.length);
        b2Joint* made = world_.CreateJoint(&rope);
        if (string.reel) winches_.push_back({static_cast<b2DistanceJoint*>(made), string.length, *string.reel});
    }

    /// The joint runs through two fixed points and never goes slack, so it is right for taut strings through eyes, or
    /// that hang straight from fixed wheels.
    void add_pulley(const physics::World& scene, const physics::String& string) {
        const Wrap& first = string.over.front();
        const Wrap& last = string.over.back();
        const Vec2 a = scene.body(string.a).position + string.offset_a;
        const Vec2 b = scene.body(string.b).position + string.offset_b;
        const Vec2 above_a = tangent_point(a, scene.body(first.body), first.turn);
        const Vec2 above_b = tangent_point(b, scene.body(last.body), last.turn == Turn::cw ? Turn::ccw : Turn::cw);
        auto pulley = joining<b2PulleyJointDef>(string);
        pulley.groundAnchorA = single(above_a);
        pulley.groundAnchorB = single(above_b);
        pulley.lengthA = single(length(above_a - a));
        pulley.lengthB = single(length(above_b - b));
        world_.CreateJoint(&pulley);
    }

    void add(const physics::Rod& rod) {
        auto joint = joining<b2DistanceJointDef>(rod);
        joint.length = joint.minLength = joint.maxLength = single(rod.length);
        world_.CreateJoint(&joint);
    }

    void add(const physics::Spring& spring) {
        auto joint = joining<b2DistanceJointDef>(spring);
        joint.length = single(spring.length);
        joint.stiffness = single(spring.stiffness);
        joint.damping = single(spring.damping);
        world_.CreateJoint(&joint);
    }

    void add(const physics::Wall& wall, b2Body& ground) const {
        b2EdgeShape edge;
        edge.SetTwoSided(single(wall.a), single(wall.b));
        edge.m_radius = b2_linearSlop;  // Bodies rest one slop deep, which is then on the wall itself.
        attach(ground, edge, wall.restitution, wall.friction);
    }

    void attach(b2Body& body, const b2Shape& shape, double restitution, double friction) const {
        b2FixtureDef fixture;
        fixture.shape = &shape;
        fixture.restitution = single(restitution);
        fixture.restitutionThreshold = single(bounce_threshold_);
        fixture.friction = single(friction);
        body.CreateFixture(&fixture);
    }

    /// Mixes materials by Tautline's rule.
    void BeginContact(b2Contact* contact) override {
        const b2Fixture& a = *contact->GetFixtureA();
        const b2Fixture& b = *contact->GetFixtureB();
        contact->SetRestitution(std::min(a.GetRestitution(), b.GetRestitution()));
        contact->SetFriction(std::min(a.GetFriction(), b.GetFriction()));
    }

    b2World world_;
    double bounce_threshold_ = 0;  ///< m/s
    std::vector<b2Body*> bodies_;
    std::vector<std::pair<b2Body*, b2Vec2>> forces_;
    std::vector<std::pair<b2Body*, physics::Drive>> drives_;
    std::vector<Winch> winches_;
    double time_ = 0;  ///< s
};

}  // namespace

std::unique_ptr<Peer> make_peer(const physics::World& scene, const Tuning& tuning) {
    return std::make_unique<Box2d>(scene, tuning);
}

}  // namespace tautline::peers
