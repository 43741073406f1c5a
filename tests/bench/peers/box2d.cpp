// Box2D 2.4. Its speed cap, 2 m a step, is fixed when the library is compiled.

#include <algorithm>
#include <vector>

#include <box2d/box2d.h>

#include "tests/bench/peers/peer.hpp"

namespace tautline::peers {
namespace {

float single(double value) { return static_cast<float>(value); }
b2Vec2 single(Vec2 vector) { return {single(vector.x), single(vector.y)}; }

class Box2d : public Peer, b2ContactListener {
public:
    Box2d(const physics::World& scene, const Tuning& tuning) : world_(single(scene.settings().gravity)) {
        // The default, 1 m/s, deadens slow impacts. Below one step's fall, resting bodies hop and creep.
        bounce_threshold_ = 1.2 * length(scene.settings().gravity) / (scene.settings().tick_rate * tuning.steps);
        world_.SetAllowSleeping(tuning.sleep);
        world_.SetContactListener(this);
        for (const BodyId id : scene.body_ids()) add(scene.body(id), tuning.continuous);
        for (const StringId id : scene.string_ids()) {
            if (can_pull(scene, scene.string(id))) add(scene.string(id));
        }
        const b2BodyDef fixed;
        b2Body& ground = *world_.CreateBody(&fixed);
        for (const WallId id : scene.wall_ids()) add(scene.wall(id), ground);
    }

    void step(double seconds) override {
        for (const auto& [body, force] : forces_) body->ApplyForceToCenter(force, false);
        world_.Step(single(seconds), 8, 3);  // The iteration counts that its manual suggests.
    }

    [[nodiscard]] physics::Motion motion(BodyId id) const override {
        const b2Vec2 position = bodies_[index_of(id)]->GetPosition();
        const b2Vec2 velocity = bodies_[index_of(id)]->GetLinearVelocity();
        return {{position.x, position.y}, {velocity.x, velocity.y}};
    }

private:
    void add(const physics::Body& body, bool continuous) {
        b2BodyDef definition;
        definition.type = body.fixed ? b2_staticBody : b2_dynamicBody;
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
    }

    void add(const physics::String& string) {
        b2DistanceJointDef rope;  // It is one when it has no stiffness and no least length.
        rope.bodyA = bodies_[index_of(string.a)];
        rope.bodyB = bodies_[index_of(string.b)];
        rope.localAnchorA = single(string.offset_a);
        rope.localAnchorB = single(string.offset_b);
        rope.collideConnected = true;
        rope.length = rope.maxLength = single(string.length);
        world_.CreateJoint(&rope);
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
};

}  // namespace

std::unique_ptr<Peer> make_peer(const physics::World& scene, const Tuning& tuning) {
    return std::make_unique<Box2d>(scene, tuning);
}

}  // namespace tautline::peers
